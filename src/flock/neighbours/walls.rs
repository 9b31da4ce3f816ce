//! Tests whether terrain stands between two fish, so that neither counts the other as a neighbour.

use std::ops::Range;

use bevy::prelude::*;

use super::kernel::Kernel;
use super::lanes::Lanes;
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
    /// A bit for each quadrant round the fish that is known to hide none of its neighbours. They
    /// are numbered 1 for the right, plus 2 for above.
    clear_quadrants: u8,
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
        (sees_an_edge || obstacles.any_near(cell, reach)).then_some(Self {
            hash,
            region,
            obstacles,
            slot,
            position,
            cell,
            sees_an_edge,
            clear_quadrants: 0,
        })
    }

    /// These walls as they stand to the fish in some slots that are within a squared distance, or
    /// `None` if they hide none of those. They cannot if the rectangle round them all is clear, as it is
    /// for most fish that swim along a floor or under a surface.
    #[inline(always)]
    pub(super) fn among<L: Lanes>(
        self,
        lanes: L,
        candidates: &[Range<usize>],
        squared_reach: f32,
    ) -> Option<Self> {
        if self.sees_an_edge {
            return Some(self);
        }
        let Self { hash, region, position, cell, .. } = self;
        let own = [lanes.splat(position.x), lanes.splat(position.y)];
        let [mut low, mut high] = [own; 2];
        for slots in candidates {
            // The last vector may take in further fish, which can only make the rectangle larger.
            for slot in slots.clone().step_by(L::COUNT) {
                let other = [lanes.load(&hash.x[slot..]), lanes.load(&hash.y[slot..])];
                let [dx, dy] = [other[0] - own[0], other[1] - own[1]];
                let is_near = lanes.at_most(dx * dx + dy * dy, lanes.splat(squared_reach));
                for axis in 0..2 {
                    let along = lanes.select(is_near, other[axis], own[axis]);
                    low[axis] = lanes.sorted(low[axis], along)[0];
                    high[axis] = lanes.sorted(high[axis], along)[1];
                }
            }
        }
        let low = Vec2::new(lanes.extremes(low[0])[0], lanes.extremes(low[1])[0]);
        let high = Vec2::new(lanes.extremes(high[0])[1], lanes.extremes(high[1])[1]);
        let [low, high] = [low, high].map(|point| region.cell_at(point));
        let obstacles = &self.obstacles.cells;
        if !obstacles.any_within(low, high) {
            return None;
        }
        let mut clear_quadrants = 0;
        for is_beyond in
            [[false, false], [true, false], [false, true], [true, true]].map(BVec2::from)
        {
            let corner = IVec2::select(is_beyond, high, low);
            let is_clear = !obstacles.any_within(cell.min(corner), cell.max(corner));
            clear_quadrants |= u8::from(is_clear) << is_beyond.bitmask();
        }
        Some(Self { clear_quadrants, ..self })
    }

    /// Whether an obstacle hides the fish in another slot.
    #[inline]
    pub(super) fn hide(&self, other: usize) -> bool {
        let Self { hash, region, obstacles, cell, .. } = *self;
        let quadrant = hash.position(other).cmpgt(self.position).bitmask();
        if self.clear_quadrants >> quadrant & 1 == 1 {
            return false;
        }
        let to = region.cell_at(hash.position(other));
        if !self.sees_an_edge {
            return other != self.slot && obstacles.hides(cell, to);
        }
        // The shortest way to the other fish may cross an edge: -1, 0 or 1 times on each axis.
        match ((hash.position(other) - self.position) / region.size).round().as_ivec2() {
            IVec2::ZERO => other != self.slot && obstacles.hides(cell, to),
            laps => obstacles.hides_across_edge(cell, to - laps * region.cells, region.cells),
        }
    }
}
