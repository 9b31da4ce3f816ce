//! Chooses the size and number of the spatial hash's buckets, and finds the bucket of a place.

use std::ops::{Range, RangeInclusive};

use bevy::prelude::*;

use crate::flock::{FlockRules, Region, SpeciesTable};

/// The most buckets for each fish. More would cost more to clear than they save in searching.
const BUCKETS_PER_FISH: usize = 6;
/// This many buckets are cheap however few fish there are.
const ALWAYS_AFFORDABLE: usize = 4096;

/// A smaller flock has strips of one row. It is mostly among walls, where fish are summed one by one.
const FISH_WORTH_TALL_STRIPS: usize = 4096;
/// So has one with more fish than this to a bucket, of which a few buckets already fill a vector.
const SPARSE: f32 = 2.0;
/// Any other has strips of two to the power of this many rows.
const TALL_STRIP_SHIFT: u32 = 2;

/// Square buckets, at least as wide as the largest radius.
///
/// They are numbered in *strips* of one row or several: from left to right, and upwards within each
/// *stack*, which is a strip's part of a column. In a strip of several rows, the fish that fill a vector
/// lie in a compact patch and not along a thin line, and so have fewer others round them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Layout {
    /// The side of a bucket, in flock units. The last bucket of a row or column covers whatever is
    /// left, and so may differ.
    pub side: f32,
    pub columns: u32,
    pub rows: u32,
    /// Each strip has `1 << strip_shift` rows, except perhaps the last.
    pub(in crate::flock) strip_shift: u32,
    pub(in crate::flock) strips: u32,
    /// A little more than the largest radius, to cover rounding.
    pub(in crate::flock) in_sight: f32,
    /// Whether buckets at opposite edges are neighbours.
    pub wraps: bool,
    per_unit: f32,
}

impl Layout {
    pub(crate) fn new(
        rules: &FlockRules,
        species_table: &SpeciesTable,
        region: &Region,
        fish: usize,
    ) -> Self {
        let longest = region.size.max_element();
        // The small additions cover rounding, so that fish in sight of each other are never two
        // buckets apart.
        let in_sight = species_table.sight(rules) * 1.0001 + longest * 1e-6;
        let most = (fish * BUCKETS_PER_FISH).max(ALWAYS_AFFORDABLE) as f32;
        let affordable_side = (region.size.element_product() / most).sqrt();
        // The last term is for a very thin region, in which a single row could have too many
        // buckets.
        let side = in_sight.max(affordable_side).max(longest / most);
        let wraps = rules.sees_across_edges();
        // Fish see across a wrapped edge only into the last bucket, so that one must not be
        // narrower than the others.
        let across = if wraps { (region.size / side).floor() } else { (region.size / side).ceil() };
        let UVec2 { x: columns, y: rows } = across.as_uvec2().max(UVec2::ONE);
        let is_sparse = fish as f32 <= SPARSE * columns as f32 * rows as f32;
        let is_tall = is_sparse && fish >= FISH_WORTH_TALL_STRIPS;
        let strip_shift = if is_tall { TALL_STRIP_SHIFT } else { 0 };
        let strips = rows.div_ceil(1 << strip_shift);
        Self { side, columns, rows, strip_shift, strips, in_sight, wraps, per_unit: side.recip() }
    }

    /// Whether a fish in these stacks may see another across an edge.
    #[inline(always)]
    pub(in crate::flock) fn may_wrap_around(
        &self,
        strip: u32,
        columns: RangeInclusive<u32>,
    ) -> bool {
        let is_inside = |first, last, count: u32| first > 0 && last + 1 < count;
        self.wraps
            && !(is_inside(strip, strip, self.strips)
                && is_inside(*columns.start(), *columns.end(), self.columns))
    }

    #[inline(always)]
    pub(in crate::flock) fn column_of(&self, x: f32) -> u32 {
        index(x * self.per_unit, self.columns)
    }

    #[inline(always)]
    pub(in crate::flock) fn row_of(&self, y: f32) -> u32 {
        index(y * self.per_unit, self.rows)
    }

    /// The number of a bucket.
    #[inline(always)]
    pub(super) fn bucket(&self, row: u32, column: u32) -> u32 {
        let within_stack = row & ((1 << self.strip_shift) - 1);
        self.first_bucket(row >> self.strip_shift, column) + within_stack
    }

    /// The number of the lowest bucket of a stack.
    #[inline(always)]
    pub(super) fn first_bucket(&self, strip: u32, column: u32) -> u32 {
        (strip * self.columns + column) << self.strip_shift
    }

    #[inline(always)]
    pub(in crate::flock) fn strip_of(&self, y: f32) -> u32 {
        self.row_of(y) >> self.strip_shift
    }
}

/// Rounds `along` down and clamps it to `0..count`. It avoids a cast from float to integer, which
/// does not vectorise.
#[inline(always)]
fn index(along: f32, count: u32) -> u32 {
    // From 2^23 up, floats are whole numbers and their bits count up by one. Adding this rounds a
    // number, and leaves it in the low bits.
    const WHOLE: f32 = 8_388_608.0;
    let along = if along > 0.0 { along } else { 0.0 };
    let last = (count - 1) as i32 as f32;
    let along = if along < last { along } else { last };
    let nearest = along + WHOLE;
    let was_rounded_up = nearest - WHOLE > along;
    nearest.to_bits() - WHOLE.to_bits() - u32::from(was_rounded_up)
}

/// The indices of the stacks `first..=last` on one axis, and of their neighbour on either side.
/// They come as two ascending ranges without repeats, of which the second is needed only across a
/// wrapped edge.
#[inline(always)]
pub(in crate::flock) fn around(first: u32, last: u32, count: u32, wraps: bool) -> [Range<u32>; 2] {
    let near = first.saturating_sub(1)..(last + 2).min(count);
    if wraps && first == 0 && near.end < count {
        [near, count - 1..count]
    } else if wraps && last == count - 1 && near.start > 0 {
        [0..1, near]
    } else {
        [near, 0..0]
    }
}
