//! A chart's axes: their ranges, marks and labels.

use std::error::Error;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

const MAX_LABELS: usize = 13;

/// The values of a varied key, along one axis.
#[derive(Clone)]
pub(crate) struct AxisScale {
    pub name: String,
    pub labels: Vec<String>,
    /// The labels as numbers, unless they are names.
    pub numbers: Option<Vec<f64>>,
}

impl AxisScale {
    /// The position of a value along the axis, counted from the left or the bottom. Numbers are
    /// sorted in ascending order, and names keep the order in which they were given.
    pub(super) fn rank(&self, index: usize) -> f64 {
        let below = |all: &Vec<f64>| all.iter().filter(|&&other| other < all[index]).count();
        self.numbers.as_ref().map_or(index, below) as f64
    }
}

/// Draws the axes, the grid and their labels.
pub(super) fn draw_axes<'a, B: DrawingBackend<ErrorType: 'static>>(
    area: &'a DrawingArea<B, Shift>,
    font: &'static str,
    zoom: u32,
    across: PlotAxis,
    up: PlotAxis,
    [x_name, y_name]: [&str; 2],
) -> Result<ChartContext<'a, B, Cartesian2d<PlotAxis, PlotAxis>>, Box<dyn Error>> {
    let longest = up.key_points(MAX_LABELS).iter().map(|mark| up.format_ext(mark).len()).max();
    let mut chart = ChartBuilder::on(area)
        .margin(12 * zoom)
        .x_label_area_size(48 * zoom)
        .y_label_area_size((38 + 7 * longest.unwrap_or(0) as u32) * zoom)
        .build_cartesian_2d(across, up)?;
    chart
        .configure_mesh()
        .x_desc(x_name)
        .y_desc(y_name)
        .label_style((font, 16 * zoom))
        .axis_desc_style((font, 19 * zoom))
        .set_all_tick_mark_size(4 * zoom)
        .axis_style(BLACK.stroke_width(zoom))
        .light_line_style(TRANSPARENT)
        .bold_line_style(BLACK.mix(0.08).stroke_width(zoom))
        .draw()?;
    Ok(chart)
}

/// An axis of numbers, or of labelled cells one unit wide.
pub(super) struct PlotAxis {
    pub span: Range<f64>,
    pub labels: Option<Vec<String>>,
}

impl PlotAxis {
    pub(super) fn numbers(span: Range<f64>) -> Self {
        Self { span, labels: None }
    }

    pub(super) fn cells(scale: &AxisScale) -> Self {
        let mut labels = scale.labels.clone();
        for (index, label) in scale.labels.iter().enumerate() {
            let number = scale.numbers.as_ref().map(|numbers| format_number(numbers[index]));
            labels[scale.rank(index) as usize] = number.unwrap_or_else(|| label.clone());
        }
        Self { span: -0.5..labels.len() as f64 - 0.5, labels: Some(labels) }
    }
}

impl Ranged for PlotAxis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        RangedCoordf64::from(self.range()).map(value, limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        let Some(labels) = &self.labels else {
            return RangedCoordf64::from(self.range()).key_points(MAX_LABELS);
        };
        let stride = labels.len().div_ceil(MAX_LABELS).max(1);
        (0..labels.len()).step_by(stride).map(|index| index as f64).collect()
    }

    fn range(&self) -> Range<f64> {
        self.span.clone()
    }
}

impl ValueFormatter<f64> for PlotAxis {
    fn format_ext(&self, value: &f64) -> String {
        match &self.labels {
            Some(labels) => labels.get(*value as usize).cloned().unwrap_or_default(),
            None => format_number(*value),
        }
    }
}

/// Writes a number with four significant digits or, from 1,000 up, as a whole number.
fn format_number(number: f64) -> String {
    let rounded = if number.abs() >= 1e3 || number.abs() < 1e-12 {
        number.round()
    } else {
        format!("{number:.3e}").parse().unwrap_or(number)
    };
    (rounded + 0.0).to_string()
}

/// The range of some values, widened at each end by `spare` times its length. Never empty.
pub(super) fn span(values: impl Iterator<Item = f64> + Clone, spare: f64) -> Range<f64> {
    let low = values.clone().reduce(f64::min).unwrap_or(0.0);
    let high = values.reduce(f64::max).unwrap_or(1.0);
    let margin = if high - low > 1e-3 * high.abs() {
        (high - low) * spare
    } else {
        (0.01 * high.abs()).max(0.01)
    };
    low - margin..high + margin
}
