//! The Lab panel's plots of an ecosystem and of heredity: populations, matter, oxygen and traits.

use bevy::prelude::Resource;
use bevy_egui::egui::{Color32, ComboBox, Ui};
use egui_plot::{Line, Points};

use super::log::Reading;
use super::measurements::Measurements;
use super::plots::{Series, few_marks, fixed_plot, line_colour, on_axis, series_over_time};
use crate::EcosystemMeasures;
use crate::flock::{Species, SpeciesId};
use crate::scene::{Scene, Switches};
use crate::text::{Language, phrase};
use crate::ui::shell::{Localise, Named, theme};

const HEIGHT: f32 = 130.0;
/// The text and the colour of each part of the matter, in the order of `Inventory::NAMES`.
const MATTER: [(&str, Color32); 6] = [
    ("plot-nutrient", Color32::from_rgb(150, 170, 255)),
    ("plot-plankton", Color32::from_rgb(170, 235, 90)),
    ("plot-plants", Color32::from_rgb(60, 190, 160)),
    ("plot-fish", Color32::from_rgb(255, 170, 70)),
    ("plot-detritus", Color32::from_rgb(185, 160, 140)),
    ("plot-food", Color32::from_rgb(255, 130, 190)),
];
/// The title of each trait's plot, in the order of `Traits::NAMES`.
const TRAITS: [&str; 4] = ["plot-sociability", "plot-top-speed", "plot-wariness", "plot-hue"];

/// The titles of the two plots that the player or a lesson has chosen.
#[derive(Resource, Default)]
pub(super) struct ChosenLifePlots(pub [Option<String>; 2]);

#[derive(Clone, Copy, PartialEq)]
enum LifePlot {
    Populations,
    PredatorsAgainstPrey,
    Matter,
    Oxygen,
    /// The trait with this index.
    Trait(usize),
}

impl LifePlot {
    /// Those that some switches have something for. The first two are shown until the player chooses.
    fn offered(Switches { ecosystem, heredity, .. }: Switches) -> Vec<Self> {
        use LifePlot::*;
        let all = [
            (Trait(0), heredity),
            (Populations, true),
            (Matter, ecosystem),
            (Oxygen, ecosystem),
            (PredatorsAgainstPrey, true),
            (Trait(1), heredity),
            (Trait(2), heredity),
            (Trait(3), heredity),
        ];
        all.into_iter().filter(|&(_, is_offered)| is_offered).map(|(plot, _)| plot).collect()
    }

    fn title(self) -> &'static str {
        match self {
            Self::Populations => "plot-populations",
            Self::PredatorsAgainstPrey => "plot-predators-against-prey",
            Self::Matter => "plot-matter",
            Self::Oxygen => "plot-oxygen-and-sun",
            Self::Trait(nth) => TRAITS[nth],
        }
    }
}

/// Shows two plots, each under a list that chooses it, if the world has an ecosystem or heredity.
pub(super) fn show(
    ui: &mut Ui,
    measurements: &Measurements,
    scene: &Scene,
    choices: &mut ChosenLifePlots,
) {
    let Some(generation) = measurements.latest.life.generation else { return };
    let offered = LifePlot::offered(measurements.latest.switches());
    let mut usual = offered.clone();
    for (nth, choice) in choices.0.iter_mut().enumerate() {
        let wanted = offered.iter().find(|plot| Some(plot.title()) == choice.as_deref());
        let mut chosen = *wanted.unwrap_or(&usual[0]);
        usual.retain(|&plot| plot != chosen);
        let list = ComboBox::from_id_salt(("life", nth)).width(ui.available_width());
        list.selected_text(ui.say(chosen.title()))
            .show_ui(ui, |ui| {
                for &plot in &offered {
                    if ui.selectable_value(&mut chosen, plot, ui.say(plot.title())).clicked() {
                        *choice = Some(plot.title().into());
                    }
                }
            })
            .response
            .named("lab-plot");
        ui.push_id(nth, |ui| draw(ui, chosen, measurements, scene));
    }
    if !generation.is_nan() {
        ui.label(theme::hint(
            ui.say(phrase("lab-generation").with("mean", format!("{generation:.1}"))),
        ));
    }
    ui.separator();
}

fn draw(ui: &mut Ui, plot: LifePlot, measurements: &Measurements, scene: &Scene) {
    let language = ui.language();
    // A species that has died out keeps its line.
    let samples = measurements.to_plot(measurements.samples(), 0);
    let has_lived = |(id, species): &(SpeciesId, &Species)| {
        measurements.latest.species.contains_key(&species.name)
            || samples.iter().any(|reading| reading.fish_of(id.index()) > 0)
    };
    let species: Vec<_> = scene.species_table.iter().filter(has_lived).collect();
    let mut drawn = None;
    let (lines, top) = match plot {
        LifePlot::PredatorsAgainstPrey => return predators_against_prey(ui, &samples, &species),
        LifePlot::Populations => {
            // Predators are drawn ten times too high if they would lie flat on the axis.
            let most =
                |hunts| samples.iter().map(|it| count(it, &species, hunts)).fold(0.0, f64::max);
            let is_magnified = 5.0 * most(true) < most(false);
            drawn = is_magnified.then(|| populations(&species, language, is_magnified, 10.0));
            (populations(&species, language, is_magnified, 1.0), 1.0)
        }
        LifePlot::Matter => {
            let share = |(nth, (text, colour)): (usize, (&'static str, Color32))| {
                of_ecosystem(language.say(text), colour, move |it| {
                    100.0 * it.matter.to_array()[nth] as f64 / it.matter.total as f64
                })
            };
            (MATTER.into_iter().enumerate().map(share).collect(), 1.0)
        }
        LifePlot::Oxygen => {
            let sun = of_ecosystem(language.say("plot-sun"), theme::WARNING, |it| 100.0 * it.sun);
            let oxygen =
                of_ecosystem(language.say("plot-oxygen"), theme::ACCENT, |it| 100.0 * it.oxygen);
            (vec![sun, oxygen], 100.0)
        }
        LifePlot::Trait(nth) => {
            let breeding = species.iter().filter(|(_, species)| species.breeds);
            let at = |deviations: f64| {
                breeding.clone().map(move |&(id, species)| -> Series {
                    let value = move |reading: &Reading| {
                        let spread = reading.traits_of(id.index()).map(|it| it.to_array()[nth]);
                        spread.map_or(f64::NAN, |spread| spread.mean + deviations * spread.sd)
                    };
                    (
                        language.translate(&species.name),
                        line_colour(species.colours[0]),
                        Box::new(value),
                    )
                })
            };
            let faint =
                |(name, colour, value): (_, Color32, _)| (name, colour.gamma_multiply(0.4), value);
            drawn = Some(at(-1.0).chain(at(1.0)).map(faint).chain(at(0.0)).collect());
            (at(0.0).collect(), 0.5)
        }
    };
    series_over_time(
        ui,
        measurements,
        scene,
        (plot.title(), HEIGHT, top),
        [drawn.as_ref().unwrap_or(&lines), &lines],
    );
    if let (LifePlot::Matter, Some(now)) = (plot, &measurements.latest.life.ecosystem) {
        let total = phrase("lab-matter-total").with("total", theme::grouped(now.matter.total));
        ui.label(theme::hint(ui.say(total)));
    }
}

fn of_ecosystem(
    name: String,
    colour: Color32,
    value: impl Fn(&EcosystemMeasures) -> f64 + 'static,
) -> Series<'static> {
    let read = move |it: &Reading| it.measures.life.ecosystem.as_ref().map_or(f64::NAN, &value);
    (name, colour, Box::new(read))
}

/// How many fish of a reading hunt, or how many do not.
fn count(reading: &Reading, species: &[(SpeciesId, &Species)], hunts: bool) -> f64 {
    let counted = species.iter().filter(|(_, species)| species.hunts == hunts);
    counted.map(|(id, _)| f64::from(reading.fish_of(id.index()))).sum()
}

/// A line for each species. If predators are magnified, their names say so and their counts are
/// multiplied by `times`.
fn populations(
    species: &[(SpeciesId, &Species)],
    language: Language,
    is_magnified: bool,
    times: f64,
) -> Vec<Series<'static>> {
    let line = |&(id, species): &(SpeciesId, &Species)| -> Series {
        let name = language.translate(&species.name);
        let (name, times) = if species.hunts && is_magnified {
            (language.say(phrase("plot-magnified").with("name", name)), times)
        } else {
            (name, 1.0)
        };
        let value = move |reading: &Reading| times * f64::from(reading.fish_of(id.index()));
        (name, line_colour(species.colours[0]), Box::new(value))
    };
    species.iter().map(line).collect()
}

/// Plots the run's path through the plane of prey and predators. A lag makes it loop anticlockwise.
fn predators_against_prey(ui: &mut Ui, samples: &[&Reading], species: &[(SpeciesId, &Species)]) {
    let place = |reading: &&Reading| [false, true].map(|hunts| count(reading, species, hunts));
    let path: Vec<_> = samples.iter().map(place).collect();
    fixed_plot("predators", HEIGHT + 20.0)
        .include_x(0.0)
        .include_y(0.0)
        .include_y(1.0)
        .x_grid_spacer(|input| few_marks(input, 3.5))
        .y_grid_spacer(|input| few_marks(input, 4.0))
        .x_axis_formatter(|mark, _| on_axis(mark.value))
        .y_axis_formatter(|mark, _| on_axis(mark.value))
        .x_axis_label(theme::hint(ui.say("plot-prey")))
        .y_axis_label(theme::hint(ui.say("plot-predators")))
        .show(ui, |plot| {
            let now = path.first().copied();
            plot.line(Line::new("path", path).color(theme::ACCENT));
            plot.points(Points::new("now", Vec::from_iter(now)).radius(4.0).color(Color32::WHITE));
        });
}
