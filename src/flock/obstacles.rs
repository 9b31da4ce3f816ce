//! The places where a fish cannot swim. `habitat` fills them in.

use std::ops::Range;

use bevy::prelude::*;

use super::{Position, Region};
use crate::algorithms::{SearchMask, cells_along, those_that_hold};

/// The cells that fish steer round and never enter.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Obstacles {
    pub cells: SearchMask,
    /// Those of the cells that are firm. Only they can form a gap that is too narrow for a fish.
    pub terrain: SearchMask,
    /// Whether the fish live in water, which the obstacles enclose like a tank. No fish then sees
    /// through an obstacle, and fish avoid a reflecting edge as they do a wall.
    pub is_tank: bool,
    /// A number that grows whenever `cells` changes.
    pub revision: u64,
    /// The tallest stretch of rows that has no obstacle. Most fish are there, and need no further
    /// test.
    pub open_rows: Range<i32>,
}

impl Obstacles {
    /// The part of the open rows, as heights in flock units, that is further than `distance` from
    /// any row with an obstacle and from the top and the bottom of the world.
    #[inline]
    pub(crate) fn open_heights(&self, region: &Region, distance: f32) -> Range<f32> {
        // The range is made a cell narrower at each end, which covers any rounding.
        let height = |row: i32| row as f32 / region.cells_per_unit;
        height(self.open_rows.start + 1) + distance..height(self.open_rows.end - 1) - distance
    }

    /// Whether there is an obstacle within `reach` cells of a cell of the world, along both axes.
    #[inline]
    pub(crate) fn any_near(&self, cell: IVec2, reach: i32) -> bool {
        let is_open = cell.y - reach >= self.open_rows.start && cell.y + reach < self.open_rows.end;
        !is_open && self.cells.any_near(cell, reach)
    }

    /// Whether obstacles may hide one fish from another at all.
    pub(crate) fn can_hide(&self) -> bool {
        self.is_tank && !self.cells.is_empty()
    }

    /// Whether an obstacle hides the cell `to` from a fish in the cell `from`. Both must be inside
    /// the world.
    #[inline]
    pub(crate) fn hides(&self, from: IVec2, to: IVec2) -> bool {
        self.can_hide() && self.cells.any_between(from, to)
    }

    /// Whether an obstacle lies on the line to a cell `to` that is beyond a wrapped edge of the
    /// world.
    pub(super) fn hides_across_edge(&self, from: IVec2, to: IVec2, world: IVec2) -> bool {
        cells_along(from, to).any(|cell| self.cells.contains(cell.rem_euclid(world)))
    }
}

/// Calls `visit` with the index of each position that lies outside the `open` heights. There are
/// few of those, and vector comparisons find them far faster than a branch for each fish would.
#[inline(always)]
pub(crate) fn for_each_outside(
    open: &Range<f32>,
    positions: &[Position],
    mut visit: impl FnMut(usize),
) {
    for (nth, positions) in positions.chunks(32).enumerate() {
        let is_inside = |Position(at): &Position| (open.start <= at.y) & (at.y < open.end);
        for index in those_that_hold(positions.iter().map(|position| !is_inside(position))) {
            visit(32 * nth + index);
        }
    }
}
