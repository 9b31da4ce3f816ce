//! The fluid's settings, and what every part of its step needs to know about a tick.

use bevy::prelude::*;

use super::currents::NODE;
use crate::sand::{MaterialId, Materials, Pockets, STANDARD_ATMOSPHERE, SandRules};
use crate::tick::{Clock, Dice};

/// The fastest that liquid or air moves along an axis, in cells a tick.
pub(crate) const MAX_SPEED: f32 = 12.0;
/// A bound on any pressure, far above that at the bottom of the deepest world. A solve that exceeds
/// it is discarded, and a save that does is refused.
pub(super) const MAX_PRESSURE: f32 = 1e9;
/// The range of gravity that the fluid works in. With less a liquid would never level, and with
/// more its ripples would be too fast for one step a tick.
pub(crate) const GRAVITY_LIMITS: std::ops::RangeInclusive<f32> = 0.01..=1.0;
/// A wind that is slower than this leaves water smooth, in cells a tick at a gravity of 1.
pub(super) const RUFFLING_WIND: f32 = 3.0;
/// The height above a liquid at which it feels the wind, in cells.
pub(super) const WIND_HEIGHT: f32 = 8.0;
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
    /// The pressure of the open air, as the height in cells of the water that it holds up.
    pub atmosphere: f32,
    /// Whether liquid passes the world's left and right edges.
    pub open_edges: bool,
    /// The height of the water beyond the left edge and beyond the right one, in cells.
    pub levels: [u32; 2],
}

impl FluidRules {
    /// The column of each open edge of a world, with the height of the water beyond it.
    pub(super) fn open_edges(self, world_size: IVec2) -> impl Iterator<Item = (i32, i32)> {
        let edges = [0, world_size.x - 1].into_iter().zip(self.levels.map(|level| level as i32));
        edges.filter(move |_| self.open_edges)
    }
}

impl Default for FluidRules {
    fn default() -> Self {
        Self {
            enabled: false,
            rheotaxis: 1.0,
            wakes: 1.0,
            atmosphere: STANDARD_ATMOSPHERE,
            open_edges: false,
            levels: [0; 2],
        }
    }
}

/// A run condition: whether the scene has currents.
pub(crate) fn is_on(rules: Res<FluidRules>) -> bool {
    rules.enabled
}

/// The inputs that are the same for every area in one tick.
pub(super) struct Conditions<'a> {
    pub materials: &'a Materials,
    pub pockets: &'a Pockets,
    pub rules: FluidRules,
    /// The acceleration of gravity, in cells a tick per tick.
    pub gravity: f32,
    pub clock: Clock,
    pub dice: Dice,
    /// The first liquid of the table, as a rule water. The grid's masks tell its cells from other
    /// liquids', so they need not be read one by one.
    pub first_liquid: MaterialId,
}

impl<'a> Conditions<'a> {
    pub(super) fn new(
        materials: &'a Materials,
        pockets: &'a Pockets,
        rules: FluidRules,
        sand: SandRules,
        clock: Clock,
    ) -> Self {
        Self {
            materials,
            pockets,
            rules,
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

    pub(super) fn atmosphere(&self) -> f32 {
        self.rules.atmosphere
    }

    /// The solver's pressure under a height of water, in cells.
    pub(super) fn pressure_of(&self, height: f32) -> f32 {
        height * self.gravity / NODE as f32
    }
}
