//! The places where a fish cannot swim. `habitat` fills them in.

use std::ops::Range;

use bevy::prelude::*;

use super::{Position, Region};
use crate::algorithms::{CellMask, cells_along, ones};

/// The cells that fish steer round and never enter.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Obstacles {
    pub cells: CellMask,
    /// Whether they enclose the fish like a tank: no fish then sees through one, and an edge that
    /// reflects is felt like a wall.
    pub is_tank: bool,
    /// Grows whenever the cells change.
    pub revision: u64,
    /// The tallest stretch of rows that has none. Most fish are there, and need no further test.
    pub open_rows: Range<i32>,
}

impl Obstacles {
    /// The heights, in flock units, that are further than a distance from any row with an obstacle
    /// and from the top and the bottom of the world.
    #[inline]
    pub(crate) fn open_heights(&self, region: &Region, distance: f32) -> Range<f32> {
        // A cell to spare covers any rounding.
        let height = |row: i32| row as f32 / region.cells_per_unit;
        height(self.open_rows.start + 1) + distance..height(self.open_rows.end - 1) - distance
    }

    /// Whether there is any in the square that reaches this far from a cell of the world.
    #[inline]
    pub(crate) fn any_near(&self, cell: IVec2, reach: i32) -> bool {
        let is_open = cell.y - reach >= self.open_rows.start && cell.y + reach < self.open_rows.end;
        !is_open && self.cells.any_near(cell, reach)
    }

    /// Whether obstacles may hide one fish from another at all.
    pub(crate) fn can_hide(&self) -> bool {
        self.is_tank && !self.cells.is_empty()
    }

    /// Whether a fish in one cell of the world cannot see another.
    #[inline]
    pub(crate) fn hides(&self, from: IVec2, to: IVec2) -> bool {
        self.can_hide() && self.cells.any_between(from, to)
    }

    /// The same, where `to` lies beyond an edge that wraps.
    pub(super) fn hides_across_edge(&self, from: IVec2, to: IVec2, world: IVec2) -> bool {
        cells_along(from, to).any(|cell| self.cells.contains(cell.rem_euclid(world)))
    }
}

/// Visits the index of each position outside the `open` heights. Those are few, and a vector finds
/// them far faster than a branch for each fish would.
#[inline(always)]
pub(crate) fn for_each_outside(
    open: &Range<f32>,
    positions: &[Position],
    mut visit: impl FnMut(usize),
) {
    const WORD: usize = u32::BITS as usize;
    for (nth, positions) in positions.chunks(WORD).enumerate() {
        let mut outside = 0;
        for (bit, Position(at)) in positions.iter().enumerate() {
            let is_inside = (open.start <= at.y) & (at.y < open.end);
            outside |= u32::from(!is_inside) << bit;
        }
        for bit in ones(outside.into()) {
            visit(nth * WORD + bit as usize);
        }
    }
}
