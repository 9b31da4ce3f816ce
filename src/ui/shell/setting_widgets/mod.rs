//! The widgets that edit one of the settings in `SETTINGS`.

mod number_field;

use bevy_egui::egui::{self, RichText, Ui};

use super::language::Localise;
use super::theme;
use crate::flock::Model;
use crate::fluid::GRAVITY_LIMITS;
use crate::scene::{Field, Setting, Settings, SliderScale};
use crate::text::{Language, Phrase, phrase};
use crate::ui::shell::{Named, icon};
pub(crate) use number_field::NumberField;

/// The largest finite value on a slider whose range ends in infinity.
const LARGEST_FINITE: f64 = 1000.0;
/// The end of a radius's slider in Couzin's model. That model counts in body lengths, so its radii
/// are far larger than those of boids.
const WIDEST_ZONE: f64 = 40.0;

/// A button that restores the default, shown while the setting differs from it.
pub(crate) fn restore_button(
    ui: &mut Ui,
    setting: &Setting,
    settings: &mut Settings,
    defaults: Settings,
) {
    let default = setting.show(defaults);
    if setting.show(*settings) == default {
        return;
    }
    let button = ui.add(
        egui::Button::new(RichText::new(icon::ARROW_COUNTER_CLOCKWISE).color(theme::ACCENT))
            .frame(false),
    );
    let button =
        button.named(phrase("panel-restore-key").with("key", spoken_name(setting, ui.language())));
    if button.on_hover_text(ui.say(phrase("panel-restore").with("value", default))).clicked() {
        setting.copy(defaults, settings);
    }
}

/// Shows the slider or the row of choices for a setting. It shows nothing for a flag, whose
/// checkbox the caller draws with the label.
pub(crate) fn editor(ui: &mut Ui, setting: &Setting, settings: &mut Settings) {
    let is_zone = settings.flock.model == Model::Couzin
        && setting.key.starts_with("flock.")
        && setting.key.ends_with(".radius");
    let is_limited_gravity = setting.key == "sand.gravity" && settings.limits_gravity();
    match (setting.field)(settings) {
        Field::Number(value, mut scale) if is_limited_gravity => {
            scale.limits = f64::from(*GRAVITY_LIMITS.start())..=f64::from(*GRAVITY_LIMITS.end());
            scale.slider = scale.limits.clone();
            slider(ui, setting, value, &scale);
        }
        Field::Number(value, mut scale) if is_zone => {
            scale.slider = 0.0..=WIDEST_ZONE;
            slider(ui, setting, value, &scale);
        }
        Field::Number(value, scale) => slider(ui, setting, value, &scale),
        Field::Count(value, scale) => slider(ui, setting, value, &scale),
        Field::Choice(choice) => {
            for (index, name) in choice.names().into_iter().enumerate() {
                let name = RichText::new(ui.say(format!("choice-{name}"))).size(12.0);
                if ui.add(egui::Button::new(name).selected(index == choice.chosen())).clicked() {
                    choice.choose(index);
                }
            }
        }
        Field::Flag(_) | Field::Seed(_) | Field::Point(_) => {}
    }
}

fn slider<T: egui::emath::Numeric>(
    ui: &mut Ui,
    setting: &Setting,
    value: &mut T,
    scale: &SliderScale,
) {
    let range = T::from_f64(*scale.slider.start())..=T::from_f64(*scale.slider.end());
    let decimals = if T::INTEGRAL || *scale.slider.end() > 100.0 { 0 } else { 2 };
    let field = NumberField::new::<T>(ui, scale.limits.clone(), decimals);
    let slider = field.slider(value, range).logarithmic(scale.logarithmic);
    let response = ui.add(slider.largest_finite(LARGEST_FINITE).fixed_decimals(decimals));
    let name = spoken_name(setting, ui.language());
    ui.ctx().accesskit_node_builder(response.id, |node| node.set_label(name));
    field.settle(ui, setting.key, value);
}

/// What a screen reader calls a setting's slider. The panel has several with one label, such as "Radius",
/// which their lines of help tell apart.
pub(crate) fn spoken_name(setting: &Setting, language: Language) -> String {
    let label = language.say(setting.label());
    if setting.panel.is_some() {
        format!("{label}: {}", language.say(setting.help()))
    } else {
        label
    }
}

/// Clamps gravity to the limits of moving water and bodies. If that changed it, returns a message
/// for the player.
pub(crate) fn fit_gravity(settings: &mut Settings) -> Option<Phrase> {
    settings.fit_gravity().then(|| phrase("news-gravity").with("gravity", settings.sand.gravity))
}
