//! Draws a measure against one key: as one line, or as a line for each value of a second key.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axes::{PlotAxis, draw_axes};
use super::band::mean;
use super::{Chart, DrawResult, Marks};

/// The colours of the lines, chosen to stay distinct under the common kinds of colour blindness.
const COLOURS: [RGBColor; 8] = [
    RGBColor(16, 104, 150),
    RGBColor(213, 94, 0),
    RGBColor(0, 150, 110),
    RGBColor(190, 100, 160),
    RGBColor(40, 40, 40),
    RGBColor(220, 160, 0),
    RGBColor(86, 180, 233),
    RGBColor(130, 130, 130),
];
pub(crate) const MAX_LINES: usize = COLOURS.len();
/// With more runs than this, no dots are drawn for single runs, since they would hide the line.
const MAX_DOTS: usize = 4000;
const LEGEND_WIDTH: u32 = 130;

/// Where one line is at one value of the key.
#[derive(Clone, Copy)]
struct Point {
    x: f64,
    /// The mean over the runs, or NaN where the measure is undefined or the axes have no place for it.
    mean: f64,
    /// The lower and the upper edge of the band.
    band: [f64; 2],
}

impl Chart {
    /// Whether the axes have a place for a point. A logarithmic one has none for 0 or less.
    fn can_show(&self, (x, y): (f64, f64)) -> bool {
        !y.is_nan() && (x > 0.0 || !self.style.log_x) && (y > 0.0 || !self.style.log_y)
    }

    fn x_of(&self, index: usize) -> f64 {
        self.across.numbers.as_ref().map_or(index as f64, |xs| xs[index])
    }

    /// How many of its means a logarithmic axis leaves out.
    pub(crate) fn left_out_by_axes(&self) -> usize {
        let defined = self.samples.iter().filter(|(_, runs)| !runs.is_empty());
        defined.filter(|([x, _], runs)| !self.can_show((self.x_of(*x), mean(runs)))).count()
    }

    /// The points of each line, from left to right.
    fn points(&self) -> Vec<Vec<Point>> {
        let mut lines = vec![Vec::new(); self.up.as_ref().map_or(1, |up| up.labels.len())];
        let [least, most] = self.range;
        for ([index, line], runs) in &self.samples {
            let x = self.x_of(*index);
            let mean = Some(mean(runs)).filter(|&y| self.can_show((x, y))).unwrap_or(f64::NAN);
            let reach = self.style.band.reach(runs);
            let band = [mean - reach, mean + reach].map(|edge| edge.clamp(least, most));
            lines[*line].push(Point { x, mean, band });
        }
        lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.x.total_cmp(&b.x)));
        lines
    }

    /// Draws lines through the means, each with its band. If there is only one line of means, each
    /// run is drawn as a dot too.
    pub(super) fn lines<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        let lines = self.points();
        let all = lines.concat();
        let dotted =
            self.samples.iter().filter(|_| self.up.is_none() && self.marks == Marks::Means);
        let dots = dotted.flat_map(|([x, _], runs)| runs.iter().map(|&y| (self.x_of(*x), y)));
        let dots = dots.filter(|&dot| self.can_show(dot));
        let extremes =
            all.iter().flat_map(|it| [it.band[0], it.mean, it.band[1]].map(|y| (it.x, y)));
        let heights = dots.clone().chain(extremes).filter(|&it| self.can_show(it)).map(|(_, y)| y);
        let up = PlotAxis::around(heights.chain(self.required_values()), 0.05, self.style.log_y);
        let floor = up.span.start;
        let xs = all.iter().map(|point| point.x).filter(|&x| self.can_show((x, 1.0)));
        let across = match self.across.numbers {
            Some(_) => PlotAxis::around(xs, 0.03, self.style.log_x),
            None => PlotAxis::cells(&self.across),
        };
        let legend_width = if self.up.is_some() { LEGEND_WIDTH * zoom } else { 0 };
        let (plot, legend) = area.split_horizontally(area.dim_in_pixel().0 - legend_width);
        let names = [self.across.name.as_str(), &self.measure];
        let mut chart = draw_axes(&plot, self.font(), zoom, across, up, names)?;
        for (line, colour) in lines.iter().zip(COLOURS) {
            let pale = colour.mix(0.16).filled();
            let bottom = |point: &Point| point.band[0].max(floor);
            let stretches = line.split(|point| point.mean.is_nan()).filter(|it| !it.is_empty());
            for stretch in stretches.clone().filter(|_| self.marks != Marks::Dots) {
                if self.across.numbers.is_none() {
                    let bar = |it: &Point| {
                        Rectangle::new([(it.x - 0.15, it.band[1]), (it.x + 0.15, bottom(it))], pale)
                    };
                    chart.draw_series(stretch.iter().map(bar))?;
                    continue;
                }
                if stretch.iter().any(|point| point.band[0] < point.band[1]) {
                    let top = stretch.iter().map(|point| (point.x, point.band[1]));
                    let back = stretch.iter().rev().map(|point| (point.x, bottom(point)));
                    chart.draw_series([Polygon::new(top.chain(back).collect::<Vec<_>>(), pale)])?;
                }
                let means = stretch.iter().map(|point| (point.x, point.mean));
                chart.draw_series(LineSeries::new(means, colour.stroke_width(2 * zoom)))?;
            }
            if dots.clone().count() <= MAX_DOTS {
                let faint = colour.mix(0.35).filled();
                chart.draw_series(dots.clone().map(|dot| Circle::new(dot, 2 * zoom, faint)))?;
            }
            // A curve of one point would not show without its dot.
            let marked = stretches.filter(|it| self.marks != Marks::Curve || it.len() == 1);
            let radius = if self.marks == Marks::Means { 4 * zoom } else { 3 * zoom };
            let dot = |point: &Point| Circle::new((point.x, point.mean), radius, colour.filled());
            chart.draw_series(marked.flatten().map(dot))?;
        }
        self.legend(&legend, zoom)
    }

    fn legend<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        let Some(up) = &self.up else { return Ok(()) };
        let at = |x: i32, y: i32| (x * zoom as i32, y * zoom as i32);
        let font = (self.font(), 16 * zoom);
        let mut y = 14;
        // A key's name is too long for the legend's width, so it is broken at its dots and spaces.
        for part in up.name.split_inclusive(['.', ' ']) {
            area.draw(&Text::new(part, at(6, y), font))?;
            y += 17;
        }
        for (label, colour) in up.labels.iter().zip(COLOURS) {
            area.draw(&Circle::new(at(12, y + 14), 5 * zoom, colour.filled()))?;
            area.draw(&Text::new(label.as_str(), at(24, y + 8), font))?;
            y += 22;
        }
        Ok(())
    }
}
