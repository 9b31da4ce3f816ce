//! The inputs that all cells share in one tick: materials, dice, gravity and scan order.

use super::{Disturbances, Materials, SandRules, Scan};
use crate::tick::{Clock, Dice};

/// The inputs that are the same for every cell in one tick.
pub(super) struct TickContext<'a> {
    pub materials: &'a Materials,
    pub dice: Dice,
    /// The speed gained each tick, in 1/256 of a cell a tick.
    pub gravity: i16,
    /// Whether the scan may use `fast_paths`, which settle or drop many cells at once.
    pub uses_fast_paths: bool,
    /// For each material, the chance that a cell of it sinks through [`Materials::first_liquid`] in
    /// a tick.
    pub sinking_chances: [f32; 256],
    pub has_flow: bool,
    pub has_loose_solids: bool,
    /// Where blasts and newly set solids are recorded, for the fluid and the bodies.
    pub disturbances: Option<&'a Disturbances>,
    scan: Scan,
    tick: u64,
}

impl<'a> TickContext<'a> {
    pub(super) fn new(
        materials: &'a Materials,
        rules: SandRules,
        clock: Clock,
        uses_fast_paths: bool,
        sinking_chances: [f32; 256],
    ) -> Self {
        Self {
            uses_fast_paths,
            sinking_chances,
            has_flow: false,
            has_loose_solids: false,
            disturbances: None,
            materials,
            dice: clock.dice(),
            gravity: rules.fixed_gravity(),
            scan: rules.scan,
            tick: clock.tick,
        }
    }

    pub(super) fn runs_rightwards(&self, row: i32) -> bool {
        self.scan.runs_rightwards(row, self.tick, self.dice)
    }
}
