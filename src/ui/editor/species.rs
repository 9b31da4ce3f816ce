//! The form for a species. Its rows are declared with their keys, in `scene/keys/species.rs`.

use bevy_egui::egui::{RichText, Ui};

use super::rows;
use super::widgets::{explain, name};
use crate::flock::{Rule, Species};
use crate::sand::Materials;
use crate::scene::keys::{FormGroup, Key, Keyed};
use crate::scene::{EntryError, Part, Setting, Settings};
use crate::ui::inspect::names_of_rules;
use crate::ui::shell::Localise;

pub(super) fn form(
    ui: &mut Ui,
    species: &mut Species,
    materials: &Materials,
    settings: &Settings,
    error: Option<&EntryError>,
) {
    name(ui, "editor-species-name", &mut species.name);
    explain(ui, error, Part::Name);
    // The direction appears once there is a preference. It comes last, or it would push that
    // slider away from under the pointer.
    for group in [FormGroup::Main, FormGroup::Preference, FormGroup::Direction] {
        rows::group(ui, group, species, materials);
    }
    if settings.life.has_generations() {
        rows::group(ui, FormGroup::Life, species, materials);
    }
    let Species { separation, alignment, cohesion, fear, hunts, .. } = species;
    let fear = (!*hunts).then_some(("rule-fear", "flock.fear", fear));
    let [name_of_separation, name_of_alignment, name_of_cohesion] =
        names_of_rules(settings.flock.model);
    let rules = [
        (name_of_separation, "flock.separation", separation),
        (name_of_alignment, "flock.alignment", alignment),
        (name_of_cohesion, "flock.cohesion", cohesion),
    ];
    for (heading, table, rule) in rules.into_iter().chain(fear) {
        // Each multiplies a setting of the flock, and is shown only if the model uses that setting.
        let is_used = |key: &&Key<Rule>| {
            let setting = Setting::named(&format!("{table}.{}", key.name));
            setting.is_ok_and(|setting| setting.unused_because(settings).is_none())
        };
        let keys: Vec<_> = Rule::KEYS.iter().filter(is_used).collect();
        if !keys.is_empty() {
            ui.separator();
            ui.label(RichText::new(ui.say(heading)).strong());
        }
        for key in keys {
            rows::one(ui, key, rule, materials);
        }
    }
}
