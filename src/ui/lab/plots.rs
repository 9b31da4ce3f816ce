//! The Lab panel's plots of motion: polarisation against rotation, and measures over time.

use std::ops::RangeInclusive;

use bevy_egui::egui::{Align2, Color32, ComboBox, RichText, Stroke, Ui};
use egui_plot::{GridInput, GridMark, HoverPosition, Line, Plot, PlotPoint, Points, Polygon, Text};

use super::log::Reading;
use super::measurements::Measurements;
use super::plot_key::{self, line_style};
use crate::lab::{Measures, REGIMES, Regime};
use crate::scene::Scene;
use crate::text::Language;
use crate::ui::shell::theme::figure;
use crate::ui::shell::{Localise, Named, theme};

/// How many of the latest samples the plot of polarisation against rotation shows.
const PATH_SAMPLES: usize = 160;
/// How many of the latest samples the plot over time shows.
const TIME_SAMPLES: usize = 600;
const FIRST: Color32 = theme::ACCENT;
const SECOND: Color32 = theme::WARNING;
pub(super) const REGIME_COLOURS: [Color32; 3] = [FIRST, SECOND, Color32::from_rgb(214, 150, 255)];

/// One line of a plot: its name, its colour, and a function that reads its value from a sample.
pub(super) type Series<'a> = (String, Color32, Box<dyn Fn(&Reading) -> f64 + 'a>);
type Lines = for<'a> fn(&'a Scene, &Measures, Language) -> Vec<Series<'a>>;

const PLOTS: [(&str, Lines); 8] = [
    ("plot-order", |_, _, language| {
        vec![
            (language.say("plot-polarisation"), FIRST, Box::new(|it| it.measures.polarisation)),
            (language.say("plot-rotation"), SECOND, Box::new(|it| it.measures.rotation)),
        ]
    }),
    ("plot-speed", |_, _, language| {
        vec![(language.say("plot-mean-speed"), FIRST, Box::new(|it| it.measures.mean_speed))]
    }),
    ("plot-nearest", |_, _, language| {
        vec![(language.say("plot-distance"), FIRST, Box::new(|it| it.measures.nearest_neighbour))]
    }),
    ("plot-groups", |_, _, language| {
        vec![(language.say("plot-group-count"), FIRST, Box::new(|it| it.measures.groups as f64))]
    }),
    ("plot-largest", |_, _, language| {
        vec![(language.say("plot-members"), FIRST, Box::new(|it| it.measures.largest_group as f64))]
    }),
    ("plot-species", |scene, now, language| {
        let present =
            scene.species_table.iter().filter(|(_, it)| now.species.contains_key(&it.name));
        present
            .map(|(id, it)| {
                count_of(language, &it.name, it.colours[0], move |it| it.fish_of(id.index()))
            })
            .collect()
    }),
    ("plot-cells", |scene, now, language| {
        let present = scene.materials.iter().filter(|(_, it)| now.cells.contains_key(&it.name));
        present
            .map(|(id, it)| {
                count_of(language, &it.name, it.colour(u8::MAX), move |it| it.cells_of(id.index()))
            })
            .collect()
    }),
    ("plot-sand", |_, _, _| {
        vec![
            ("x".into(), FIRST, Box::new(|it| it.measures.sand_x)),
            ("y".into(), SECOND, Box::new(|it| it.measures.sand_y)),
        ]
    }),
];
/// The index of the plot that is shown first in a world without fish.
const SAND_PLOT: usize = PLOTS.len() - 1;

fn count_of(
    language: Language,
    name: &str,
    colour: [u8; 3],
    count: impl Fn(&Reading) -> u32 + 'static,
) -> Series<'_> {
    (language.translate(name), line_colour(colour), Box::new(move |reading| count(reading).into()))
}

/// The colour of a line that stands for something of this colour. It is lightened, or a dark
/// material's line would not show.
pub(super) fn line_colour(colour: [u8; 3]) -> Color32 {
    theme::rgb(colour).lerp_to_gamma(Color32::WHITE, 0.25)
}

/// A plot that follows the run and cannot be dragged, so that the wheel scrolls the panel.
pub(super) fn fixed_plot(name: &str, height: f32) -> Plot<'_> {
    Plot::new(name)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .grid_spacing(20.0..=160.0)
        .grid_color(Color32::from_gray(70))
}

/// A plot whose horizontal axis holds at least the ticks from the first to the last.
pub(super) fn time_plot(
    name: &str,
    height: f32,
    language: Language,
    [first, last]: [f64; 2],
) -> Plot<'_> {
    let hover = move |at: &HoverPosition| match at {
        HoverPosition::NearDataPoint { plot_name, position, .. } => Some(format!(
            "{plot_name} {}\n{} {}",
            figure(position.y),
            language.say("plot-tick"),
            position.x
        )),
        HoverPosition::Elsewhere { .. } => None,
    };
    fixed_plot(name, height)
        .include_x(first)
        .include_x(first + 100.0)
        .include_x(last)
        .x_grid_spacer(|input| few_marks(input, 3.5))
        .y_grid_spacer(move |input| few_marks(input, (f64::from(height) / 30.0).max(3.0)))
        .x_axis_formatter(|mark, range| on_time_axis(mark.value, range))
        .y_axis_formatter(|mark, _| on_axis(mark.value))
        .x_axis_label(theme::hint(language.say("plot-tick")))
        .label_formatter(hover)
}

/// Plots the flock's recent path through the plane of polarisation and rotation.
pub(super) fn plane(ui: &mut Ui, measurements: &Measurements, height: f32) {
    let place = |measures: &Measures| [measures.polarisation, measures.rotation];
    let language = ui.language();
    let path = measurements.samples().take(PATH_SAMPLES).map(|it| place(&it.measures));
    fixed_plot("plane", height)
        .default_x_bounds(-0.03, 1.03)
        .default_y_bounds(-0.04, 1.04)
        .x_grid_spacer(|input| few_marks(input, 3.0))
        .y_grid_spacer(|input| few_marks(input, 3.0))
        .x_axis_formatter(|mark, _| on_axis(mark.value))
        .y_axis_formatter(|mark, _| on_axis(mark.value))
        .x_axis_label(theme::hint(ui.say("plot-polarisation")))
        .y_axis_label(theme::hint(ui.say("plot-rotation")))
        .show_x(false)
        .show_y(false)
        .show(ui, |plot| {
            for (regime, colour) in REGIMES.into_iter().zip(REGIME_COLOURS) {
                let Regime { name, polarisation: [left, right], rotation: [low, high] } = regime;
                let corners = vec![[left, low], [right, low], [right, high], [left, high]];
                let strength =
                    if Regime::of(&measurements.latest) == Some(regime) { 0.3 } else { 0.1 };
                plot.polygon(
                    Polygon::new(name, corners)
                        .stroke(Stroke::new(1.0, colour.gamma_multiply(0.5)))
                        .fill_color(colour.gamma_multiply(strength)),
                );
                // The name stands outside its box, where a settled flock's path does not cross it.
                let beside =
                    PlotPoint::new(left.midpoint(right), if low > 0.0 { low } else { high });
                let side = if low > 0.0 { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
                plot.text(
                    Text::new(name, beside, RichText::new(language.translate(name)).size(12.0))
                        .color(colour)
                        .anchor(side),
                );
            }
            for stretch in stretches(path) {
                plot.line(Line::new("path", stretch).color(Color32::from_white_alpha(150)));
            }
            let now = place(&measurements.latest);
            if is_defined(&now) {
                plot.points(Points::new("now", now).radius(4.0).color(Color32::WHITE));
            }
        });
}

/// Plots the chosen measures against the tick, and lists their current values.
pub(super) fn over_time(
    ui: &mut Ui,
    measurements: &Measurements,
    scene: &Scene,
    choice: &mut Option<usize>,
    height: f32,
) {
    let mut chosen = choice.unwrap_or(if measurements.latest.fish > 0 { 0 } else { SAND_PLOT });
    let language = ui.language();
    let combo = ComboBox::from_id_salt("plot").width(ui.available_width());
    if combo
        .show_index(ui, &mut chosen, PLOTS.len(), |index| language.say(PLOTS[index].0))
        .named("lab-plot")
        .changed()
    {
        *choice = Some(chosen);
    }
    let (title, lines) = PLOTS[chosen];
    let lines = lines(scene, &measurements.latest, language);
    let top = if chosen == 0 { 1.0 } else { 0.01 };
    series_over_time(ui, measurements, scene, (title, height, top), [&lines, &lines]);
}

/// Plots the `drawn` lines against the tick, up to at least the value `top`, and then gives the current
/// values of the `listed` ones. A line has the dashes of the listed one with its name.
pub(super) fn series_over_time(
    ui: &mut Ui,
    measurements: &Measurements,
    scene: &Scene,
    (title, height, top): (&str, f32, f64),
    [drawn, listed]: [&[Series]; 2],
) {
    let language = ui.language();
    let samples = measurements.to_plot(measurements.samples(), TIME_SAMPLES);
    let samples = samples.iter();
    let first_tick = samples.clone().last().map_or(0.0, |first| first.measures.tick as f64);
    let plot = time_plot(title, height, language, [first_tick, measurements.latest.tick as f64]);
    plot.include_y(0.0).include_y(top).show(ui, |plot| {
        for (name, colour, value) in drawn {
            let nth = listed.iter().position(|it| it.0 == *name).unwrap_or_default();
            let points = samples.clone().map(|it| [it.measures.tick as f64, value(it)]);
            for stretch in stretches(points) {
                plot.line(Line::new(name, stretch).color(*colour).style(line_style(nth)));
            }
        }
    });
    let latest = Reading::new(measurements.latest.clone(), scene);
    let entry = |(name, colour, value): &Series| {
        let value = value(&latest);
        let value = if value.is_nan() { language.say("plot-undefined") } else { figure(value) };
        (format!("{name} {value}"), *colour)
    };
    plot_key::show(ui, listed.iter().map(entry));
}

fn is_defined(point: &[f64; 2]) -> bool {
    point.iter().all(|value| !value.is_nan())
}

/// Splits a line into its unbroken parts, leaving out the points where the measure is undefined.
pub(super) fn stretches(points: impl Iterator<Item = [f64; 2]>) -> Vec<Vec<[f64; 2]>> {
    let points: Vec<_> = points.collect();
    let parts = points.split(|point| !is_defined(point));
    parts.filter(|part| !part.is_empty()).map(<[_]>::to_vec).collect()
}

/// Places the marks of an axis at round values, with at most about `most` steps. The default marks
/// of `egui_plot` leave a small plot without any numbers.
pub(super) fn few_marks(input: GridInput, most: f64) -> Vec<GridMark> {
    let (low, high) = input.bounds;
    let least = ((high - low) / most).max(0.01);
    let power = 10_f64.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0].map(|times| times * power).into_iter().find(|&step| step >= least);
    let step = step.unwrap_or(10.0 * power);
    let steps = (low / step).ceil() as i64..=(high / step).floor() as i64;
    steps.map(|nth| GridMark { value: nth as f64 * step, step_size: high - low }).collect()
}

pub(super) fn on_axis(value: f64) -> String {
    if value.fract() == 0.0 { figure(value) } else { figure(value).trim_end_matches('0').into() }
}

/// The text of a mark on an axis of ticks. It is left out where the panel's edge would cut it.
fn on_time_axis(tick: f64, range: &RangeInclusive<f64>) -> String {
    /// About half of a digit's width, as a part of a plot's.
    const HALF_DIGIT: f64 = 0.012;
    let text = on_axis(tick);
    let room = (range.end() - tick) / (range.end() - range.start());
    if room < HALF_DIGIT * text.len() as f64 { String::new() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_breaks_where_its_measure_is_undefined() {
        let values = [f64::NAN, 0.0, 1.0, f64::NAN, f64::NAN, 2.0];
        let points = (0_u8..).zip(values).map(|(tick, value)| [tick.into(), value]);
        assert_eq!(stretches(points), [vec![[1.0, 0.0], [2.0, 1.0]], vec![[5.0, 2.0]]]);
    }
}
