//! The inputs that all cells share in one tick: materials, dice, gravity and scan order.

use std::sync::Mutex;

use super::{Disturbances, GrowthPermits, Materials, SandRules, Scan};
use crate::algorithms::{SimdLevel, lock};
use crate::tick::{Clock, Dice};

/// A reaction that is due, but has no empty cell for what it releases. They sort lowest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CrowdedReaction {
    pub y: i32,
    pub x: i32,
    /// The index of the cell's material, and that of the reaction in the material's list.
    pub material: usize,
    pub reaction: usize,
}

/// The inputs that are the same for every cell in one tick.
pub(super) struct TickContext<'a> {
    pub materials: &'a Materials,
    pub dice: Dice,
    /// The speed gained each tick, in 1/256 of a cell a tick.
    pub gravity: i16,
    /// The instructions for `fast_paths`, which settle or drop many cells at once. Without any,
    /// every turn is taken singly, which gives the tests a plain result to compare with.
    pub simd_level: SimdLevel,
    /// For each material, the chance that a cell of it sinks through [`Materials::first_liquid`] in
    /// a tick.
    pub sinking_chances: [f32; 256],
    pub has_flow: bool,
    pub has_loose_solids: bool,
    /// Where blasts and newly set solids are recorded, for the fluid and the bodies.
    pub disturbances: Option<&'a Disturbances>,
    pub growth_permits: Option<&'a GrowthPermits>,
    /// It has a lock, because several threads add to it as they scan their strips.
    crowded_reactions: Mutex<Vec<CrowdedReaction>>,
    scan: Scan,
    tick: u64,
}

impl<'a> TickContext<'a> {
    pub(super) fn new(
        materials: &'a Materials,
        rules: SandRules,
        clock: Clock,
        simd_level: SimdLevel,
        sinking_chances: [f32; 256],
    ) -> Self {
        Self {
            simd_level,
            sinking_chances,
            has_flow: false,
            has_loose_solids: false,
            disturbances: None,
            growth_permits: None,
            crowded_reactions: Mutex::default(),
            materials,
            dice: clock.dice(),
            gravity: rules.fixed_gravity(),
            scan: rules.scan,
            tick: clock.tick,
        }
    }

    pub(super) fn note_crowded_reaction(&self, reaction: CrowdedReaction) {
        lock(&self.crowded_reactions).push(reaction);
    }

    /// The crowded reactions, in an order that does not depend on which thread came first.
    pub(super) fn take_crowded_reactions(&self) -> Vec<CrowdedReaction> {
        let mut list = lock(&self.crowded_reactions);
        list.sort_unstable();
        std::mem::take(&mut list)
    }

    pub(super) fn runs_rightwards(&self, row: i32) -> bool {
        self.scan.runs_rightwards(row, self.tick, self.dice)
    }
}
