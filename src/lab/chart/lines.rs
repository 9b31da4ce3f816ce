//! Draws a measure against one key: as one line, or as a line for each value of a second key.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axes::{PlotAxis, draw_axes, span};
use super::{Chart, DrawResult, deviation, mean};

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
    /// The mean over the runs, or NaN where the measure is undefined.
    mean: f64,
    spread: f64,
}

/// The points of the line itself if `side` is 0, or of the upper or lower edge of its band if
/// `side` is 1 or -1.
fn edge(line: &[Point], side: f64) -> impl DoubleEndedIterator<Item = (f64, f64)> + Clone {
    line.iter().map(move |point| (point.x, point.mean + side * point.spread))
}

impl Chart {
    /// Draws lines through the means, each with a band of one standard deviation. If there is only
    /// one line, each run is drawn as a dot too.
    pub(super) fn lines<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        zoom: u32,
    ) -> DrawResult {
        let x_of = |index: usize| self.across.numbers.as_ref().map_or(index as f64, |xs| xs[index]);
        let mut lines = vec![Vec::new(); self.up.as_ref().map_or(1, |up| up.labels.len())];
        for ([x, line], runs) in &self.samples {
            lines[*line].push(Point { x: x_of(*x), mean: mean(runs), spread: deviation(runs) });
        }
        lines.iter_mut().for_each(|line| line.sort_by(|a, b| a.x.total_cmp(&b.x)));
        let all = lines.concat();
        let defined: Vec<_> = all.iter().copied().filter(|point| !point.mean.is_nan()).collect();
        let dotted = self.samples.iter().filter(|_| self.up.is_none());
        let dots = dotted.flat_map(|([x, _], runs)| runs.iter().map(|&y| (x_of(*x), y)));
        let heights =
            dots.clone().chain(edge(&defined, 1.0)).chain(edge(&defined, -1.0)).map(|(_, y)| y);
        let across = match self.across.numbers {
            Some(_) => PlotAxis::numbers(span(all.iter().map(|point| point.x), 0.03)),
            None => PlotAxis::cells(&self.across),
        };
        let legend_width = if self.up.is_some() { LEGEND_WIDTH * zoom } else { 0 };
        let (plot, legend) = area.split_horizontally(area.dim_in_pixel().0 - legend_width);
        let mut chart = draw_axes(
            &plot,
            self.font(),
            zoom,
            across,
            PlotAxis::numbers(span(heights.chain(self.required_values()), 0.05)),
            [&self.across.name, &self.measure],
        )?;
        for (line, colour) in lines.iter().zip(COLOURS) {
            let pale = colour.mix(0.16).filled();
            let stretches = line.split(|point| point.mean.is_nan()).filter(|it| !it.is_empty());
            for stretch in stretches.clone() {
                if self.across.numbers.is_some() {
                    let band: Vec<_> =
                        edge(stretch, 1.0).chain(edge(stretch, -1.0).rev()).collect();
                    chart.draw_series([Polygon::new(band, pale)])?;
                    let stroke = colour.stroke_width(2 * zoom);
                    chart.draw_series(LineSeries::new(edge(stretch, 0.0), stroke))?;
                } else {
                    let bar = |((x, top), (_, bottom)): ((f64, f64), (f64, f64))| {
                        Rectangle::new([(x - 0.15, top), (x + 0.15, bottom)], pale)
                    };
                    chart.draw_series(edge(stretch, 1.0).zip(edge(stretch, -1.0)).map(bar))?;
                }
            }
            if dots.clone().count() <= MAX_DOTS {
                let faint = colour.mix(0.35).filled();
                chart.draw_series(dots.clone().map(|dot| Circle::new(dot, 2 * zoom, faint)))?;
            }
            let means = stretches.flat_map(|stretch| edge(stretch, 0.0));
            chart.draw_series(means.map(|at| Circle::new(at, 4 * zoom, colour.filled())))?;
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
        // A key's name is too long for the legend's width, so it is broken at its dots.
        for part in up.name.split_inclusive('.') {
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
