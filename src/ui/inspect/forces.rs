//! Which of the forces on a fish are shown, and in which colours.

use bevy_egui::egui::Color32;

use super::inspector::InspectedFish;
use crate::flock::{FlockRules, Rule, RuleForce};
use crate::text::Language;
use crate::ui::shell::theme;

/// For rules that have no colour of their own, in turn.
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

/// A user's rule is always shown, a neighbour rule while it is on, and any other while it acts.
pub(crate) fn shown_forces(fish: &InspectedFish) -> Vec<(&RuleForce, Color32)> {
    let neighbour_rules = neighbour_rules(&fish.rules);
    let is_shown =
        |force: &RuleForce| match neighbour_rules.iter().find(|(name, _)| *name == force.name) {
            _ if !force.is_built_in => true,
            Some((_, rule)) => rule.weight != 0.0,
            None => force.force != bevy::math::Vec2::ZERO,
        };
    // Colours are given out first, so that a rule keeps its own while others come and go.
    let mut spare = SPARE_COLOURS.into_iter().cycle();
    let coloured = fish.forces.iter().filter_map(|force| {
        Some((force, theme::rule_colour(&force.name).or_else(|| spare.next())?))
    });
    coloured.filter(|(force, _)| is_shown(force)).collect()
}

/// A user's rule keeps the name of its system.
pub(super) fn name_of(rule: &RuleForce, language: Language) -> String {
    language.say(match rule.name.as_str() {
        "Separation" => "rule-separation",
        "Alignment" => "rule-alignment",
        "Cohesion" => "rule-cohesion",
        "Preference" => "rule-preference",
        "Cursor" => "rule-cursor",
        "Avoidance" => "rule-avoidance",
        "Fear" => "rule-fear",
        "Chase" => "rule-chase",
        "Food" => "rule-food",
        "Heat" => "rule-heat",
        "Current" => "rule-current",
        own => return own.into(),
    })
}
