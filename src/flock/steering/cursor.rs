//! The cursor: steer towards a point, or away from it.

use bevy::prelude::*;

use super::{Fish, Steering};
use crate::flock::{FlockRules, Region, Rule};

/// A point that attracts or repels the fish near it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lure {
    /// The position, in flock units.
    pub at: Vec2,
    pub repels: bool,
}

/// The lure that the player is holding.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct HeldLure(pub Option<Lure>);

impl HeldLure {
    /// The lure that acts in this tick: the player's, or else the scene's. It acts only if it is
    /// strictly inside the region.
    fn lure(self, rules: &FlockRules, region: &Region) -> Option<Lure> {
        let resting = rules.cursor_at.map(|at| Lure { at, repels: false });
        self.0
            .or(resting)
            .filter(|lure| lure.at.cmpgt(Vec2::ZERO).all() && lure.at.cmplt(region.size).all())
    }
}

pub(super) fn follow(
    rules: Res<FlockRules>,
    region: Res<Region>,
    pointer: Res<HeldLure>,
    mut steering: Steering,
) {
    if let Some(lure) = pointer.lure(&rules, &region) {
        steering.add(|rules| rules.cursor, move |rule, fish| term(rule, lure, fish));
    }
}

#[inline(always)]
fn term(rule: Rule, lure: Lure, fish: Fish) -> Vec2 {
    let towards = lure.at - fish.position.0;
    let distance = towards.length();
    let weight = if lure.repels { -rule.weight } else { rule.weight };
    towards * if distance > 0.0 && distance <= rule.radius { weight / distance } else { 0.0 }
}
