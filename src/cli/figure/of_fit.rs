//! Draws a fit: how near its runs came along each key, and the real fish beside the fitted ones.

use std::path::Path;

use super::over_time::{self, Line};
use super::{format_of, subject};
use crate::cli::CommandError;
use crate::cli::outputs::write_file;
use crate::lab::Columns;
use crate::lab::chart::{AxisScale, Chart, ChartFormat, Marks};
use crate::lab::fit::{Course, Fit, Fitted};
use crate::scene::Scene;

pub(in crate::cli) struct FitFigure<'a> {
    path: &'a Path,
    format: ChartFormat,
}

impl<'a> FitFigure<'a> {
    pub(in crate::cli) fn new(path: &'a Path) -> Result<Self, CommandError> {
        Ok(Self { path, format: format_of(path)? })
    }

    /// `tracks` is the scene that is named after them.
    pub(in crate::cli) fn draw(
        &self,
        tracks: &Scene,
        fit: &Fit,
        fitted: &Fitted,
    ) -> Result<(), CommandError> {
        let [real, model] = [tracks, &fitted.scene].map(|it| subject(it, &fit.plan.protocol));
        let of_keys = fit.ranges.iter().zip(&fitted.values).enumerate();
        let of_keys = of_keys.map(|(nth, (range, (best, [low, high])))| {
            let points = fitted.trials.iter().map(|(values, misfit)| (values[nth], *misfit));
            let mut chart =
                Chart::of_curve(range.key(), "misfit of a run, in standard deviations", points);
            chart.title = format!("{} = {best}, from {low} to {high}", range.key());
            chart.marks = Marks::Dots;
            chart.style.log_y = true;
            chart
        });
        let of_measures = fit.measures.iter().enumerate().map(|(nth, measure)| {
            let line = |courses: &[Course]| -> Line {
                courses.iter().flatten().map(|(tick, values)| (*tick, values[nth])).collect()
            };
            let lines = [line(std::slice::from_ref(&fit.real)), line(&fitted.checks)];
            let legend = AxisScale::of_names("", vec!["real".into(), "fitted".into()]);
            Chart {
                title: format!("{real} beside {} runs of the fitted {model}", fitted.checks.len()),
                range: Columns::range(measure, &fitted.scene),
                ..over_time::chart("frame or tick", measure, Some(legend), &lines)
            }
        });
        let charts: Vec<_> = of_measures.chain(of_keys).collect();
        write_file(self.path, |out| Chart::write(&charts, self.format, out))
    }
}
