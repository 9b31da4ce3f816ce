//! Shows the probes: each as a mark with its value on the world, and as a plot in the Lab panel.

use std::collections::BTreeMap;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Button, Color32, RichText, Sides, TextWrapMode, Ui};
use egui_plot::{Line, LineStyle};

use super::measurements::Measurements;
use super::plot_key::{self, line_style};
use super::plots::{stretches, time_plot};
use crate::bodies::Bodies;
use crate::edit::Edit;
use crate::scene::devices::probe::{self, Measure};
use crate::scene::devices::{Devices, Placed};
use crate::text::Language;
use crate::ui::canvas::{Canvas, caption, probe_site};
use crate::ui::playback::Requests;
use crate::ui::session::OpenScene;
use crate::ui::shell::{InterfacePass, Localise, Named, Stage, icon, theme};

/// How many of the latest samples a plot shows.
const SAMPLES: usize = 2000;
const PLOT_HEIGHT: f32 = 130.0;
/// The plot of a trait reaches at least this far above and below the present value.
const TRAIT_ROOM: f64 = 0.25;
/// The colours of the probes in turn, which are light enough for any backdrop.
const COLOURS: [Color32; 4] = [
    theme::WARNING,
    theme::ACCENT,
    Color32::from_rgb(214, 150, 255),
    Color32::from_rgb(255, 150, 150),
];
/// The colours of the earlier runs, with the latest first. No more runs than these are kept.
const EARLIER_COLOURS: [Color32; 4] = [
    Color32::from_gray(225),
    Color32::from_rgb(130, 170, 235),
    Color32::from_rgb(225, 215, 120),
    Color32::from_rgb(165, 115, 100),
];

pub(super) fn plugin(app: &mut App) {
    let read = |world: &mut World| world.insert_resource(Values(probe::values(world)));
    app.init_resource::<Values>()
        .init_resource::<EarlierRuns>()
        .add_systems(InterfacePass, read.in_set(Stage::Read))
        .add_observer(|_: On<OpenScene>, mut runs: ResMut<EarlierRuns>| runs.0.clear());
}

/// The present value of each probe.
#[derive(Resource, Default)]
pub(super) struct Values(BTreeMap<String, f64>);

impl Values {
    /// A probe's name and value, with the unit if that has a short sign.
    fn label(&self, name: &str, measure: Measure, language: Language) -> String {
        let value = self.0.get(name).copied().unwrap_or(f64::NAN);
        let figure = theme::figure(value);
        let shown = match measure {
            _ if value.is_nan() => figure,
            Measure::Temperature => figure + " °C",
            Measure::Angle => figure + "°",
            Measure::Volts => theme::quantity(value, "V"),
            Measure::Amperes => theme::quantity(value, "A"),
            _ => figure,
        };
        format!("{}: {shown}", language.translate(name))
    }
}

/// What the probes showed under other values of the scene's parameters, with the latest run first.
#[derive(Resource, Clone, Default)]
pub(crate) struct EarlierRuns(pub Vec<EarlierRun>);

#[derive(Clone)]
pub(crate) struct EarlierRun {
    /// Its parameters, each with its value.
    pub parameters: Vec<(String, f64)>,
    /// The ticks and values of each probe.
    pub lines: BTreeMap<String, Vec<[f64; 2]>>,
}

impl EarlierRuns {
    /// These runs and the world's present one.
    pub(super) fn with_present(&self, parameters: Vec<(String, f64)>, world: &World) -> Self {
        let names = world.resource::<Devices>().probes().map(|(name, _)| name);
        let lines = names.map(|name| (name.into(), line_of(name, world.resource()))).collect();
        let others = self.0.iter().filter(|run| run.parameters != parameters).cloned().collect();
        let mut runs = [vec![EarlierRun { parameters, lines }], others].concat();
        runs.truncate(EARLIER_COLOURS.len());
        Self(runs)
    }

    /// The parameters of a run that differ from those of the present one, as text.
    fn label(run: &EarlierRun, present: &[(String, f64)], ui: &Ui) -> String {
        let differing = run.parameters.iter().filter(|it| !present.contains(it));
        let shown = if run.parameters == present {
            present.iter().collect()
        } else {
            Vec::from_iter(differing)
        };
        let parts =
            shown.into_iter().map(|(name, value)| format!("{}\u{a0}{value}", ui.translate(name)));
        parts.collect::<Vec<_>>().join(", ")
    }
}

fn line_of(name: &str, measurements: &Measurements) -> Vec<[f64; 2]> {
    let samples = measurements.log().readings(None, measurements.latest.tick);
    measurements
        .to_plot(samples, SAMPLES)
        .into_iter()
        .map(|reading| [reading.measures.tick as f64, reading.probe(name)])
        .collect()
}

/// A probe's device with its name, its measure and its colour.
type Coloured<'a> = (&'a Placed, &'a str, &'a probe::Probe, Color32);

fn coloured(devices: &Devices) -> impl Iterator<Item = Coloured<'_>> {
    let probes = devices.iter().filter_map(|it| Some((it, it.name.as_deref()?, it.as_probe()?)));
    probes
        .zip(COLOURS.into_iter().cycle())
        .map(|((it, name, probe), colour)| (it, name, probe, colour))
}

pub(super) fn paint(
    canvas: Res<Canvas>,
    devices: Res<Devices>,
    bodies: Res<Bodies>,
    values: Res<Values>,
) {
    let mut plates: Vec<egui::Rect> = Vec::new();
    for (_, name, probe, colour) in coloured(&devices) {
        let Some(mut at) = probe_site(&canvas, &probe.site, &bodies, colour) else { continue };
        let text = values.label(name, probe.measure, canvas.language());
        let size = canvas.painter.layout_no_wrap(text.clone(), theme::BODY, colour).size();
        let size = size + egui::vec2(12.0, 4.0);
        // A label stands inside a region that has room for it, where it cannot be taken for a neighbour's.
        if let probe::Site::Region(area) = probe.site
            && canvas.viewport.area_on_screen(area).width() > 1.5 * size.x
            && canvas.viewport.area_on_screen(area).height() > 3.0 * size.y
        {
            at += egui::vec2(-size.x - 8.0, 4.0);
        }
        let visible = canvas.viewport.visible;
        let mut plate =
            egui::Rect::from_min_size(at.min(visible.max - size).max(visible.min), size);
        // Probes often share a place, and their labels then stand one below the other.
        while let Some(other) = plates.iter().find(|other| other.intersects(plate)) {
            plate = plate.translate(egui::vec2(0.0, other.bottom() + 2.0 - plate.top()));
        }
        if visible.expand(8.0).contains(at) {
            caption(&canvas.painter, Align2::LEFT_TOP, plate.min, text, colour);
            plates.push(plate);
        }
    }
}

#[derive(SystemParam)]
pub(super) struct ProbePlots<'w> {
    devices: Res<'w, Devices>,
    values: Res<'w, Values>,
    earlier: Res<'w, EarlierRuns>,
    requests: ResMut<'w, Requests>,
}

impl ProbePlots<'_> {
    /// `parameters` are those of the present run.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        measurements: &Measurements,
        parameters: &[(String, f64)],
    ) {
        let earlier = self.earlier.0.iter().zip(EARLIER_COLOURS);
        let earlier: Vec<_> = earlier
            .map(|(run, colour)| (run, EarlierRuns::label(run, parameters, ui), colour))
            .collect();
        let probes: Vec<_> = coloured(&self.devices).collect();
        // Probes of one trait are there to be compared, so they share a plot and its scale.
        let are_compared =
            |a: &Coloured, b: &Coloured| a.2.measure == b.2.measure && a.2.measure.is_trait();
        for group in probes.chunk_by(are_compared) {
            let measure = group[0].2.measure;
            if measure.is_trait() {
                ui.label(ui.say(format!("probe-region-{}", measure.name())));
            }
            for (nth, &(device, name, _, colour)) in group.iter().enumerate() {
                let text = self.values.label(name, measure, ui.language());
                Sides::new().show(
                    ui,
                    |ui| {
                        if group.len() > 1 {
                            plot_key::sample(ui, colour, line_style(nth));
                        }
                        ui.label(RichText::new(text).color(colour))
                    },
                    |ui| {
                        let remove = ui
                            .add(Button::new(icon::TRASH).frame_when_inactive(false))
                            .named("probe-remove");
                        if remove.on_hover_text(ui.say("probe-remove")).clicked() {
                            self.requests.edit(Edit::RemoveDevice(device.clone()));
                        }
                    },
                );
            }
            plot_group(ui, group, measurements, &earlier);
        }
        if self.devices.probes().next().is_some() {
            if !earlier.is_empty() {
                ui.label(theme::hint(ui.say("probe-earlier")));
            }
            for (nth, (_, label, colour)) in earlier.iter().enumerate() {
                plot_key::entry(ui, label, *colour, earlier_style(nth), TextWrapMode::Wrap);
            }
            ui.separator();
        }
    }
}

/// Plots some probes together, over what they showed in the earlier runs.
fn plot_group(
    ui: &mut Ui,
    group: &[Coloured],
    measurements: &Measurements,
    earlier: &[(&EarlierRun, String, Color32)],
) {
    let room = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(1.0, PLOT_HEIGHT));
    if !ui.is_rect_visible(room) {
        return ui.add_space(PLOT_HEIGHT + ui.spacing().item_spacing.y);
    }
    let language = ui.language();
    let lines: Vec<_> = group.iter().map(|(_, name, ..)| line_of(name, measurements)).collect();
    let (_, name, probe, _) = group[0];
    let ticks =
        [lines[0].last(), lines[0].first()].map(|point| point.map_or(0.0, |[tick, _]| *tick));
    let id = format!("probe.{name}");
    let mut plot = time_plot(&id, PLOT_HEIGHT, language, ticks);
    if let Some(&[_, level]) = lines[0].first() {
        if probe.measure.is_trait() {
            // Without room to spare, the first small drifts would fill the plot.
            plot = plot.include_y(level - TRAIT_ROOM).include_y(level + TRAIT_ROOM);
        } else if matches!(probe.measure, Measure::Volts | Measure::Amperes) && level.abs() > 1e-5 {
            // With 0 in sight, twice the current stands twice as high.
            plot = plot.include_y(0.0).include_y(1.2 * level);
        } else if lines[0].iter().all(|[_, value]| *value == level) {
            // A level line has no scale of its own, and would get that of the ticks.
            plot = plot.include_y(level - 1.0).include_y(level + 1.0);
        }
    }
    plot.show(ui, |plot| {
        for (nth, (&(_, name, _, colour), own)) in group.iter().zip(lines).enumerate() {
            for (age, (run, label, colour)) in earlier.iter().enumerate().rev() {
                for stretch in stretches(run.lines.get(name).into_iter().flatten().copied()) {
                    plot.line(
                        Line::new(label, stretch)
                            .color(*colour)
                            .width(1.0)
                            .style(earlier_style(age)),
                    );
                }
            }
            for stretch in stretches(own.into_iter()) {
                let line = Line::new(language.translate(name), stretch);
                plot.line(line.color(colour).width(2.0).style(line_style(nth)));
            }
        }
    });
}

/// No earlier run is solid, as a lone probe's line is. From the other lines of the present run, they
/// differ by being thinner.
fn earlier_style(age: usize) -> LineStyle {
    line_style(age + 1)
}
