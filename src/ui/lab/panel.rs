//! The Lab panel: the regimes, the plots and the choice of markings.

use bevy::prelude::*;
use bevy_egui::egui::{Button, ComboBox, RichText, ScrollArea, Sides, Ui};

use super::life_plots::{self, ChosenLifePlots};
use super::log::INTERVAL;
use super::measurements::Measurements;
use super::parameters;
use super::plots::{self, REGIME_COLOURS};
use super::probes::ProbePlots;
use crate::edit::LoadedScene;
use crate::flock::Model;
use crate::lab::{Measures, REGIMES, Regime};
use crate::scene::{Field, SETTINGS, SettingGroup, Settings};
use crate::text::phrase;
use crate::ui::files::{Browse, FilePurpose};
use crate::ui::input::{Action, ActionButtons};
use crate::ui::session::{FishCount, PlayerSettings};
use crate::ui::shell::{
    Appearance, Localise, Named, Notices, RootUi, ShowFocus, icon, setting_widgets, side_panel,
    theme,
};

const WIDTH: f32 = 280.0;
/// The width in points that it leaves the world beside a drawer.
const LEAST_WORLD: f32 = 320.0;
/// The height in points of everything in the panel except the plots.
const OTHER_HEIGHT: f32 = 235.0;

pub(super) fn is_open(appearance: Res<Appearance>, settings: Res<PlayerSettings>) -> bool {
    appearance.shows_panels && settings.view.lab
}

pub(super) fn show(
    mut root: ResMut<RootUi>,
    mut measurements: ResMut<Measurements>,
    scene: Res<LoadedScene>,
    (fish, appearance): (Res<FishCount>, Res<Appearance>),
    mut settings: ResMut<PlayerSettings>,
    mut notices: ResMut<Notices>,
    mut actions: ActionButtons,
    mut commands: Commands,
    mut probes: ProbePlots,
    mut chosen_plot: Local<Option<usize>>,
    mut chosen_life_plots: ResMut<ChosenLifePlots>,
) {
    // In an upright or a narrow window, it and a drawer together would leave the world no room.
    let is_cramped =
        root.content_rect().aspect_ratio() < 1.0 || root.available_width() < WIDTH + LEAST_WORLD;
    if appearance.drawer.is_some() && is_cramped {
        return;
    }
    let has_fish = fish.0 > 0;
    side_panel(&root, "lab", WIDTH).show(&mut root, |ui| {
        let plots_height = (ui.available_height() - OTHER_HEIGHT).clamp(200.0, 480.0);
        ScrollArea::vertical().auto_shrink(false).show_with_focus(ui, |ui| {
            heading(ui, &mut actions, &mut commands);
            probes.show(ui, &measurements, &parameters::values_of(&scene.0));
            life_plots::show(ui, &measurements, &scene.0, &mut chosen_life_plots);
            if has_fish {
                if scene.0.replay.0.is_none() && settings.flock.model == Model::Boids {
                    regimes(ui, &mut settings, &mut notices);
                }
                species_choice(ui, &mut measurements);
                measured_regime(ui, &measurements.latest);
                plots::plane(ui, &measurements, plots_height * 0.55);
            }
            let height = plots_height * if has_fish { 0.45 } else { 0.8 };
            // A bench of circuits has neither fish nor sand to plot.
            if has_fish || !settings.electricity.enabled || !measurements.latest.sand_x.is_nan() {
                plots::over_time(ui, &measurements, &scene.0, &mut chosen_plot, height);
            }
            let interval = measurements.log().interval();
            if interval > INTERVAL {
                ui.label(theme::hint(ui.say(phrase("lab-thinned").with("ticks", interval))));
            }
            ui.separator();
            markings(ui, &mut settings, has_fish);
        });
    });
}

fn heading(ui: &mut Ui, actions: &mut ActionButtons, commands: &mut Commands) {
    Sides::new().show(
        ui,
        |ui| {
            ui.label(
                RichText::new(format!("{} {}", icon::FLASK, ui.say("menu-lab")))
                    .size(14.5)
                    .strong(),
            )
        },
        |ui| {
            let close = ui.add(Button::new(icon::X).frame_when_inactive(false));
            actions.answer(close.named("lab-close"), Action::ToggleLab);
            let export = ui.button(format!("{} CSV", icon::EXPORT));
            if export.on_hover_text(ui.say("lab-export")).clicked() {
                commands.trigger(Browse(FilePurpose::ExportMeasures));
            }
        },
    );
}

fn regimes(ui: &mut Ui, settings: &mut Settings, notices: &mut Notices) {
    ui.horizontal_wrapped(|ui| {
        ui.label(ui.say("lab-rules"));
        for (regime, colour) in REGIMES.into_iter().zip(REGIME_COLOURS) {
            let name = ui.translate(regime.name);
            let rules = regime.rules(settings.flock);
            let button = Button::new(RichText::new(&name).color(colour));
            let help = ui.say(phrase("lab-regime").with("name", name));
            if ui.add(button.selected(rules == Ok(settings.flock))).on_hover_text(help).clicked() {
                match rules {
                    Ok(rules) => settings.flock = rules,
                    Err(error) => notices.show_error("failure-open", error),
                }
            }
        }
    });
}

/// Shows a list for choosing a species, if there are several or one is chosen already.
fn species_choice(ui: &mut Ui, measurements: &mut Measurements) {
    let mut chosen = measurements.species().map(str::to_owned);
    if measurements.latest.species.len() < 2 && chosen.is_none() {
        return;
    }
    let all = ui.say("lab-all-fish");
    let shown = chosen.as_ref().map_or_else(|| all.clone(), |name| ui.translate(name));
    ui.horizontal(|ui| {
        ui.label(ui.say("lab-species"));
        let list = ComboBox::from_id_salt("species").selected_text(shown).show_ui(ui, |ui| {
            ui.selectable_value(&mut chosen, None, all);
            for name in measurements.latest.species.keys() {
                ui.selectable_value(&mut chosen, Some(name.clone()), ui.translate(name));
            }
        });
        list.response.named("lab-species");
    });
    if chosen.as_deref() != measurements.species() {
        measurements.choose_species(chosen);
    }
}

fn measured_regime(ui: &mut Ui, latest: &Measures) {
    ui.label(theme::hint(match Regime::of(latest) {
        Some(regime) => ui.say(phrase("lab-measured").with("name", ui.translate(regime.name))),
        None if latest.rotation.is_nan() => ui.say("lab-too-few"),
        None => ui.say("lab-between"),
    }));
}

fn markings(ui: &mut Ui, settings: &mut Settings, has_fish: bool) {
    let has_ecosystem = settings.life.ecosystem;
    let is_offered = |group| match group {
        SettingGroup::SandMarkings => true,
        SettingGroup::FishMarkings => has_fish,
        SettingGroup::WaterMarkings => has_ecosystem,
        _ => false,
    };
    ui.horizontal_wrapped(|ui| {
        for setting in SETTINGS.iter() {
            if !setting.panel.is_some_and(is_offered) {
                continue;
            }
            if let Field::Flag(flag) = (setting.field)(settings) {
                ui.checkbox(flag, ui.say(setting.label())).on_hover_text(ui.say(setting.help()));
                continue;
            }
            if ui.cursor().left() > ui.max_rect().left() {
                ui.end_row();
            }
            ui.label(theme::hint(ui.say(setting.help())));
            ui.end_row();
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 4.0;
            setting_widgets::editor(ui, setting, settings);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.end_row();
        }
    });
}
