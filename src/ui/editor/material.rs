//! The form for a material's looks and values.

use bevy_egui::egui::{Button, CollapsingHeader, Ui};

use super::reaction;
use super::widgets::{choice, explain, named, row, slider, slider_within, switch, text};
use crate::sand::{Heat, Material, Materials, Matter};
use crate::scene::{EntryError, MAX_COLOURS, PHASES, Part, TO_FISH, limits};
use crate::ui::shell::{Words, icon};

pub(super) fn form(
    ui: &mut Ui,
    material: &mut Material,
    all: &Materials,
    mistake: Option<&EntryError>,
) {
    text(ui, "editor-name", &mut material.name);
    explain(ui, mistake, Part::Name);
    text(ui, "editor-description", &mut material.description);
    colours(ui, &mut material.palette);
    slider(ui, "editor-opacity", &mut material.opacity, 0.0..=1.0);
    slider(ui, "editor-glow", &mut material.glow, 0.0..=1.0);
    ui.separator();
    phase(ui, material);
    explain(ui, mistake, Part::Phase);
    motion(ui, material);
    choice(ui, "editor-to-fish", &mut material.to_fish, &named(ui, &TO_FISH));
    ui.separator();
    CollapsingHeader::new(ui.say("editor-heat")).show_unindented(ui, |ui| heat(ui, material));
    ui.separator();
    reaction::list(ui, &mut material.reactions, all, mistake);
}

fn colours(ui: &mut Ui, palette: &mut Vec<[u8; 3]>) {
    row(ui, "editor-colours", |ui| {
        ui.spacing_mut().interact_size.x = 26.0;
        for colour in palette.iter_mut() {
            ui.color_edit_button_srgb(colour);
        }
        let fewer = ui.add_enabled(palette.len() > 1, Button::new(icon::MINUS));
        if fewer.on_hover_text(ui.say("editor-fewer")).clicked() {
            palette.pop();
        }
        let more = ui.add_enabled(palette.len() < MAX_COLOURS, Button::new(icon::PLUS));
        if more.clicked() {
            palette.extend(palette.last().copied());
        }
        more.on_hover_text(ui.say("editor-more"))
    });
}

fn phase(ui: &mut Ui, material: &mut Material) {
    let before = material.phase;
    choice(ui, "editor-phase", &mut material.phase, &named(ui, &PHASES));
    if material.phase != before {
        // The values that only the old phase had are no longer on show.
        let plain = Material::default();
        material.repose = plain.repose;
        material.sinks = plain.sinks;
        material.flow = material.flow.min(plain.flow);
        if material.phase == Matter::Gas {
            material.density = 1.0;
        } else if before == Matter::Gas {
            material.density = plain.density;
        }
    }
}

fn motion(ui: &mut Ui, material: &mut Material) {
    let densities = if material.phase == Matter::Gas { 0.1..=10.0 } else { 50.0..=20_000.0 };
    slider_within(ui, "editor-density", &mut material.density, densities, limits::DENSITY);
    if material.phase != Matter::Solid {
        // For a powder or a gas it is a chance, and more than 1 would change nothing.
        let most_flow = if material.phase == Matter::Liquid { 8.0 } else { 1.0 };
        slider(ui, "editor-flow", &mut material.flow, 0.01..=most_flow);
        let fastest = if material.phase == Matter::Gas { 1.0 } else { 16.0 };
        slider(ui, "editor-top-speed", &mut material.top_speed, 0.01..=fastest);
    }
    if material.phase == Matter::Powder {
        slider(ui, "editor-repose", &mut material.repose, 5.0..=90.0);
    }
    if material.phase == Matter::Gas {
        switch(ui, "editor-sinks", &mut material.sinks);
    }
    if let Some(growth) = &mut material.growth {
        slider(ui, "editor-growth", &mut growth.chance, 0.0..=1.0);
        slider(ui, "editor-height", &mut growth.height, 0..=u8::MAX);
        slider(ui, "editor-leaves", &mut growth.leaves, 0.0..=1.0);
    }
}

fn heat(ui: &mut Ui, material: &mut Material) {
    let before = material.temperature.unwrap_or_default().celsius();
    let mut degrees = before;
    slider_within(ui, "editor-temperature", &mut degrees, -273.0..=2000.0, Heat::LIMITS);
    if degrees != before {
        material.temperature = Some(Heat::from_celsius(degrees));
    }
    let keeps = &mut material.keeps_temperature;
    switch(ui, "editor-keeps", keeps);
    slider(ui, "editor-conductivity", &mut material.conductivity, 0.0..=1.0);
    if !material.keeps_temperature {
        let capacity = &mut material.heat_capacity;
        slider_within(ui, "editor-capacity", capacity, 1.0..=100.0, limits::HEAT_CAPACITY);
    }
}
