//! Where a body is and how it moves, as a rigid object in the plane that knows nothing of cells.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::algorithms::rotation;
use crate::tick::SavedVec2;

/// The fastest that any point of a body moves, in cells a tick.
pub(super) const MAX_SPEED: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pose {
    /// Of the centre of mass.
    #[serde(with = "SavedVec2")]
    pub position: Vec2,
    /// Anticlockwise, from -π to π.
    pub angle: f32,
}

impl Pose {
    pub(super) fn rotation(self) -> Vec2 {
        rotation(self.angle.to_degrees())
    }
}

/// The same angle, from -π to π.
pub(super) fn wrapped(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    if angle.abs() <= PI { angle } else { angle - TAU.copysign(angle) }
}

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

    /// No point within a radius of the centre of mass is faster.
    pub(super) fn top_speed(self, radius: f32) -> f32 {
        self.velocity.length() + self.spin.abs() * radius
    }

    pub(super) fn limited(self, top_speed: f32, radius: f32) -> Self {
        let share = (top_speed / self.top_speed(radius)).min(1.0);
        Self { velocity: self.velocity * share, spin: self.spin * share }
    }
}
