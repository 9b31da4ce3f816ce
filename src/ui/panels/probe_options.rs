//! The options of the Probe tool: what it measures, and of which material or species.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, Ui};

use crate::edit::LoadedScene;
use crate::scene::Settings;
use crate::scene::devices::probe::Measure;
use crate::ui::shell::{Localise, Named, theme};
use crate::ui::tools::{ProbeChoice, SiteKind};

/// Each kind of site, with the start of its texts' ids and what it can measure.
const SITES: [(SiteKind, &str, &[Measure]); 3] = [
    (SiteKind::Region, "probe-region", &Measure::OF_REGION),
    (SiteKind::Line, "probe-line", &Measure::OF_LINE),
    (SiteKind::Body, "probe-body", &Measure::OF_BODY),
];

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    settings: Res<Settings>,
    mut choice: ResMut<ProbeChoice>,
) {
    for (site, id, measures) in SITES {
        ui.label(theme::hint(ui.say(id)));
        ui.horizontal_wrapped(|ui| {
            for &measure in measures.iter().filter(|measure| measure.is_defined(&settings)) {
                let is_chosen = (choice.site, choice.measure) == (site, measure);
                let label = ui.say(format!("{id}-{}", measure.name()));
                if ui.selectable_label(is_chosen, label).clicked() {
                    *choice = ProbeChoice { site, measure, ..*choice };
                }
            }
        });
    }
    ui.add_space(4.0);
    if choice.measure.takes_material() {
        let materials = scene.0.materials.iter().skip(1).map(|(id, it)| (id, it.name.as_str()));
        choose_one(ui, &mut choice.material, "probe-all-materials", materials.collect());
    } else if choice.measure.takes_species() {
        let species = scene.0.species_table.iter().map(|(id, it)| (id, it.name.as_str()));
        choose_one(ui, &mut choice.species, "probe-all-species", species.collect());
    }
}

/// A list for choosing one entry of a table, or all of them.
fn choose_one<Id: Copy + PartialEq>(
    ui: &mut Ui,
    chosen: &mut Option<Id>,
    all: &'static str,
    entries: Vec<(Id, &str)>,
) {
    let name = entries.iter().find(|(id, _)| Some(*id) == *chosen).map(|(_, name)| name);
    let shown = name.map_or_else(|| ui.say(all), |name| ui.translate(name));
    ComboBox::from_id_salt(all)
        .width(160.0)
        .height(360.0)
        .selected_text(shown)
        .show_ui(ui, |ui| {
            ui.selectable_value(chosen, None, ui.say(all));
            for (id, name) in entries {
                ui.selectable_value(chosen, Some(id), ui.translate(name));
            }
        })
        .response
        .named("probe-what");
}
