//! The form for a material. Its rows are declared with their keys, in `scene/keys/material.rs`.

use bevy_egui::egui::{CollapsingHeader, Ui};

use super::widgets::{explain, name};
use super::{reaction, rows, wishes};
use crate::sand::{Material, Materials, Matter};
use crate::scene::keys::FormGroup;
use crate::scene::{EntryError, Part};
use crate::ui::shell::Localise;

pub(super) fn form(
    ui: &mut Ui,
    material: &mut Material,
    all: &Materials,
    error: Option<&EntryError>,
) {
    name(ui, "editor-material-name", &mut material.name);
    explain(ui, error, Part::Name);
    wishes::ticks(ui, material, all);
    rows::group(ui, FormGroup::Main, material, all);
    ui.separator();
    let old_phase = material.phase;
    rows::group(ui, FormGroup::Phase, material, all);
    if material.phase != old_phase {
        fit_to_new_phase(material, old_phase);
    }
    explain(ui, error, Part::Phase);
    rows::group(ui, FormGroup::Motion, material, all);
    ui.separator();
    CollapsingHeader::new(ui.say("editor-heat"))
        .show_unindented(ui, |ui| rows::group(ui, FormGroup::Heat, material, all));
    ui.separator();
    reaction::list(ui, &mut material.reactions, all, error);
}

/// Resets the values that made sense only in the old phase, such as the density of a gas.
fn fit_to_new_phase(material: &mut Material, old_phase: Matter) {
    let plain = Material::default();
    material.repose = plain.repose;
    material.sinks = plain.sinks;
    material.flow = material.flow.min(plain.flow);
    if material.phase == Matter::Gas {
        material.density = Material::GAS_DENSITY;
    } else if old_phase == Matter::Gas {
        material.density = plain.density;
    }
}
