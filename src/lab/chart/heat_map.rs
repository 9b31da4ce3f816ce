//! Draws the mean of a measure over two keys as coloured squares.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::axes::{PlotAxis, draw_axes, span};
use super::band::mean;
use super::{AxisScale, Chart, DrawResult, Marks};

impl Chart {
    pub(super) fn heat_map<B: DrawingBackend<ErrorType: 'static>>(
        &self,
        area: &DrawingArea<B, Shift>,
        up: &AxisScale,
        zoom: u32,
    ) -> DrawResult {
        const LEGEND_STEPS: u32 = 64;
        let defined = self.samples.iter().filter(|(_, runs)| !runs.is_empty());
        let means =
            span(defined.clone().map(|(_, runs)| mean(runs)).chain(self.required_values()), 0.0);
        let width = means.end - means.start;
        let colour = |value: f64| {
            ViridisRGB::get_color(((value - means.start) / width).clamp(0.0, 1.0)).filled()
        };
        let (full_width, height) = area.dim_in_pixel();
        // The legend and the labels of the left scale take this much more than those below.
        let spare = full_width.saturating_sub(height + 145 * zoom);
        let side_margin = if self.marks == Marks::Plane { spare / 2 } else { 0 };
        let area = area.margin(0, 0, side_margin, side_margin);
        let (map, legend) = area.split_horizontally(area.dim_in_pixel().0 - 120 * zoom);

        let mut chart = draw_axes(
            &map,
            self.font(),
            zoom,
            PlotAxis::cells(&self.across),
            PlotAxis::cells(up),
            [&self.across.name, &up.name],
        )?;
        chart.draw_series(defined.map(|(place, runs)| {
            let x = self.across.rank(place[0]);
            let y = up.rank(place[1]);
            Rectangle::new([(x - 0.5, y - 0.5), (x + 0.5, y + 0.5)], colour(mean(runs)))
        }))?;

        let blank = PlotAxis { span: 0.0..1.0, labels: Some(Vec::new()), is_logarithmic: false };
        let mut legend = draw_axes(
            &legend,
            self.font(),
            zoom,
            blank,
            PlotAxis::numbers(means.clone()),
            ["", &self.measure],
        )?;
        let level = |step: u32| means.start + width * f64::from(step) / f64::from(LEGEND_STEPS);
        legend.draw_series((0..LEGEND_STEPS).map(|step| {
            Rectangle::new([(0.0, level(step)), (1.0, means.end)], colour(level(step)))
        }))?;
        Ok(())
    }
}
