//! Works out a fish's new velocity from its force, with noise and the limits of turn and speed.

use bevy::prelude::*;

use super::{FishId, FlockRules};
use crate::algorithms::rotation;
use crate::tick::{Dice, Purpose};

/// Below this speed a fish has no heading.
const STILL: f32 = 1e-15;

/// One species' limits of turn and speed, and its noise.
#[derive(Clone, Copy, Default)]
pub(super) struct Handling {
    dt: f32,
    min_speed: f32,
    max_speed: f32,
    /// The furthest turn of one tick, as a cosine and a sine, if there is a limit.
    furthest_turn: Option<Vec2>,
    noise: f32,
    has_fixed_speed: bool,
}

impl Handling {
    pub(super) fn new(rules: &FlockRules) -> Self {
        Self {
            dt: rules.dt,
            min_speed: rules.min_speed.min(rules.max_speed),
            max_speed: rules.max_speed,
            furthest_turn: Some(rules.max_turn * rules.dt)
                .filter(|&degrees| degrees < 180.0)
                .map(rotation),
            noise: rules.noise,
            has_fixed_speed: rules.model.has_fixed_speed(),
        }
    }

    /// Whether [`Self::turn`] gives the new velocity.
    pub(super) fn has_fixed_speed(self) -> bool {
        self.has_fixed_speed
    }

    /// The new velocity in a model of fixed speed, where the force is the direction that the fish
    /// wants. Noise turns that, and the fish then turns towards it as far as it can.
    #[inline(always)]
    pub(super) fn turn(self, velocity: Vec2, force: Vec2, id: FishId, dice: Dice) -> Vec2 {
        let heading = heading_of(velocity);
        let wanted = heading_of(force);
        let wanted = if wanted == Vec2::ZERO { heading } else { wanted };
        let wanted = rotation(self.swerve(id, dice)).rotate(wanted);
        self.furthest_turn.map_or(wanted, |most| limit_turn(heading, wanted, most)) * self.max_speed
    }

    /// In a model of fixed speed, a fish at rest turns from the heading that the others saw.
    #[inline(always)]
    pub(super) fn give_heading(velocity: &mut Vec2, id: FishId, seed: u64) {
        if velocity.length_squared() <= STILL * STILL {
            *velocity = heading_at_rest(id, seed);
        }
    }

    /// This tick's noise, in degrees.
    #[inline(always)]
    fn swerve(self, id: FishId, dice: Dice) -> f32 {
        (2.0 * dice.fraction(Purpose::Noise, id.0.into()) - 1.0) * self.noise
    }

    /// Whether every option is off, so that [`Self::accelerate`] can stand in for
    /// [`Self::accelerate_with_options`].
    pub(super) fn is_classic(self) -> bool {
        self.furthest_turn.is_none() && self.noise == 0.0 && self.min_speed == 0.0
    }

    /// The new velocity under the classic rules, whose only limit is the top speed.
    #[inline(always)]
    pub(super) fn accelerate(self, velocity: Vec2, force: Vec2) -> Vec2 {
        self.limit_speed(velocity + force * self.dt)
    }

    /// The new velocity with every option. It selects rather than branches, so that loops
    /// vectorise.
    #[inline(always)]
    pub(super) fn accelerate_with_options(
        self,
        velocity: Vec2,
        force: Vec2,
        id: FishId,
        dice: Dice,
    ) -> Vec2 {
        let wanted = self.keep_heading(velocity, velocity + force * self.dt);
        let wanted = self.furthest_turn.map_or(wanted, |most| limit_turn(velocity, wanted, most));
        let swerve = self.swerve(id, dice);
        self.limit_speed(if self.noise > 0.0 { rotation(swerve).rotate(wanted) } else { wanted })
    }

    /// If there is a least speed, a fish that the force would stop keeps its heading at that speed.
    #[inline(always)]
    fn keep_heading(self, velocity: Vec2, wanted: Vec2) -> Vec2 {
        let speed = velocity.length();
        let stops = (wanted.length() <= STILL) & (speed > STILL) & (self.min_speed > 0.0);
        if stops { velocity * (self.min_speed / speed) } else { wanted }
    }

    /// A fish at rest has no heading to keep, so the dice give it one if it must move.
    #[inline(always)]
    pub(super) fn start_if_still(self, velocity: &mut Vec2, id: FishId, dice: Dice) {
        if self.min_speed > STILL && velocity.length_squared() <= STILL * STILL {
            *velocity = dice.direction(Purpose::Restart, id.0.into()) * self.min_speed;
        }
    }

    #[inline(always)]
    fn limit_speed(self, velocity: Vec2) -> Vec2 {
        let speed = velocity.length();
        let is_too_fast = speed > self.max_speed;
        let is_too_slow = (speed < self.min_speed) & (speed > STILL);
        let limit = if is_too_fast { self.max_speed } else { self.min_speed };
        velocity * if is_too_fast | is_too_slow { limit / speed } else { 1.0 }
    }
}

/// A velocity at length 1, or zero for a fish at rest.
#[inline(always)]
pub(super) fn heading_of(velocity: Vec2) -> Vec2 {
    let squared = velocity.length_squared();
    velocity * if squared > STILL * STILL { 1.0 / squared.sqrt() } else { 0.0 }
}

/// A random heading. It does not depend on the tick, since fish sense before the clock advances.
pub(super) fn heading_at_rest(id: FishId, seed: u64) -> Vec2 {
    rotation(360.0 * Dice::new(seed, 0).fraction(Purpose::Restart, id.0.into()) - 180.0)
}

/// `wanted` at its own length, but no further round from `velocity` than `most`.
#[inline(always)]
fn limit_turn(velocity: Vec2, wanted: Vec2, most: Vec2) -> Vec2 {
    let side = if velocity.perp_dot(wanted) < 0.0 { -1.0 } else { 1.0 };
    let furthest = most.with_y(most.y * side).rotate(velocity);
    let speed = velocity.length();
    let is_past_furthest = furthest.perp_dot(wanted) * side > 0.0;
    // A turn of 180° has a cross product of zero, so the test above can miss it.
    let turns_back = (velocity.dot(wanted) < 0.0) & (most.x > 0.0);
    let is_beyond = is_past_furthest | turns_back;
    if is_beyond & (speed > STILL) { furthest * (wanted.length() / speed) } else { wanted }
}
