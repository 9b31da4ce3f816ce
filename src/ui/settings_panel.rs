//! The side panel: a widget for every setting that can change while the world runs.

use bevy_egui::egui::{
    self, Align, CollapsingHeader, Layout, Panel, RichText, Slider, SliderClamping, Ui,
};
use egui_phosphor::regular as icon;

use super::{Controls, Readout, theme};
use crate::scene::{Field, Group, SETTINGS, Scale, Setting, Settings};

const WIDTH: f32 = 290.0;
/// What a slider leaves of its row for the number beside it.
const NUMBER_WIDTH: f32 = 84.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let scene = controls.scene.clone();
    // The count slider shows and sets all the fish there are, however they came.
    let defaults = Settings {
        fish_count: scene.settings.fish_count + scene.fish.len() as u32,
        ..scene.settings
    };
    let mut shown = Settings { fish_count: readout.fish, ..controls.settings };
    let made_room = controls.headroom.enabled;

    let panel = Panel::right("settings").frame(theme::panel_frame()).resizable(false);
    panel.exact_size(WIDTH.min(ui.available_width() / 2.0)).show(ui, |ui| {
        egui::ScrollArea::vertical().id_salt(&scene.name).auto_shrink(false).show(ui, |ui| {
            if !scene.description.is_empty() {
                ui.label(&scene.description);
                ui.separator();
            }
            for (group, title, open) in sections(defaults.fish_count > 0) {
                CollapsingHeader::new(title).default_open(open).show_unindented(ui, |ui| {
                    for setting in SETTINGS
                        .iter()
                        .filter(|setting| setting.panel.is_some_and(|(of, _)| of == group))
                    {
                        row(ui, setting, &mut shown, defaults);
                        if setting.key == "flock.count" {
                            ui.checkbox(&mut controls.headroom.enabled, "Make room");
                            explain(ui, "Shrinks fish as they multiply, to stay fast.");
                        }
                    }
                });
                ui.separator();
            }
            if ui
                .button(format!("{} Restore all defaults", icon::ARROW_COUNTER_CLOCKWISE))
                .clicked()
            {
                shown = Settings { seed: shown.seed, ..defaults };
            }
        });
    });

    controls.settings = Settings { fish_count: controls.settings.fish_count, ..shown };
    if shown.fish_count != readout.fish || controls.headroom.enabled != made_room {
        controls.set_population(shown.fish_count);
    }
}

/// Each section, its title and whether it starts open. What the scene is about comes first.
fn sections(has_fish: bool) -> Vec<(Group, RichText, bool)> {
    let title = |text| RichText::new(text).size(14.5).strong();
    let mut sections =
        vec![(Group::Sand, title("Sand"), !has_fish), (Group::Fish, title("Fish"), has_fish)];
    sections.extend(theme::RULES.map(|(group, name, colour)| {
        (group, title(name).color(colour), has_fish && group == Group::Separation)
    }));
    sections.push((Group::World, title("World"), false));
    sections
}

/// The label and the way back to the default, the widget, and the explanation.
fn row(ui: &mut Ui, setting: &Setting, settings: &mut Settings, defaults: Settings) {
    let label = setting.panel.map_or(setting.key, |(_, label)| label);
    ui.push_id(setting.key, |ui| {
        ui.horizontal(|ui| {
            if let Field::Flag(flag) = (setting.field)(settings) {
                ui.checkbox(flag, label);
            } else {
                ui.label(label).on_hover_text(format!("In a scene file: {}", setting.key));
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                way_back(ui, setting, settings, defaults)
            });
        });
        ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(20.0);
        widget(ui, setting, settings);
        explain(ui, setting.help);
    });
}

fn explain(ui: &mut Ui, help: &str) {
    ui.add_space(-2.0);
    ui.label(theme::hint(help));
    ui.add_space(2.0);
}

/// A button that restores the default, shown while the setting differs from it.
pub(super) fn way_back(
    ui: &mut Ui,
    setting: &Setting,
    settings: &mut Settings,
    defaults: Settings,
) {
    let default = setting.show(defaults);
    let text = RichText::new(format!("{} {default}", icon::ARROW_COUNTER_CLOCKWISE))
        .small()
        .color(theme::ACCENT);
    let button =
        ui.add_visible(setting.show(*settings) != default, egui::Button::new(text).frame(false));
    button.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Button,
            true,
            format!("Restore {}", setting.key),
        )
    });
    if button.on_hover_text("Back to the scene's value").clicked() {
        setting.copy(defaults, settings);
    }
}

/// The slider or the row of choices for a setting. A flag's box stands with its label instead.
pub(super) fn widget(ui: &mut Ui, setting: &Setting, settings: &mut Settings) {
    match (setting.field)(settings) {
        Field::Number(value, scale) => slider(ui, setting, value, &scale),
        Field::Count(value, scale) => slider(ui, setting, value, &scale),
        Field::Choice(choice) => {
            ui.horizontal_wrapped(|ui| {
                for (index, name) in choice.names().into_iter().enumerate() {
                    if ui.add(egui::Button::new(name).selected(index == choice.chosen())).clicked()
                    {
                        choice.choose(index);
                    }
                }
            });
        }
        Field::Flag(_) | Field::Seed(_) | Field::Point(_) => {}
    }
}

fn slider<T: egui::emath::Numeric>(ui: &mut Ui, setting: &Setting, value: &mut T, scale: &Scale) {
    let range = T::from_f64(*scale.slider.start())..=T::from_f64(*scale.slider.end());
    // A scene may hold a value beyond the slider's end, and only an edit may change it.
    let slider = Slider::new(value, range)
        .logarithmic(scale.logarithmic)
        .clamping(SliderClamping::Edits)
        .update_while_editing(false);
    let slider = if T::INTEGRAL {
        let parse = |text: &str| {
            text.replace([',', ' '], "").parse().ok().filter(|number: &f64| number.is_finite())
        };
        slider.custom_formatter(|number, _| theme::grouped(number as u64)).custom_parser(parse)
    } else {
        let parse = |text: &str| {
            text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
        };
        slider.fixed_decimals(2).custom_parser(parse)
    };
    let response = ui.add(slider);
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(setting.key));
}
