//! `flock.nearest`: chooses the few nearest fish that one heeds, at a cost that no pile raises much.

use std::hint::select_unpredictable;
use std::ops::Range;

use bevy::prelude::*;

use super::kernel::Kernel;
use crate::algorithms::{KdTree, Seeker, Workers, squared_distance};
use crate::flock::Region;
use crate::flock::hash::{SpatialHash, around};

/// A bucket of more fish than this is searched by a tree.
const CROWDED: usize = 48;

/// The trees of the crowded buckets, and the order in which fish take their *turns* to be summed.
///
/// In a tree's order, each search goes much as the last did, which is far faster. The default has
/// no trees, and the order of slots.
#[derive(Resource, Default)]
pub(in crate::flock) struct Crowds {
    /// Each with its bucket's first slot, in ascending order.
    trees: Vec<(usize, KdTree)>,
    slots_by_turn: Vec<u32>,
    turns_by_slot: Vec<u32>,
}

impl Crowds {
    pub(super) fn of(hash: &SpatialHash, region: &Region, workers: Workers) -> Self {
        // Steps of this length land in every crowded bucket.
        let buckets = (0..hash.len()).step_by(CROWDED).map(|slot| hash.bucket_around(slot));
        let mut crowded: Vec<_> = buckets.filter(|slots| slots.len() > CROWDED).collect();
        crowded.dedup();
        let torus = hash.layout.wraps.then_some(region.size);
        let trees = workers.map(crowded, |slots| {
            (slots.start, KdTree::new(slots.map(|slot| hash.position(slot)), torus))
        });
        let mut slots_by_turn: Vec<_> = (0..hash.len() as u32).collect();
        let mut turns_by_slot = slots_by_turn.clone();
        for (first, tree) in &trees {
            for (turn, index) in (*first..).zip(tree.indices()) {
                let slot = first + index as usize;
                slots_by_turn[turn] = slot as u32;
                turns_by_slot[slot] = turn as u32;
            }
        }
        Self { trees, slots_by_turn, turns_by_slot }
    }

    #[inline]
    pub(super) fn slot_at(&self, turn: usize) -> usize {
        self.slots_by_turn.get(turn).map_or(turn, |&slot| slot as usize)
    }

    #[inline]
    pub(super) fn turn_of(&self, slot: usize) -> usize {
        self.turns_by_slot.get(slot).map_or(slot, |&turn| turn as usize)
    }

    fn tree_of(&self, slots: &Range<usize>) -> &KdTree {
        &self.trees[self.trees.partition_point(|(first, _)| *first < slots.start)].1
    }
}

/// The nearest fish so far, nearest first.
pub(super) struct Chosen<'a> {
    kernel: &'a Kernel<'a>,
    torus: Vec2,
    /// Each with its rank and its slot.
    fish: Vec<(u64, usize)>,
    /// A fish must rank before this.
    limit: u64,
    own_slot: usize,
    /// That of the bucket that is being searched, from which its indices count.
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
                        let slots = hash.start_of(row, column)..hash.start_of(row, column + 1);
                        if slots != own && !slots.is_empty() {
                            self.search(slots);
                        }
                    }
                }
            }
        }
    }

    /// The last fish and its neighbours are usually close by. If they are enough, none of this fish's
    /// is further than they are.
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

/// Within a bucket, ids ascend with the index.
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
        // It sinks to its place without a branch, which would be mispredicted.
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
