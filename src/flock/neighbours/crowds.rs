//! Builds a k-d tree for each crowded bucket of the hash, in which `nearest` then searches.

use std::ops::Range;

use bevy::prelude::*;

use crate::algorithms::{KdTree, Workers};
use crate::flock::Region;
use crate::flock::hash::SpatialHash;

/// A bucket of more fish than this is searched by a tree.
pub(super) const CROWDED: usize = 48;

/// The trees of the crowded buckets, and the order in which fish take their *turns* to be summed.
///
/// Fish take their turns in the order of a tree's leaves, because a search is far faster when it
/// visits much the same nodes as the one before. Without trees, the order is that of the slots.
#[derive(Resource, Default)]
pub(in crate::flock) struct Crowds {
    /// Each tree with the first slot of its bucket, sorted by that slot.
    trees: Vec<(usize, KdTree)>,
    slots_by_turn: Vec<u32>,
    turns_by_slot: Vec<u32>,
}

impl Crowds {
    pub(super) fn of(hash: &SpatialHash, region: &Region, workers: Workers) -> Self {
        // A crowded bucket has more than `CROWDED` slots, so steps of that length cannot miss one.
        let buckets = (0..hash.len()).step_by(CROWDED).map(|slot| hash.bucket_around(slot));
        let mut crowded: Vec<_> = buckets.filter(|slots| slots.len() > CROWDED).collect();
        crowded.dedup();
        if crowded.is_empty() {
            return Self::default();
        }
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

    /// Whether any of these slots lies in a crowded bucket.
    pub(super) fn include_any(&self, slots: Range<usize>) -> bool {
        let before = self.trees.partition_point(|(first, _)| *first < slots.end);
        self.trees[..before]
            .last()
            .is_some_and(|(first, tree)| first + tree.indices().len() > slots.start)
    }

    /// The tree of a crowded bucket, which is given by its slots.
    pub(super) fn tree_of(&self, slots: &Range<usize>) -> &KdTree {
        &self.trees[self.trees.partition_point(|(first, _)| *first < slots.start)].1
    }
}
