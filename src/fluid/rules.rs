//! The fluid's settings, and what every part of its step needs to know about a tick.

use bevy::prelude::*;

use crate::sand::{MaterialId, Materials, SandRules};
use crate::tick::{Clock, Dice};

/// The fastest that liquid or air moves along an axis, in cells a tick.
pub(crate) const MAX_SPEED: f32 = 12.0;
/// A bound on any pressure, far above that at the bottom of the deepest world. A solve that exceeds
/// it is discarded, and a save that does is refused.
pub(super) const MAX_PRESSURE: f32 = 1e9;
/// The range of gravity that the fluid works in. With less a liquid would never level, and with
/// more its ripples would be too fast for one step a tick.
pub(crate) const GRAVITY_LIMITS: std::ops::RangeInclusive<f32> = 0.01..=1.0;
/// The density of water, which all others are measured against.
pub(crate) const WATER: f32 = 1000.0;

/// The acceleration of gravity for the fluid and for bodies, in cells a tick per tick.
pub(crate) fn gravity_of(sand: SandRules) -> f32 {
    sand.gravity.clamp(*GRAVITY_LIMITS.start(), *GRAVITY_LIMITS.end())
}

/// The `[fluid]` table of a scene.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct FluidRules {
    pub enabled: bool,
    /// How hard fish turn to face a current.
    pub rheotaxis: f32,
    /// How strongly swimming fish drag the water along.
    pub wakes: f32,
}

impl Default for FluidRules {
    fn default() -> Self {
        Self { enabled: false, rheotaxis: 1.0, wakes: 1.0 }
    }
}

/// A run condition: whether the scene has currents.
pub(crate) fn is_on(rules: Res<FluidRules>) -> bool {
    rules.enabled
}

/// The inputs that are the same for every area in one tick.
pub(super) struct Conditions<'a> {
    pub materials: &'a Materials,
    /// The acceleration of gravity, in cells a tick per tick.
    pub gravity: f32,
    pub clock: Clock,
    pub dice: Dice,
    /// The first liquid of the table, as a rule water. The grid's masks tell its cells from other
    /// liquids', so they need not be read one by one.
    pub first_liquid: MaterialId,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(materials: &'a Materials, sand: SandRules, clock: Clock) -> Self {
        Self {
            materials,
            gravity: gravity_of(sand),
            clock,
            dice: clock.dice(),
            first_liquid: materials.first_liquid(),
        }
    }

    /// The speed √(g · h) of a wave in liquid that is one cell deep. Every speed that gravity
    /// causes scales with it, so constants that are given for a gravity of 1 are multiplied by
    /// this.
    pub(super) fn ripple_speed(&self) -> f32 {
        self.gravity.sqrt()
    }
}
