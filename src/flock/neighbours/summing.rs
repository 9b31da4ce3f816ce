//! Sums over each fish's neighbours, for all of a model's rules in one pass.
//!
//! The lanes of a vector are consecutive fish of one strip. Each fish near any of them is
//! offered to all lanes in turn and added under a mask. A fish thus adds its neighbours in slot
//! order at any vector width, and adding a masked zero changes no bit.
//!
//! The inner loop is compiled once for each instruction set, model and option, so that a flock pays
//! nothing for an option that it lacks. Each copy lengthens every build. So fish that must be taken
//! one at a time, which spend their time on other work, share one scalar copy for each model.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::dispatch;

use super::Neighbours;
use super::group::{Group, SAME_PLACE, Sums};
use super::horizon::{MOST_NEAREST, limit_to_nearest};
use super::kernel::{Kernel, Reach};
use super::lanes::{Lanes, Scalar, Wide};
use super::nearest::Chosen;
use super::sieve::{Sieve, Window};
use super::walls::Walls;
use crate::algorithms::{ones, with_vectors};
use crate::flock::Model;
use crate::flock::hash::around;
use crate::flock::models::{BoidSums, CouzinSums, VicsekSums};

/// This many groups have their candidates sifted before any of them is summed. The processor then
/// knows early how long each loop is, and sums on while it recovers from a wrong guess.
const GROUPS_SIFTED_TOGETHER: usize = 16;

/// Calls a method of the kernel with the type of sums that its model needs.
macro_rules! with_sums {
    ($kernel:ident.$method:ident::<$lanes:ty>($($argument:expr),*)) => {
        match ($kernel.model, &$kernel.reach) {
            (Model::Boids, Reach::Shared(_)) => {
                $kernel.$method::<$lanes, BoidSums<$lanes, false>>($($argument),*)
            }
            (Model::Boids, Reach::BySpecies(_)) => {
                $kernel.$method::<$lanes, BoidSums<$lanes, true>>($($argument),*)
            }
            (Model::Vicsek, _) => $kernel.$method::<$lanes, VicsekSums<$lanes>>($($argument),*),
            (Model::Couzin, _) => $kernel.$method::<$lanes, CouzinSums<$lanes>>($($argument),*),
        }
    };
}

impl Kernel<'_> {
    /// Fills in `out` with the sums of the fish from the turn `first` on. A fish's turn is its place
    /// in the order of `Crowds`, which without `nearest` is its slot.
    pub(super) fn run(&self, first: usize, out: &mut [Neighbours]) {
        // Without vectors, every fish chooses its nearest singly, which the tests compare the rest with.
        let has_horizons = self.simd_level.0.is_some()
            && self.nearest <= MOST_NEAREST
            && !self.crowds.include_any(first..first + out.len());
        match self.simd_level.0 {
            _ if self.nearest > 0 && !has_horizons => self.run_singly(first, out, None, None),
            Some(level) => dispatch!(level, simd => self.run_in_groups(Wide(simd), first, out)),
            None => self.run_in_groups(Scalar, first, out),
        }
        // Those sums ignore terrain, so the fish that have some in sight are summed again.
        if self.obstacles.can_hide() {
            for (turn, out) in (first..).zip(out.chunks_mut(1)) {
                let slot = self.crowds.slot_at(turn);
                let walls = Walls::around(self, slot);
                if let Some(walls) = walls.and_then(|walls| self.among_neighbours(slot, walls)) {
                    self.run_singly(turn, out, Some(&walls), None);
                }
            }
        }
    }

    /// The `walls` of a fish, unless they are known to stand between it and none of its neighbours.
    fn among_neighbours<'a>(&self, slot: usize, walls: Walls<'a>) -> Option<Walls<'a>> {
        if self.nearest > 0 {
            return Some(walls);
        }
        let layout = self.hash.layout;
        let (strip, column) =
            (layout.strip_of(self.hash.y[slot]), layout.column_of(self.hash.x[slot]));
        let reach = Group::new(Scalar, self, slot).longest_reach().max(SAME_PLACE);
        let candidates = self.candidates(strip, [column; 2]);
        with_vectors!(self.simd_level, simd => walls.among(Wide(simd), &candidates, reach))
    }

    /// One fish's sums, and the slots of the others that count towards them.
    pub(super) fn explain(&self, slot: usize) -> (Neighbours, Vec<usize>) {
        let walls = self.obstacles.can_hide().then(|| Walls::around(self, slot)).flatten();
        let mut sums = [Neighbours::default()];
        let counted = RefCell::default();
        self.run_singly(self.crowds.turn_of(slot), &mut sums, walls.as_ref(), Some(&counted));
        let mut others = counted.into_inner();
        others.retain(|&other| other != slot);
        (sums[0], others)
    }

    /// The fast path: as many fish at once as there are lanes, with none hidden from another.
    #[inline(always)]
    fn run_in_groups<L: Lanes>(&self, lanes: L, first: usize, out: &mut [Neighbours]) {
        with_sums!(self.sum_in_groups::<L>(lanes, first, out));
    }

    #[inline(always)]
    fn sum_in_groups<L: Lanes, S: Sums<L>>(&self, lanes: L, first: usize, out: &mut [Neighbours]) {
        let end = first + out.len();
        let mut next = first;
        let mut windows = Vec::with_capacity(4 * GROUPS_SIFTED_TOGETHER);
        let mut groups = Vec::with_capacity(GROUPS_SIFTED_TOGETHER);
        while next < end {
            windows.clear();
            groups.clear();
            let strip = self.hash.layout.strip_of(self.hash.y[next]);
            let strip_end = self.hash.start_of(strip, self.hash.layout.columns).min(end);
            while next < strip_end && groups.len() < GROUPS_SIFTED_TOGETHER {
                let slots = next..(next + L::COUNT).min(strip_end);
                let start = windows.len();
                let (columns, wraps) = self.span_of(strip, &slots);
                self.sift(
                    Sieve::new(lanes, self.hash, next),
                    strip,
                    columns,
                    wraps,
                    #[inline(always)]
                    |window| windows.push(window),
                );
                next = slots.end;
                groups.push((slots, start..windows.len(), wraps));
            }
            for (slots, own, wraps) in &groups {
                let mut group = Group::new(lanes, self, slots.start);
                let candidates = &windows[own.clone()];
                let out = &mut out[slots.start - first..slots.end - first];
                // With a constant in each call, the compiler makes a loop for each case.
                let undone = if *wraps {
                    self.sum_group::<L, S>(&mut group, candidates, true, out)
                } else {
                    self.sum_group::<L, S>(&mut group, candidates, false, out)
                };
                for lane in ones(undone & ((1 << out.len()) - 1)).map(|lane| lane as usize) {
                    self.run_singly(slots.start + lane, &mut out[lane..=lane], None, None);
                }
            }
        }
    }

    /// The first and the last column of the group in some slots of a strip, and whether it may see across
    /// a wrapped edge.
    #[inline(always)]
    fn span_of(&self, strip: u32, slots: &Range<usize>) -> ([u32; 2], bool) {
        let layout = &self.hash.layout;
        let left = layout.column_of(self.hash.x[slots.start]);
        let right = layout.column_of(self.hash.x[slots.end - 1]);
        ([left, right], layout.may_wrap_around(strip, left..=right))
    }

    /// Calls back with those of a group's candidates that pass its sieve.
    #[inline(always)]
    fn sift<L: Lanes>(
        &self,
        sieve: Sieve<L>,
        strip: u32,
        columns: [u32; 2],
        wraps: bool,
        found: impl FnMut(Window),
    ) {
        if wraps {
            sieve.sift(&self.candidates_round_edges(strip, columns), true, found);
        } else {
            sieve.sift(&self.candidates(strip, columns), false, found);
        }
    }

    /// Returns a bit for each lane that is left to the general path.
    #[inline(always)]
    fn sum_group<L: Lanes, S: Sums<L>>(
        &self,
        group: &mut Group<L>,
        candidates: &[Window],
        wraps: bool,
        out: &mut [Neighbours],
    ) -> u64 {
        let undone =
            if self.nearest > 0 { limit_to_nearest(group, self, candidates, wraps) } else { 0 };
        if undone != u64::MAX {
            let mut sums = S::new(group.lanes);
            for &window in candidates {
                group.offer(self, &mut sums, window, wraps, nothing_hidden);
            }
            sums.finish(self, group, out);
        }
        undone
    }

    /// The general path, for fish whose neighbours differ from those of the fish beside them: each
    /// chooses its nearest, or `walls` hide some. The slots that count are added to `counted`.
    #[inline(never)]
    fn run_singly(
        &self,
        first: usize,
        out: &mut [Neighbours],
        walls: Option<&Walls>,
        counted: Option<&RefCell<Vec<usize>>>,
    ) {
        let is_hidden = |other| {
            let is_hidden = walls.is_some_and(|walls| walls.hide(other));
            if !is_hidden && let Some(counted) = counted {
                counted.borrow_mut().push(other);
            }
            is_hidden
        };
        if self.nearest > 0 {
            // Most fish have no walls, and then need no call for each neighbour.
            let may_ask = walls.is_some() || counted.is_some();
            let is_hidden = |other| may_ask && is_hidden(other);
            with_sums!(self.sum_nearest::<Scalar>(Scalar, first, out, is_hidden));
        } else {
            with_sums!(self.sum_singly::<Scalar>(Scalar, first, out, is_hidden));
        }
    }

    fn sum_singly<L: Lanes, S: Sums<L>>(
        &self,
        lane: L,
        first: usize,
        out: &mut [Neighbours],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        for (slot, out) in (first..).zip(out.chunks_mut(1)) {
            let strip = self.hash.layout.strip_of(self.hash.y[slot]);
            let group = Group::new(lane, self, slot);
            let mut sums = S::new(lane);
            let (columns, wraps) = self.span_of(strip, &(slot..slot + 1));
            self.sift(Sieve::new(lane, self.hash, slot), strip, columns, wraps, |window| {
                group.offer(self, &mut sums, window, wraps, is_hidden);
            });
            sums.finish(self, &group, out);
        }
    }

    fn sum_nearest<L: Lanes, S: Sums<L>>(
        &self,
        lane: L,
        first: usize,
        out: &mut [Neighbours],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        let mut chosen = Chosen::new(self);
        for (turn, out) in (first..).zip(out.chunks_mut(1)) {
            let slot = self.crowds.slot_at(turn);
            let group = Group::new(lane, self, slot);
            let mut sums = S::new(lane);
            for other in chosen.around(slot, lane.store(group.longest_reach())[0].max(SAME_PLACE)) {
                let alone = Window { first: other, chosen: 1 };
                group.offer(self, &mut sums, alone, self.hash.layout.wraps, is_hidden);
            }
            sums.finish(self, &group, out);
        }
    }

    /// The slots of the fish in some stacks of a strip and in the stacks round them, as a range for
    /// each of the three strips.
    #[inline(always)]
    fn candidates(&self, strip: u32, [left, right]: [u32; 2]) -> [Range<usize>; 3] {
        let hash = self.hash;
        let [columns, _] = around(left, right, hash.layout.columns, false);
        let mut candidates = [0..0, 0..0, 0..0];
        for (slots, strip) in candidates.iter_mut().zip([strip.wrapping_sub(1), strip, strip + 1]) {
            if strip < hash.layout.strips {
                *slots = hash.start_of(strip, columns.start)..hash.start_of(strip, columns.end);
            }
        }
        candidates
    }

    /// The same at a wrapped edge, where the near stacks of a strip may fall into two ranges.
    #[inline(never)]
    fn candidates_round_edges(&self, strip: u32, [left, right]: [u32; 2]) -> [Range<usize>; 6] {
        let hash = self.hash;
        let near_strips = around(strip, strip, hash.layout.strips, true).into_iter().flatten();
        let near_columns = around(left, right, hash.layout.columns, true);
        let mut candidates: [Range<usize>; 6] = Default::default();
        for (in_strip, strip) in candidates.chunks_mut(2).zip(near_strips) {
            for (slots, columns) in in_strip.iter_mut().zip(&near_columns) {
                *slots = hash.start_of(strip, columns.start)..hash.start_of(strip, columns.end);
            }
        }
        candidates
    }
}

#[inline(always)]
fn nothing_hidden(_slot: usize) -> bool {
    false
}
