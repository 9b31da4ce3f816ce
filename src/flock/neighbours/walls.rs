//! Tests whether terrain stands between two fish, so that neither counts the other as a neighbour.

use bevy::prelude::*;

use super::kernel::Kernel;
use crate::flock::hash::SpatialHash;
use crate::flock::{Obstacles, Region};

/// The terrain within sight of one fish.
#[derive(Clone, Copy)]
pub(super) struct Walls<'a> {
    hash: &'a SpatialHash,
    region: &'a Region,
    obstacles: &'a Obstacles,
    /// The slot, the position and the cell of the fish that looks.
    slot: usize,
    position: Vec2,
    cell: IVec2,
    /// Whether the fish can see across an edge of the world that wraps round.
    sees_an_edge: bool,
    /// How many cells a square without obstacles reaches from the fish, if one was found.
    /// Nothing can stand between two fish that are both inside it.
    clear_reach: Option<i32>,
}

impl<'a> Walls<'a> {
    /// `None` if no obstacle is within sight of the fish in this slot.
    #[inline]
    pub(super) fn around(kernel: &Kernel<'a>, slot: usize) -> Option<Self> {
        let &Kernel { hash, region, obstacles, sight, .. } = kernel;
        let position = hash.position(slot);
        let cell = region.cell_at(position);
        let reach = (sight * region.cells_per_unit).min(30_000.0) as i32 + 2;
        let sees_an_edge = hash.layout.wraps
            && !(obstacles.cells.covers(cell - reach) && obstacles.cells.covers(cell + reach));
        (sees_an_edge || obstacles.any_near(cell, reach)).then(|| {
            let clear_reach = (1..4)
                .rev()
                .map(|quarters| reach * quarters / 4)
                .find(|&side| !obstacles.any_near(cell, side));
            Self { hash, region, obstacles, slot, position, cell, sees_an_edge, clear_reach }
        })
    }

    /// Whether an obstacle hides the fish in another slot.
    #[inline]
    pub(super) fn hide(&self, other: usize) -> bool {
        let Self { hash, region, obstacles, cell, .. } = *self;
        let to = region.cell_at(hash.position(other));
        // The shortest way to the other fish may cross an edge: -1, 0 or 1 times on each axis.
        let laps = if self.sees_an_edge {
            ((hash.position(other) - self.position) / region.size).round()
        } else {
            Vec2::ZERO
        };
        match laps.as_ivec2() {
            IVec2::ZERO => {
                let distance = cell.chebyshev_distance(to) as i32;
                let is_in_clear_square = self.clear_reach.is_some_and(|reach| distance <= reach);
                other != self.slot && !is_in_clear_square && obstacles.hides(cell, to)
            }
            laps => obstacles.hides_across_edge(cell, to - laps * region.cells, region.cells),
        }
    }
}
