//! Where a body is and how it moves, as a rigid object in the plane that knows nothing of cells.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::algorithms::rotation;
use crate::tick::SavedVec2;

/// The greatest speed of any point of a body, in cells a tick.
pub(crate) const MAX_SPEED: f32 = 6.0;

/// The exact position and angle of a body, which its whole cells can only approximate.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pose {
    /// The position of the centre of mass, in cells.
    #[serde(with = "SavedVec2")]
    pub position: Vec2,
    /// The angle in radians, anticlockwise, from -π to π.
    pub angle: f32,
}

impl Pose {
    pub(super) fn rotation(self) -> Vec2 {
        rotation(self.angle.to_degrees())
    }
}

/// Brings an angle that is less than a full turn out of range back to between -π and π.
pub(super) fn wrapped(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    if angle.abs() <= PI { angle } else { angle - TAU.copysign(angle) }
}

/// A body's velocity in cells a tick, and its spin in radians a tick, anticlockwise.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Motion {
    #[serde(with = "SavedVec2")]
    pub velocity: Vec2,
    pub spin: f32,
}

impl Motion {
    /// The velocity of the point at an offset from the centre of mass.
    pub(super) fn at(self, arm: Vec2) -> Vec2 {
        self.velocity + arm.perp() * self.spin
    }

    /// An upper bound on the speed of any point within `radius` of the centre of mass.
    pub(super) fn top_speed(self, radius: f32) -> f32 {
        self.velocity.length() + self.spin.abs() * radius
    }

    /// This motion, slowed so that no point within `radius` is faster than `top_speed`. It gives up
    /// most of its spin first, or a ball that rolls could go only half as fast as one that slides.
    pub(super) fn limited(self, top_speed: f32, radius: f32) -> Self {
        if self.top_speed(radius) <= top_speed {
            return self;
        }
        let most_spin = (top_speed - self.velocity.length()).max(top_speed / 10.0) / radius;
        let spin = self.spin.clamp(-most_spin, most_spin);
        Self {
            velocity: self.velocity.clamp_length_max((top_speed - spin.abs() * radius).max(0.0)),
            spin,
        }
    }
}
