//! The inputs that all cells share in one tick: materials, dice, gravity and scan order.

use super::{Disturbances, Materials, SandRules, Scan};
use crate::tick::{Clock, Dice};

/// What is the same for every cell in one tick.
pub(super) struct TickContext<'a> {
    pub materials: &'a Materials,
    pub dice: Dice,
    /// The speed gained each tick, in 1/256 of a cell a tick.
    pub gravity: i16,
    /// Whether the scan may settle or drop many cells at once.
    pub takes_shortcuts: bool,
    /// The chance that each material sinks through the first liquid in a tick.
    pub sinking_paces: [f32; 256],
    pub has_flow: bool,
    pub has_loose_solids: bool,
    /// Where to note disturbances, if anything minds them.
    pub disturbances: Option<&'a Disturbances>,
    scan: Scan,
    tick: u64,
}

impl<'a> TickContext<'a> {
    pub(super) fn new(
        materials: &'a Materials,
        rules: SandRules,
        clock: Clock,
        takes_shortcuts: bool,
        sinking_paces: [f32; 256],
    ) -> Self {
        Self {
            takes_shortcuts,
            sinking_paces,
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
