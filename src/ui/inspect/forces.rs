//! Which of the forces on a fish are shown, and in which colours.

use bevy_egui::egui::Color32;

use super::inspector::InspectedFish;
use crate::flock::{FlockRules, Model, Rule, RuleForce};
use crate::text::Language;
use crate::ui::shell::theme;

/// The colours that are handed out in turn to rules that have none in the theme.
const SPARE_COLOURS: [Color32; 4] = [
    Color32::from_rgb(170, 250, 240),
    Color32::from_rgb(200, 245, 90),
    Color32::from_rgb(255, 200, 215),
    Color32::from_rgb(175, 180, 255),
];

/// The three rules that look at neighbours, by name.
pub(super) fn neighbour_rules(rules: &FlockRules) -> [(&'static str, Rule); 3] {
    [("Separation", rules.separation), ("Alignment", rules.alignment), ("Cohesion", rules.cohesion)]
}

/// The forces to list, with their colours. A rule that a user's code adds is always listed, a
/// neighbour rule while it has a weight, and any other rule while its force is not zero.
pub(crate) fn shown_forces(fish: &InspectedFish) -> Vec<(&RuleForce, Color32)> {
    let neighbour_rules = neighbour_rules(&fish.rules);
    let is_shown =
        |force: &RuleForce| match neighbour_rules.iter().find(|(name, _)| *name == force.name) {
            _ if !force.is_built_in => true,
            Some((_, rule)) => rule.weight != 0.0,
            None => force.force != bevy::math::Vec2::ZERO,
        };
    // Colours are assigned before filtering, so that a rule keeps its colour as others come and go.
    let mut spare = SPARE_COLOURS.into_iter().cycle();
    let coloured = fish.forces.iter().filter_map(|force| {
        Some((force, theme::rule_colour(&force.name).or_else(|| spare.next())?))
    });
    coloured.filter(|(force, _)| is_shown(force)).collect()
}

/// The ids of the names of the three rules that look at neighbours. In Couzin's model they are zones.
pub(crate) fn names_of_rules(model: Model) -> [&'static str; 3] {
    match model {
        Model::Couzin => {
            ["rule-zone-of-repulsion", "rule-zone-of-orientation", "rule-zone-of-attraction"]
        }
        Model::Boids | Model::Vicsek => ["rule-separation", "rule-alignment", "rule-cohesion"],
    }
}

/// A rule's name in the player's language. A user's rule keeps the name of its Bevy system.
pub(super) fn name_of(rule: &RuleForce, model: Model, language: Language) -> String {
    let [separation, alignment, cohesion] = names_of_rules(model);
    language.say(match rule.name.as_str() {
        "Separation" => separation,
        "Alignment" => alignment,
        "Cohesion" => cohesion,
        "Preference" => "rule-preference",
        "Cursor" => "rule-cursor",
        "Avoidance" => "rule-avoidance",
        "Fear" => "rule-fear",
        "Chase" => "rule-chase",
        "Food" => "rule-food",
        "Air" => "rule-air",
        "Heat" => "rule-heat",
        "Current" => "rule-current",
        "Anode" => "rule-anode",
        own => return own.into(),
    })
}
