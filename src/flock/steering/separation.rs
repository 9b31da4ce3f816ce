//! Separation: steer away from fish that are too close. The sum is in `flock/models/boids.rs`,
//! because one pass over the neighbours serves all three rules.
//!
//! For boids, the force is `weight · unit(Σ (xᵢ − xⱼ) / r²)` over the fish j whose distance r is
//! within the radius.

use bevy::prelude::*;

use super::{Fish, Steering};
use crate::flock::Rule;

pub(super) fn separate(mut steering: Steering) {
    steering.begin_with(|rules| rules.separation, term);
}

#[inline(always)]
fn term(rule: Rule, fish: Fish) -> Vec2 {
    rule.weight * fish.neighbours.away
}
