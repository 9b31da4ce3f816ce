//! Finds the runs of liquid in a tile's row, and which touch those below, by arithmetic on its masks.

use bevy::math::IVec2;

use super::run::Run;
use crate::algorithms::{join_sets, ones};
use crate::sand::row_bits::Flag;
use crate::sand::{Grid, MaterialId, Materials, TILE};

/// The runs of one row of a tile, as masks.
#[derive(Clone, Copy, Default)]
pub(super) struct TileRow {
    pooled: u64,
    /// The cells of pools that are of some other liquid than the first.
    pub others: u64,
    /// The leftmost cell of each run.
    pub starts: u64,
    /// The index of the leftmost run among those of its band.
    pub first_run: u32,
}

impl TileRow {
    #[inline(always)]
    pub(super) fn read(grid: &Grid, column: usize, y: i32, materials: &Materials) -> Self {
        let pooled = grid.bits(column, y, Flag::InPool);
        let others = grid.bits(column, y, Flag::InOtherPool);
        let mut starts = pooled & (!(pooled << 1) | (others ^ others << 1));
        // The masks cannot tell two liquids apart if neither is the first, so those cells are
        // compared one by one.
        for x in ones(others & others << 1) {
            let at = IVec2::new((column * TILE) as i32 + x, y);
            let differs =
                pooled_at(grid, at, materials) != pooled_at(grid, at - IVec2::X, materials);
            starts |= u64::from(differs) << x;
        }
        Self { pooled, others, starts, first_run: 0 }
    }

    /// The rightmost cell of each run.
    #[inline(always)]
    pub(super) fn lasts(self) -> u64 {
        self.pooled & !((self.pooled & !self.starts) >> 1)
    }

    /// Joins each run to the runs of the same liquid that it touches in the row below. Runs with an
    /// index from `known` on are new, and not joined to any yet.
    #[inline(always)]
    pub(super) fn join(self, below: Self, known: u32, runs: &[Run], parents: &mut [u32]) {
        // Two runs begin to overlap where the later one starts, so this has one bit for each pair
        // that touches.
        let mut contacts = self.pooled & below.pooled & (self.starts | below.starts);
        if self.others | below.others == 0 {
            // A new run can simply take the parent of the first run that it touches, with no search
            // for roots. Adding a bit at the run's start carries up to that first contact.
            let new_starts = self.starts & !u64::from(self.first_run < known);
            let firsts = (self.pooled & !contacts).wrapping_add(new_starts) & contacts;
            for x in ones(firsts) {
                parents[self.run_at(x)] = parents[below.run_at(x)];
            }
            contacts &= !firsts;
        }
        for x in ones(contacts) {
            let pair = [below.run_at(x), self.run_at(x)];
            if runs[pair[0]].liquid == runs[pair[1]].liquid {
                join_sets(parents, pair.map(|run| run as u32));
            }
        }
    }

    /// The index of the run that a pooled cell is in.
    #[inline(always)]
    fn run_at(self, x: i32) -> usize {
        (self.first_run + (self.starts << (63 - x)).count_ones() - 1) as usize
    }
}

/// The liquid whose pool the cell at a place is part of.
#[inline(always)]
pub(super) fn pooled_at(grid: &Grid, at: IVec2, materials: &Materials) -> MaterialId {
    materials.pooled_in(grid.get_or_wall(at).material)
}
