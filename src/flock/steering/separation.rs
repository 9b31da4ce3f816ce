//! Separation: steer away from fish that are too close.

use bevy::prelude::*;

use super::{Fish, Steering};
use crate::flock::{FlockRules, Rule};

pub(super) fn separate(rules: Res<FlockRules>, mut steering: Steering) {
    let rule = rules.separation;
    steering.begin_with(move |fish| term(rule, fish));
}

#[inline(always)]
pub(super) fn term(rule: Rule, fish: Fish) -> Vec2 {
    rule.weight * fish.neighbours.away
}
