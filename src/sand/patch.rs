//! What a rule sees: one cell and its surroundings, in relative coordinates.

use bevy::math::IVec2;

use super::material::Material;
use super::slab::Slab;
use super::{Cell, Materials, SandRules, Scan};
use crate::sim::{Clock, Dice, Purpose};

/// What is the same for every cell in one tick.
pub(super) struct Laws<'a> {
    pub materials: &'a Materials,
    pub dice: Dice,
    /// In 1/256 of a cell a tick, each tick.
    pub gravity: u16,
    scan: Scan,
    tick: u64,
}

impl<'a> Laws<'a> {
    pub(super) fn new(materials: &'a Materials, rules: SandRules, clock: Clock) -> Self {
        Self {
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

/// The cell whose turn it is.
pub(super) struct Patch<'a, 'grid> {
    slab: &'a mut Slab<'grid>,
    pub laws: &'a Laws<'a>,
    at: IVec2,
    /// The cell as it stands in the grid.
    pub cell: Cell,
}

impl<'a, 'grid> Patch<'a, 'grid> {
    #[inline(always)]
    pub(super) fn new(slab: &'a mut Slab<'grid>, laws: &'a Laws<'a>, at: IVec2) -> Self {
        Self { cell: slab.get(at), slab, laws, at }
    }

    #[inline(always)]
    pub(super) fn material(&self) -> &'a Material {
        &self.laws.materials[self.cell.material]
    }

    #[inline(always)]
    pub(super) fn get(&self, offset: IVec2) -> Cell {
        self.slab.get(self.at + offset)
    }

    /// How many empty cells lie straight below this one, up to `most`.
    #[inline(always)]
    pub(super) fn clear_below(&self, most: i32) -> i32 {
        self.slab.clear_below(self.at, most)
    }

    /// Whether a place lies across a cut, in a strip that has yet to move in this tick.
    ///
    /// Only a turn's first step may go there. Later steps would slide into the gap under cells
    /// that are about to fall, and a flat sheet would land with a seam.
    #[inline(always)]
    pub(super) fn lags_behind(&self, offset: IVec2) -> bool {
        !self.slab.up_to_date.contains(&(self.at.x + offset.x))
    }

    /// A fair coin that belongs to one place.
    #[inline(always)]
    pub(super) fn coin(&self, purpose: Purpose, offset: IVec2) -> bool {
        self.laws.dice.roll_at(purpose, self.at + offset).is_multiple_of(2)
    }

    /// Changes the cell where it stands.
    #[inline(always)]
    pub(super) fn stay_as(self, cell: Cell) {
        if cell != self.cell {
            self.slab.set(self.at, cell);
        }
    }

    /// Moves to an empty place, which ends the cell's turn.
    #[inline(always)]
    pub(super) fn move_as(self, cell: Cell, offset: IVec2) {
        self.slab.set(self.at, Cell::EMPTY);
        self.slab.set(self.at + offset, cell);
        self.slab.mark_moved(self.at + offset);
    }
}
