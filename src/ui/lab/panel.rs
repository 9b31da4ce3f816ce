//! The Lab panel.

use bevy_egui::egui::{Button, Panel, RichText, ScrollArea, Ui};
use egui_phosphor::regular as icon;

use super::plots::{self, REGIME_COLOURS};
use crate::lab::{REGIMES, Regime};
use crate::scene::{Field, Group, SETTINGS};
use crate::ui::dialogs::FileUse;
use crate::ui::shortcuts::Action;
use crate::ui::{Controls, Readout, settings_panel, theme};

const WIDTH: f32 = 280.0;

pub(in crate::ui) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let panel = Panel::right("lab").frame(theme::panel_frame()).resizable(false);
    panel.exact_size(WIDTH.min(ui.available_width() / 2.0)).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            bevy_egui::egui::Sides::new().show(
                ui,
                |ui| ui.label(RichText::new(format!("{} Lab", icon::FLASK)).size(14.5).strong()),
                |ui| {
                    Action::ToggleLab.button(
                        ui,
                        controls,
                        Button::new(icon::X).frame(false),
                        "Close the Lab",
                    );
                    let export = Button::new(format!("{} CSV", icon::EXPORT));
                    Action::Browse(FileUse::Measures).button(
                        ui,
                        controls,
                        export,
                        "Save every sample so far as a table",
                    );
                },
            );
            if readout.fish > 0 {
                regimes(ui, controls);
                plots::plane(ui, controls);
            }
            plots::over_time(ui, controls);
            ui.separator();
            markings(ui, controls);
        });
    });
}

fn regimes(ui: &mut Ui, controls: &mut Controls) {
    ui.horizontal_wrapped(|ui| {
        ui.label("Rules of a");
        for (regime, colour) in REGIMES.into_iter().zip(REGIME_COLOURS) {
            let button = ui.button(RichText::new(regime.name).color(colour)).on_hover_text(format!(
                "Gives these fish the settings of the scene `{}`. They suit about 100 fish in open water.",
                regime.name
            ));
            if button.clicked() {
                match regime.rules(controls.settings.flock) {
                    Ok(rules) => controls.settings.flock = rules,
                    Err(error) => controls.notices.fail(error),
                }
            }
        }
    });
    let now = Regime::of(&controls.notebook.latest);
    ui.label(theme::hint(
        now.map_or("Now between regimes.".into(), |now| format!("Now a {}.", now.name)),
    ));
}

fn markings(ui: &mut Ui, controls: &mut Controls) {
    let own = SETTINGS.iter().filter_map(|setting| Some((setting, setting.panel?)));
    ui.horizontal_wrapped(|ui| {
        for (setting, (_, label)) in own.filter(|(_, (group, _))| *group == Group::Lab) {
            if let Field::Flag(flag) = (setting.field)(&mut controls.settings) {
                ui.checkbox(flag, label).on_hover_text(setting.help);
                continue;
            }
            ui.label(theme::hint(setting.help));
            ui.end_row();
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 4.0;
            settings_panel::widget(ui, setting, &mut controls.settings);
            ui.spacing_mut().item_spacing.x = 8.0;
            ui.end_row();
        }
    });
}
