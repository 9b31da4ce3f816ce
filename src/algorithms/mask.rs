//! A set of the cells of a world, one bit each.

use bevy::prelude::*;

const BITS: usize = u64::BITS as usize;

/// A set of cells of a world. A place outside the world is never in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct CellMask {
    size: IVec2,
    /// The cells, stored in columns that are 64 cells wide, so that a small square is a short run
    /// of words.
    words: Vec<u64>,
    count: usize,
}

/// A mask over the 64 cells from x = `left` rightwards, with a bit set for each that lies in the
/// range `xs`.
#[inline]
pub(crate) fn bits_within(left: i32, xs: std::ops::Range<i32>) -> u64 {
    let from = |x: i32| u64::MAX.unbounded_shl((x - left).max(0) as u32);
    from(xs.start) & !from(xs.end)
}

impl CellMask {
    /// Makes a mask for a world of this size, which holds every cell if `full`, and otherwise none.
    pub(crate) fn new(size: IVec2, full: bool) -> Self {
        let mut mask = Self {
            size,
            words: vec![0; (size.x as usize).div_ceil(BITS) * size.y as usize],
            count: 0,
        };
        if full {
            for index in 0..mask.words.len() {
                mask.set_word(mask.word_start(index), u64::MAX);
            }
        }
        mask
    }

    /// Replaces the 64 cells from `start` rightwards, lowest bit first, and returns those that
    /// changed. `start.x` is a multiple of 64.
    pub(crate) fn set_word(&mut self, start: IVec2, bits: u64) -> u64 {
        if !self.covers(start) {
            return 0;
        }
        let index = self.word_index(start);
        let bits = bits & bits_within(start.x, 0..self.size.x);
        let old = std::mem::replace(&mut self.words[index], bits);
        self.count = self.count - old.count_ones() as usize + bits.count_ones() as usize;
        old ^ bits
    }

    /// The 64 cells from `start` rightwards, lowest bit first. `start.x` must be a multiple of 64.
    #[inline]
    pub(crate) fn word(&self, start: IVec2) -> u64 {
        if self.covers(start) { self.words[self.word_index(start)] } else { 0 }
    }

    /// Adds a cell, or takes it out.
    #[inline]
    pub(crate) fn set(&mut self, cell: IVec2, is_held: bool) {
        if self.covers(cell) && self.contains(cell) != is_held {
            let index = self.word_index(cell);
            self.words[index] ^= 1 << (cell.x as usize % BITS);
            self.count = if is_held { self.count + 1 } else { self.count - 1 };
        }
    }

    /// Adds the cells with a range of x in one row. They must lie inside the world.
    pub(crate) fn insert_run(&mut self, y: i32, xs: std::ops::Range<i32>) {
        let first_word = xs.start & !(BITS as i32 - 1);
        for left in (first_word..xs.end).step_by(BITS) {
            let start = IVec2::new(left, y);
            let old = self.words[self.word_index(start)];
            self.set_word(start, old | bits_within(left, xs.clone()));
        }
    }

    /// The cells of the set as runs, each a y and a range of x. A run is split wherever x is a
    /// multiple of 64.
    pub(crate) fn runs(&self) -> impl Iterator<Item = (i32, std::ops::Range<i32>)> {
        let filled = self.words.iter().enumerate().filter(|(_, word)| **word != 0);
        filled.flat_map(|(index, &word)| runs_in(self.word_start(index), word))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The width and the height of the world, in cells.
    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    /// Whether a cell is inside the world.
    #[inline]
    pub(crate) fn covers(&self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub(crate) fn contains(&self, cell: IVec2) -> bool {
        self.covers(cell) && self.words[self.word_index(cell)] >> (cell.x as usize % BITS) & 1 == 1
    }

    /// The nearest cell of the set that is within `reach` of `centre` and passes a test. The centre
    /// must be inside the world.
    pub(crate) fn nearest(
        &self,
        centre: IVec2,
        reach: i32,
        is_wanted: impl Fn(IVec2) -> bool,
    ) -> Option<IVec2> {
        let low = (centre - reach).max(IVec2::ZERO);
        let high = (centre + reach).min(self.size - 1);
        let mut nearest = None;
        let mut least = reach * reach + 1;
        for left in (low.x - low.x % BITS as i32..=high.x).step_by(BITS) {
            let bits = bits_within(left, low.x..high.x + 1);
            let rightwards = bits_within(left, centre.x..i32::MAX / 2);
            let rows = &self.words[self.word_index(low.with_x(left))..];
            for (y, row) in (low.y..=high.y).zip(rows).filter(|(_, row)| *row & bits != 0) {
                // In each word, only the nearest cell to the left of the centre and the nearest to
                // its right are candidates.
                let [before, after] = [!rightwards, rightwards].map(|side| row & bits & side);
                let candidates =
                    [before.checked_ilog2(), (after != 0).then(|| after.trailing_zeros())];
                for bit in candidates.into_iter().flatten() {
                    let cell = IVec2::new(left + bit as i32, y);
                    let squared_distance = cell.distance_squared(centre);
                    if squared_distance < least && is_wanted(cell) {
                        nearest = Some(cell);
                        least = squared_distance;
                    }
                }
            }
        }
        nearest
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(super) fn word_index(&self, cell: IVec2) -> usize {
        cell.x as usize / BITS * self.size.y as usize + cell.y as usize
    }

    /// Numbers the cells that are not in the set, so that one can be drawn at random however few
    /// there are.
    pub(crate) fn free_cells(&self) -> FreeCells<'_> {
        let totals = (0..self.words.len()).scan(0, |total, index| {
            *total += self.free_bits(index).count_ones();
            Some(*total)
        });
        FreeCells { mask: self, running_totals: totals.collect() }
    }

    fn word_start(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 / self.size.y * BITS as i32, index as i32 % self.size.y)
    }

    fn free_bits(&self, index: usize) -> u64 {
        !self.words[index] & bits_within(self.word_start(index).x, 0..self.size.x)
    }
}

/// The cells that are not in a mask, numbered from 0.
pub(crate) struct FreeCells<'a> {
    mask: &'a CellMask,
    running_totals: Vec<u32>,
}

impl FreeCells<'_> {
    pub(crate) fn count(&self) -> u32 {
        self.running_totals.last().copied().unwrap_or(0)
    }

    /// The free cell with a number below [`Self::count`].
    pub(crate) fn nth(&self, number: u32) -> IVec2 {
        let index = self.running_totals.partition_point(|&total| total <= number);
        let mut bits = self.mask.free_bits(index);
        for _ in number + 1..self.running_totals[index] {
            bits &= bits - 1;
        }
        self.mask.word_start(index) + IVec2::X * bits.trailing_zeros() as i32
    }
}

/// The runs of cells in a word that starts at a place, as a y and a range of x each.
pub(crate) fn runs_in(
    start: IVec2,
    word: u64,
) -> impl Iterator<Item = (i32, std::ops::Range<i32>)> {
    let ends = ones(word & !(word << 1)).zip(ones(word & !(word >> 1)));
    ends.map(move |(first, last)| (start.y, start.x + first..start.x + last + 1))
}

/// The indices of those of up to 32 tests that hold. The tests are made without a branch, so this is
/// quick if few hold.
#[inline(always)]
pub(crate) fn those_that_hold(tests: impl Iterator<Item = bool>) -> impl Iterator<Item = usize> {
    let bits = tests.enumerate().fold(0, |bits, (bit, holds)| bits | u32::from(holds) << bit);
    ones(bits.into()).map(|bit| bit as usize)
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32)?;
        word &= word - 1;
        Some(bit)
    })
}
