//! Sums over each fish's neighbours, for all three neighbour rules in one pass.
//!
//! The lanes of a vector are consecutive fish of one row of buckets. Each candidate neighbour is
//! offered to all lanes in turn and added under a mask. A fish thus adds its neighbours in slot
//! order at any vector width, and adding a masked zero changes no bit.

use std::ops::Range;

use bevy::prelude::*;
use fearless_simd::dispatch;

use super::Neighbours;
use super::lanes::{Lanes, Scalar, Wide};
use crate::flock::hash::{SpatialHash, around};
use crate::flock::{FlockRules, Region};
use crate::sim::{Dice, Purpose, Vectors};

/// Fish whose squared distance is below this share a place; dividing by it could overflow.
const SAME_PLACE: f32 = 1e-24;

/// Everything that the sums depend on.
pub(super) struct Kernel<'a> {
    pub hash: &'a SpatialHash,
    pub rules: &'a FlockRules,
    pub region: &'a Region,
    pub dice: Dice,
    pub vectors: Vectors,
}

impl Kernel<'_> {
    /// Fills in `out` for the slots from `first` on.
    pub(super) fn run(&self, first: usize, out: &mut [Neighbours]) {
        match self.vectors.0 {
            Some(level) => dispatch!(level, simd => self.run_on(Wide(simd), first, out)),
            None => self.run_on(Scalar, first, out),
        }
    }

    #[inline(always)]
    fn run_on<L: Lanes>(&self, lanes: L, first: usize, out: &mut [Neighbours]) {
        if self.hash.layout.wraps {
            self.run_groups::<L, true>(lanes, first, out);
        } else {
            self.run_groups::<L, false>(lanes, first, out);
        }
    }

    #[inline(always)]
    fn run_groups<L: Lanes, const WRAPS: bool>(
        &self,
        lanes: L,
        first: usize,
        out: &mut [Neighbours],
    ) {
        let (hash, layout) = (self.hash, self.hash.layout);
        let start_of =
            |row: u32, column: u32| hash.starts[(row * layout.columns + column) as usize] as usize;
        let ranges = if WRAPS { 2 } else { 1 };
        let (mut slot, end) = (first, first + out.len());
        while slot < end {
            let row = layout.row_of(hash.y[slot]);
            let row_end = start_of(row + 1, 0).min(end);
            let near_rows = around(row, row, layout.rows, WRAPS);
            while slot < row_end {
                let group = slot..(slot + L::COUNT).min(row_end);
                let (left, right) =
                    (layout.column_of(hash.x[slot]), layout.column_of(hash.x[group.end - 1]));
                let near_columns = around(left, right, layout.columns, WRAPS);
                let mut sums = Sums::new(lanes, self, slot);
                for rows in &near_rows[..ranges] {
                    for row in rows.clone() {
                        for columns in &near_columns[..ranges] {
                            sums.add::<WRAPS>(
                                hash,
                                start_of(row, columns.start)..start_of(row, columns.end),
                            );
                        }
                    }
                }
                sums.finish(self, slot, &mut out[slot - first..group.end - first]);
                slot = group.end;
            }
        }
    }
}

type Pair<L> = [<L as Lanes>::Floats; 2];

/// The running sums of one group of fish.
struct Sums<L: Lanes> {
    lanes: L,
    position: Pair<L>,
    velocity: Pair<L>,
    region: Vec2,
    /// Squared radii.
    sight: L::Floats,
    separation_reach: L::Floats,
    alignment_reach: L::Floats,
    cohesion_reach: L::Floats,
    separation: Pair<L>,
    /// Differences are summed, not averaged: only the direction is used, and self adds zero.
    alignment: Pair<L>,
    cohesion: Pair<L>,
    /// How many fish are at this very place, itself included.
    sharing: L::Floats,
}

impl<L: Lanes> Sums<L> {
    #[inline(always)]
    fn new(lanes: L, kernel: &Kernel, slot: usize) -> Self {
        let Kernel { hash, rules, .. } = kernel;
        let zero = lanes.splat(0.0);
        Self {
            lanes,
            position: [lanes.load(&hash.x[slot..]), lanes.load(&hash.y[slot..])],
            velocity: [lanes.load(&hash.vx[slot..]), lanes.load(&hash.vy[slot..])],
            region: kernel.region.size,
            sight: lanes.splat((rules.sight() * rules.sight()).max(SAME_PLACE)),
            separation_reach: lanes.splat(rules.separation.radius * rules.separation.radius),
            alignment_reach: lanes.splat(rules.alignment.radius * rules.alignment.radius),
            cohesion_reach: lanes.splat(rules.cohesion.radius * rules.cohesion.radius),
            separation: [zero; 2],
            alignment: [zero; 2],
            cohesion: [zero; 2],
            sharing: zero,
        }
    }

    #[inline(always)]
    fn add<const WRAPS: bool>(&mut self, hash: &SpatialHash, slots: Range<usize>) {
        let lanes = self.lanes;
        let (one, same_place) = (lanes.splat(1.0), lanes.splat(SAME_PLACE));
        let positions = hash.x[slots.clone()].iter().zip(&hash.y[slots.clone()]);
        let velocities = hash.vx[slots.clone()].iter().zip(&hash.vy[slots]);
        for ((&x, &y), (&vx, &vy)) in positions.zip(velocities) {
            let mut dx = lanes.splat(x) - self.position[0];
            let mut dy = lanes.splat(y) - self.position[1];
            if WRAPS {
                dx = shortest_way_round(lanes, dx, self.region.x);
                dy = shortest_way_round(lanes, dy, self.region.y);
            }
            let r2 = dx * dx + dy * dy;
            if lanes.skips(lanes.at_most(r2, self.sight)) {
                continue;
            }

            let too_close =
                lanes.at_most(same_place, r2) & lanes.at_most(r2, self.separation_reach);
            let push = lanes.keep(too_close, one / r2);
            self.separation = [self.separation[0] - dx * push, self.separation[1] - dy * push];
            self.sharing = self.sharing + lanes.keep(lanes.less(r2, same_place), one);

            let difference =
                [lanes.splat(vx) - self.velocity[0], lanes.splat(vy) - self.velocity[1]];
            add_where(lanes, lanes.less(r2, self.alignment_reach), &mut self.alignment, difference);
            add_where(lanes, lanes.less(r2, self.cohesion_reach), &mut self.cohesion, [dx, dy]);
        }
    }

    #[inline(always)]
    fn finish(self, kernel: &Kernel, first: usize, out: &mut [Neighbours]) {
        let lanes = self.lanes;
        let away = unit(lanes, self.separation);
        let to_match = unit(lanes, self.alignment);
        let to_centre = unit(lanes, self.cohesion);
        let sharing = lanes.store(self.sharing);
        for (lane, out) in out.iter_mut().enumerate().take(L::COUNT) {
            *out = Neighbours {
                away: Vec2::new(away[0][lane], away[1][lane]),
                to_match: Vec2::new(to_match[0][lane], to_match[1][lane]),
                to_centre: Vec2::new(to_centre[0][lane], to_centre[1][lane]),
            };
            // At no distance the push is infinite and has no direction, so the dice give it one.
            if sharing[lane] > 1.0 && kernel.rules.separation.radius > 0.0 {
                out.away =
                    kernel.dice.direction(Purpose::Parting, kernel.hash.ids[first + lane].into());
            }
        }
    }
}

#[inline(always)]
fn add_where<L: Lanes>(lanes: L, mask: L::Mask, sum: &mut Pair<L>, term: Pair<L>) {
    *sum = [sum[0] + lanes.keep(mask, term[0]), sum[1] + lanes.keep(mask, term[1])];
}

#[inline(always)]
fn shortest_way_round<L: Lanes>(lanes: L, offset: L::Floats, side: f32) -> L::Floats {
    let too_far_ahead = lanes.less(lanes.splat(side / 2.0), offset);
    let too_far_behind = lanes.less(offset, lanes.splat(-side / 2.0));
    offset - lanes.keep(too_far_ahead, lanes.splat(side))
        + lanes.keep(too_far_behind, lanes.splat(side))
}

/// Scales each lane's vector to length 1, or to zero if it has no length.
#[inline(always)]
fn unit<L: Lanes>(lanes: L, [x, y]: Pair<L>) -> [[f32; super::lanes::MAX_LANES]; 2] {
    let squared = x * x + y * y;
    let has_length = lanes.at_most(lanes.splat(f32::MIN_POSITIVE), squared);
    let scale = lanes.keep(has_length, lanes.splat(1.0) / lanes.sqrt(squared));
    [lanes.store(x * scale), lanes.store(y * scale)]
}
