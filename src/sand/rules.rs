//! The sand's settings: gravity, and the order in which a row is scanned.

use bevy::prelude::*;

use super::cell::SPEED_ONE;
use crate::tick::{Dice, Purpose};

/// The `[sand]` table of a scene.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct SandRules {
    pub scan: Scan,
    /// The speed that a falling cell gains in each tick, in cells a tick.
    pub gravity: f32,
}

impl Default for SandRules {
    fn default() -> Self {
        Self { scan: Scan::Alternating, gravity: 0.5 }
    }
}

impl SandRules {
    /// Gravity in the fixed-point unit of a cell's speed.
    pub(super) fn fixed_gravity(self) -> i16 {
        (self.gravity * f32::from(SPEED_ONE)).round() as i16
    }
}

/// The order in which the cells of a row move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scan {
    Alternating,
    Random,
    LeftToRight,
}

impl Scan {
    pub(super) fn runs_rightwards(self, row: i32, tick: u64, dice: Dice) -> bool {
        match self {
            Self::Alternating => tick.wrapping_add(row as u64).is_multiple_of(2),
            Self::Random => dice.roll(Purpose::ROW_DIRECTION, row as u64).is_multiple_of(2),
            Self::LeftToRight => true,
        }
    }
}
