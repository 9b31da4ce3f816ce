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
    pub(crate) fn of_numbers(name: &str, numbers: impl Iterator<Item = f64>) -> Self {
        let numbers: Vec<_> = numbers.collect();
        let labels = numbers.iter().map(f64::to_string).collect();
        Self { name: name.into(), labels, numbers: Some(numbers) }
    }

    pub(crate) fn of_names(name: &str, labels: Vec<String>) -> Self {
        Self { name: name.into(), labels, numbers: None }
    }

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
    pub is_logarithmic: bool,
}

impl PlotAxis {
    pub(super) fn numbers(span: Range<f64>) -> Self {
        Self { span, labels: None, is_logarithmic: false }
    }

    /// An axis that holds some values, with `spare` times their range to spare at each end. On a
    /// logarithmic one they must be above 0.
    pub(super) fn around(
        values: impl Iterator<Item = f64> + Clone,
        spare: f64,
        is_logarithmic: bool,
    ) -> Self {
        if !is_logarithmic {
            return Self::numbers(span(values, spare));
        }
        let Range { start, end } = span(values.map(f64::log10), spare);
        Self { span: 10_f64.powf(start)..10_f64.powf(end), labels: None, is_logarithmic }
    }

    /// Round numbers along a logarithmic axis: as many in each decade as there is room for.
    fn logarithmic_marks(&self) -> Vec<f64> {
        let [low, high] = [self.span.start, self.span.end].map(|end| end.log10().floor() as i32);
        let marks = |digits: &[f64]| -> Vec<f64> {
            let decades =
                (low..=high).flat_map(|power| digits.iter().map(move |it| it * 10_f64.powi(power)));
            decades.filter(|mark| self.span.contains(mark)).collect()
        };
        let choices = [marks(&[1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0]), marks(&[1.0, 2.0, 5.0])];
        let fitting = choices.into_iter().find(|marks| marks.len() <= MAX_LABELS);
        fitting.unwrap_or_else(|| marks(&[1.0]))
    }

    pub(super) fn cells(scale: &AxisScale) -> Self {
        let mut labels = scale.labels.clone();
        for (index, label) in scale.labels.iter().enumerate() {
            let number = scale.numbers.as_ref().map(|numbers| format_number(numbers[index]));
            labels[scale.rank(index) as usize] = number.unwrap_or_else(|| label.clone());
        }
        Self { span: -0.5..labels.len() as f64 - 0.5, labels: Some(labels), is_logarithmic: false }
    }
}

impl Ranged for PlotAxis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        let scaled = |value: f64| if self.is_logarithmic { value.log10() } else { value };
        let span = scaled(self.span.start)..scaled(self.span.end);
        RangedCoordf64::from(span).map(&scaled(*value), limit)
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        // Over a small part of a decade, a logarithmic axis is marked as a linear one is.
        if self.is_logarithmic && self.span.end > 3.0 * self.span.start {
            return self.logarithmic_marks();
        }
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
