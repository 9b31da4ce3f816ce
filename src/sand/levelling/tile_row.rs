//! Finds the runs of liquid in a tile's row, and which touch those below, by arithmetic on its masks.

use bevy::math::IVec2;

use crate::algorithms::{join_sets, ones};
use crate::sand::row_bits::Flag;
use crate::sand::{Grid, MaterialId, Materials, RowBits};

/// The runs of one row of a tile, as masks. They are cut off at the tile's sides, and so are what its
/// band calls segments.
#[derive(Clone, Copy)]
pub(super) struct TileRow {
    pooled: u64,
    /// The cells of pools that are of some other liquid than the first.
    pub others: u64,
    /// The leftmost cell of each run.
    pub starts: u64,
    /// The number that its band gives to the leftmost run.
    pub first_segment: u32,
}

impl TileRow {
    /// Reads the row that begins at `start`. One above the world has no `bits`.
    #[inline(always)]
    pub(super) fn read(
        grid: &Grid,
        start: IVec2,
        bits: Option<&RowBits>,
        first_segment: u32,
        materials: &Materials,
    ) -> Self {
        let pooled = bits.map_or(0, |bits| bits.cells(Flag::InPool));
        let others = bits.map_or(0, |bits| bits.cells(Flag::InOtherPool));
        let mut starts = pooled & (!(pooled << 1) | (others ^ others << 1));
        // The masks cannot tell two liquids apart if neither is the first, so those cells are
        // compared one by one.
        for x in ones(others & others << 1) {
            let at = start + IVec2::X * x;
            let differs =
                pooled_at(grid, at, materials) != pooled_at(grid, at - IVec2::X, materials);
            starts |= u64::from(differs) << x;
        }
        Self { pooled, others, starts, first_segment }
    }

    /// The rightmost cell of each run.
    #[inline(always)]
    pub(super) fn lasts(self) -> u64 {
        self.pooled & !((self.pooled & !self.starts) >> 1)
    }

    /// Whether its leftmost run goes on from the row of the tile to the `left`. `is_alike` says whether
    /// the two cells that meet there are of one liquid.
    #[inline(always)]
    pub(super) fn continues(self, left: Self, is_alike: impl Fn() -> bool) -> bool {
        left.pooled >> 63 & self.pooled != 0
            && (left.others >> 63 | self.others & 1 == 0 || is_alike())
    }

    /// Whether the first liquid lies on both sides of the border with the row of the tile to the `left`.
    #[inline(always)]
    pub(super) fn is_plain_after(self, left: Self) -> bool {
        (left.pooled & !left.others) >> 63 & self.pooled & !self.others != 0
    }

    /// Joins each run, which must not be joined to any yet, to the runs of the same liquid that it
    /// touches in the row below. `is_alike` says whether the two rows have one liquid at an x.
    #[inline(always)]
    pub(super) fn join(self, below: Self, parents: &mut [u32], is_alike: impl Fn(i32) -> bool) {
        // Two runs begin to overlap where the later one starts, so this has one bit for each pair
        // that touches.
        let mut contacts = self.pooled & below.pooled & (self.starts | below.starts);
        let others = self.others | below.others;
        if others == 0 {
            // A run can simply take the parent of the first run that it touches, with no search
            // for roots. Adding a bit at the run's start carries up to that first contact.
            let firsts = (self.pooled & !contacts).wrapping_add(self.starts) & contacts;
            for x in ones(firsts) {
                parents[self.segment_at(x)] = parents[below.segment_at(x)];
            }
            contacts &= !firsts;
        }
        for x in ones(contacts) {
            let pair = [below.segment_at(x), self.segment_at(x)];
            if others >> x & 1 == 0 || is_alike(x) {
                join_sets(parents, pair.map(|run| run as u32));
            }
        }
    }

    /// The number of the run that a pooled cell is in.
    #[inline(always)]
    fn segment_at(self, x: i32) -> usize {
        (self.first_segment + (self.starts << (63 - x)).count_ones() - 1) as usize
    }
}

/// The liquid whose pool the cell at a place is part of.
#[inline(always)]
pub(super) fn pooled_at(grid: &Grid, at: IVec2, materials: &Materials) -> MaterialId {
    materials.pooled_in(grid.get_or_wall(at).material)
}
