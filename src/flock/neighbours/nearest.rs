//! Finds the few nearest neighbours of each fish, for the setting `flock.nearest`.
//!
//! A crowded bucket is searched with a k-d tree, so a pile of fish costs little more than its size.

use std::hint::select_unpredictable;
use std::ops::Range;

use bevy::prelude::*;

use super::crowds::CROWDED;
use super::kernel::Kernel;
use crate::algorithms::{Seeker, squared_distance};
use crate::flock::hash::around;

/// The search for one fish's nearest neighbours. It is used again for the next fish.
pub(super) struct Chosen<'a> {
    kernel: &'a Kernel<'a>,
    /// The size of the world if it wraps round, and otherwise infinity.
    torus: Vec2,
    /// The [`rank`] and the slot of the nearest fish found so far, nearest first.
    fish: Vec<(u64, usize)>,
    /// A further fish is taken only if its rank is less than this.
    limit: u64,
    own_slot: usize,
    /// The first slot of the bucket that is being searched. A tree's indices count from it.
    first_slot: usize,
}

/// Orders fish by distance and then by id. The bits of a float that is not negative sort as it does.
#[inline(always)]
fn rank(squared_distance: f32, id: u32) -> u64 {
    u64::from(squared_distance.to_bits()) << 32 | u64::from(id)
}

impl<'a> Chosen<'a> {
    pub(super) fn new(kernel: &'a Kernel) -> Self {
        let torus = if kernel.hash.layout.wraps { kernel.region.size } else { Vec2::INFINITY };
        Self { kernel, torus, fish: Vec::new(), limit: 0, own_slot: 0, first_slot: 0 }
    }

    /// The slots of a fish and of the nearest others within a squared radius, in ascending order.
    pub(super) fn around(&mut self, slot: usize, reach: f32) -> impl Iterator<Item = usize> {
        self.limit = rank(reach.min(self.bound_from_last(slot)), u32::MAX);
        self.fish.clear();
        self.own_slot = slot;
        // Its own bucket comes first, since the fish there rule out most of the others.
        let own = self.kernel.hash.bucket_around(slot);
        self.search(own.clone());
        if self.may_look_beyond_bucket() {
            self.search_round(own);
        }
        self.fish.push((0, slot));
        self.fish.sort_unstable_by_key(|&(_, slot)| slot);
        self.fish.iter().map(|&(_, slot)| slot)
    }

    fn may_look_beyond_bucket(&self) -> bool {
        let hash = self.kernel.hash;
        let layout = hash.layout;
        let from = hash.position(self.own_slot);
        // The slack covers rounding, and distances so small that their squares are 0.
        let distance = self.furthest().sqrt() * 1.001 + 1e-18;
        let (low, high) = (from - distance, from + distance);
        layout.wraps
            || layout.row_of(low.y) != layout.row_of(high.y)
            || layout.column_of(low.x) != layout.column_of(high.x)
    }

    /// Searches the buckets round the fish's own.
    fn search_round(&mut self, own: Range<usize>) {
        let hash = self.kernel.hash;
        let layout = hash.layout;
        let row = layout.row_of(hash.y[self.own_slot]);
        let column = layout.column_of(hash.x[self.own_slot]);
        let columns = around(column, column, layout.columns, layout.wraps);
        for rows in around(row, row, layout.rows, layout.wraps) {
            for row in rows {
                for columns in columns.clone() {
                    for column in columns {
                        let slots = hash.slots_of(row, column);
                        if slots != own && !slots.is_empty() {
                            self.search(slots);
                        }
                    }
                }
            }
        }
    }

    /// An upper bound on the squared distance to this fish's neighbours. The previous fish and its
    /// neighbours are usually close by, and if there are enough of them, no further fish is needed.
    fn bound_from_last(&self, slot: usize) -> f32 {
        let hash = self.kernel.hash;
        if self.fish.len() <= self.kernel.nearest {
            return f32::INFINITY;
        }
        let from = hash.position(slot);
        let to =
            |&(_, other): &(u64, usize)| squared_distance(from, hash.position(other), self.torus);
        self.fish.iter().map(to).fold(0.0, f32::max)
    }

    #[inline]
    fn search(&mut self, slots: Range<usize>) {
        let Kernel { hash, crowds, .. } = self.kernel;
        let from = hash.position(self.own_slot);
        self.first_slot = slots.start;
        if slots.len() > CROWDED {
            return crowds.tree_of(&slots).seek(from, self);
        }
        for (index, slot) in (0..).zip(slots) {
            let squared_distance = squared_distance(from, hash.position(slot), self.torus);
            if self.wants(squared_distance, index) {
                self.take(squared_distance, index);
            }
        }
    }

    #[inline(always)]
    fn rank_of(&self, squared_distance: f32, index: u32) -> u64 {
        rank(squared_distance, self.kernel.hash.ids[self.first_slot + index as usize])
    }
}

/// The tree breaks ties by index. That agrees with [`rank`], because a bucket is sorted by id.
impl Seeker for Chosen<'_> {
    #[inline(always)]
    fn furthest(&self) -> f32 {
        f32::from_bits((self.limit >> 32) as u32)
    }

    #[inline(always)]
    fn wants(&self, squared_distance: f32, index: u32) -> bool {
        squared_distance < self.furthest()
            || (squared_distance == self.furthest()
                && self.rank_of(squared_distance, index) < self.limit)
    }

    #[inline(always)]
    fn take(&mut self, squared_distance: f32, index: u32) {
        let slot = self.first_slot + index as usize;
        if slot == self.own_slot {
            return;
        }
        // An insertion into the sorted list, without branches because they would be mispredicted.
        let mut further = (self.rank_of(squared_distance, index), slot);
        for fish in &mut self.fish {
            let held = *fish;
            let is_nearer = further.0 < held.0;
            fish.0 = select_unpredictable(is_nearer, further.0, held.0);
            fish.1 = select_unpredictable(is_nearer, further.1, held.1);
            further.0 = select_unpredictable(is_nearer, held.0, further.0);
            further.1 = select_unpredictable(is_nearer, held.1, further.1);
        }
        let most = self.kernel.nearest;
        if self.fish.len() < most {
            self.fish.push(further);
        }
        if self.fish.len() == most {
            self.limit = self.fish[most - 1].0;
        }
    }
}
