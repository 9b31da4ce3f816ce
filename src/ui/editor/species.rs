//! The form for a species.

use bevy_egui::egui::{RichText, Ui};

use super::widgets::{explain, row, slider, slider_within, switch, text};
use crate::algorithms::rotation;
use crate::flock::Species;
use crate::scene::{EntryError, Part, Setting, Settings, limits};
use crate::ui::shell::Words;

pub(super) fn form(
    ui: &mut Ui,
    species: &mut Species,
    settings: &Settings,
    mistake: Option<&EntryError>,
) {
    text(ui, "editor-species-name", &mut species.name);
    explain(ui, mistake, Part::Name);
    text(ui, "editor-description", &mut species.description);
    for (part, colour) in
        ["editor-back", "editor-belly", "editor-fins"].into_iter().zip(&mut species.colours)
    {
        row(ui, part, |ui| ui.color_edit_button_srgb(colour));
    }
    slider(ui, "editor-body", &mut species.height, 0.3..=3.0);
    slider(ui, "editor-stripes", &mut species.stripes, 0..=8);
    slider(ui, "editor-size", &mut species.size, 0.1..=20.0);
    slider_within(ui, "editor-speed", &mut species.speed, 0.0..=4.0, limits::FACTOR);
    switch(ui, "editor-hunts", &mut species.hunts);
    slider_within(ui, "editor-preference", &mut species.preference, 0.0..=5.0, limits::FACTOR);
    if species.preference > 0.0 {
        let before = species.direction.to_angle().to_degrees().round();
        let mut degrees = before;
        slider(ui, "editor-direction", &mut degrees, -180.0..=180.0);
        if degrees != before {
            species.direction = rotation(degrees);
        }
    }
    let Species { separation, alignment, cohesion, .. } = species;
    for (name, table, rule) in [
        ("rule-separation", "flock.separation", separation),
        ("rule-alignment", "flock.alignment", alignment),
        ("rule-cohesion", "flock.cohesion", cohesion),
    ] {
        // They are multiples of the flock's values, and count only where the model uses those.
        let is_used = |key: &str| {
            let setting = Setting::named(&format!("{table}.{key}"));
            setting.is_ok_and(|setting| setting.unused_because(settings).is_none())
        };
        if !is_used("radius") {
            continue;
        }
        ui.separator();
        ui.label(RichText::new(ui.say(name)).strong());
        slider_within(ui, "editor-radius", &mut rule.radius, 0.0..=5.0, limits::FACTOR);
        if is_used("weight") {
            slider_within(ui, "editor-weight", &mut rule.weight, 0.0..=5.0, limits::FACTOR);
        }
    }
}
