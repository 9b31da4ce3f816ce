//! Cohesion: steer towards the centre of nearby fish.

use bevy::prelude::*;

use super::{Fish, Steering};
use crate::flock::{FlockRules, Rule};

pub(super) fn cohere(rules: Res<FlockRules>, mut steering: Steering) {
    let rule = rules.cohesion;
    steering.add(move |fish| term(rule, fish));
}

#[inline(always)]
pub(super) fn term(rule: Rule, fish: Fish) -> Vec2 {
    rule.weight * fish.neighbours.to_centre
}
