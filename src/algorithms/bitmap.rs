//! A set of the cells of an area, one bit each, with operations on all of them at once.

use std::ops::{BitAnd, BitOr, Range, Sub};

use bevy::prelude::*;

use super::{bits_within, ones, those_that_hold};

const BITS: usize = u64::BITS as usize;

/// A set of cells of a rectangular area, whose places count from its lower left cell.
///
/// `&`, `|` and `-` give the intersection, the union and the difference of two sets of one size. A
/// set that is given by value on the left lends its memory to the result.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bitmap {
    /// The cells, row by row. An empty word ends each row and an empty row lies below and above
    /// them all, so that a loop can read any word's neighbours without a test.
    words: Vec<u64>,
    stride: usize,
    height: usize,
}

impl Bitmap {
    /// An empty set, `columns` words wide.
    pub(crate) fn new(columns: usize, height: usize) -> Self {
        let stride = columns + 1;
        Self { words: vec![0; stride * (height + 2)], stride, height }
    }

    /// An empty set with room for at least this many cells each way.
    pub(crate) fn covering(size: IVec2) -> Self {
        Self::new((size.x as usize).div_ceil(BITS), size.y as usize)
    }

    pub(crate) fn cleared(&self) -> Self {
        Self::new(self.columns(), self.height)
    }

    pub(crate) fn columns(&self) -> usize {
        self.stride - 1
    }

    pub(crate) fn height(&self) -> usize {
        self.height
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.words.iter().fold(0, |any, word| any | word) == 0
    }

    /// How many cells the set has.
    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    /// The words of a row. The rows just below and just above the area can be read too, and are
    /// empty.
    #[inline(always)]
    pub(crate) fn row(&self, y: i32) -> &[u64] {
        &self.words[(y + 1) as usize * self.stride..][..self.columns()]
    }

    #[inline(always)]
    pub(crate) fn word(&self, column: usize, y: usize) -> u64 {
        self.words[(y + 1) * self.stride + column]
    }

    #[inline(always)]
    pub(crate) fn word_mut(&mut self, column: usize, y: usize) -> &mut u64 {
        &mut self.words[(y + 1) * self.stride + column]
    }

    /// Cuts the set into bands of some rows each, which threads can write side by side.
    pub(crate) fn bands_mut(&mut self, rows_each: usize) -> impl Iterator<Item = BitmapBand<'_>> {
        let stride = self.stride;
        let bands = self.words[stride..][..stride * self.height].chunks_mut(stride * rows_each);
        bands.map(move |words| BitmapBand { words, stride })
    }

    /// Whether a place is inside the area.
    #[inline(always)]
    pub(crate) fn covers(&self, at: IVec2) -> bool {
        (at.x as u32 as usize) < self.columns() * BITS && (at.y as u32 as usize) < self.height
    }

    /// Whether a cell is in the set. No place outside the area is.
    #[inline(always)]
    pub(crate) fn contains(&self, at: IVec2) -> bool {
        let x = at.x as usize;
        self.covers(at) && self.word(x / BITS, at.y as usize) >> (x % BITS) & 1 == 1
    }

    /// A window on the set: for each of `N` rows from `corner` upwards, the 64 cells from there
    /// rightwards. The corner may lie outside the area.
    #[inline(always)]
    pub(crate) fn rows_from<const N: usize>(&self, corner: IVec2) -> [u64; N] {
        let column = corner.x.div_euclid(BITS as i32);
        let bit = corner.x.rem_euclid(BITS as i32);
        if !(-1..self.columns() as i32).contains(&column) {
            return [0; N];
        }
        // This is a plain loop because `from_fn` is not always inlined.
        let mut rows = [0; N];
        for (y, row) in (corner.y..).zip(&mut rows) {
            if (y as u32 as usize) < self.height {
                let first = ((y + 1) * self.stride as i32 + column) as usize;
                let both =
                    u128::from(self.words[first]) | u128::from(self.words[first + 1]) << BITS;
                *row = (both >> bit) as u64;
            }
        }
        rows
    }

    /// Whether any cell of a rectangle, which must be at most 64 cells wide, is in the set.
    #[inline(always)]
    pub(crate) fn has_any_in(&self, rect: IRect) -> bool {
        let rect = rect.intersect(self.bounds());
        !rect.is_empty() && self.fold_rows(rect, 0, u128::bitor) != 0
    }

    /// The same for all of its cells.
    #[inline(always)]
    pub(crate) fn has_all_in(&self, rect: IRect) -> bool {
        rect.intersect(self.bounds()) == rect
            && self.fold_rows(rect, u128::MAX, u128::bitand) == bits_within(0, 0..rect.width())
    }

    #[inline(always)]
    fn bounds(&self) -> IRect {
        IRect {
            min: IVec2::ZERO,
            max: IVec2::new((self.columns() * BITS) as i32, self.height as i32),
        }
    }

    /// Combines the rows of a rectangle inside the area, and returns a bit for each of its columns.
    #[inline(always)]
    fn fold_rows(&self, rect: IRect, start: u128, combine: impl Fn(u128, u128) -> u128) -> u64 {
        let left = rect.min.x as usize;
        let mut combined = start;
        for y in rect.min.y..rect.max.y {
            let words = &self.words[(y + 1) as usize * self.stride + left / BITS..][..2];
            combined = combine(combined, u128::from(words[0]) | u128::from(words[1]) << BITS);
        }
        (combined >> (left % BITS)) as u64 & bits_within(0, 0..rect.width())
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, at: IVec2) {
        *self.word_mut(at.x as usize / BITS, at.y as usize) |= 1 << (at.x as usize % BITS);
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, at: IVec2) {
        *self.word_mut(at.x as usize / BITS, at.y as usize) &= !(1 << (at.x as usize % BITS));
    }

    pub(crate) fn relocate(&mut self, from: IVec2, to: IVec2) {
        self.remove(from);
        self.insert(to);
    }

    /// How many of a cell and the eight around it are in the set.
    #[inline(always)]
    pub(crate) fn count_around(&self, at: IVec2) -> u32 {
        let bit = at.x as usize % BITS;
        if (1..BITS - 1).contains(&bit) {
            let below = at.y as usize * self.stride + at.x as usize / BITS;
            let three = |row: usize| self.words[below + row * self.stride] >> (bit - 1) & 0b111;
            return (three(0) | three(1) << 3 | three(2) << 6).count_ones();
        }
        let around = (0..9).map(|nth| at + IVec2::new(nth % 3 - 1, nth / 3 - 1));
        around.filter(|&cell| self.contains(cell)).count() as u32
    }

    /// The cells of the set, with the bottom row first and from left to right within a row.
    pub(crate) fn cells(&self) -> Vec<IVec2> {
        let mut cells = Vec::new();
        for (nth, words) in self.words.chunks(32).enumerate() {
            if words.iter().fold(0, |any, word| any | word) == 0 {
                continue;
            }
            // Growing from nothing would move the list several times.
            cells.reserve(self.height);
            for index in
                those_that_hold(words.iter().map(|&word| word != 0)).map(|it| 32 * nth + it)
            {
                let start = IVec2::new(
                    (index % self.stride * BITS) as i32,
                    (index / self.stride) as i32 - 1,
                );
                for bit in ones(self.words[index]) {
                    cells.push(start + IVec2::X * bit);
                }
            }
        }
        cells
    }

    /// The first of [`Self::cells`].
    pub(crate) fn first(&self) -> Option<IVec2> {
        let index = self.words.iter().position(|&word| word != 0)?;
        let x = index % self.stride * BITS + self.words[index].trailing_zeros() as usize;
        Some(IVec2::new(x as i32, (index / self.stride) as i32 - 1))
    }

    /// A flood fill: the cells of the set that are connected to `seed` through shared edges.
    pub(crate) fn flooded_from(&self, seed: IVec2) -> Self {
        let mut flood = self.cleared();
        flood.insert(seed);
        let inner = self.stride..self.words.len() - self.stride;
        loop {
            let mut has_grown = false;
            for i in inner.clone().chain(inner.clone().rev()) {
                let words = &mut flood.words;
                let from_sides = words[i - 1] >> (BITS - 1) | words[i + 1] << (BITS - 1);
                let near = words[i - self.stride] | words[i + self.stride] | from_sides;
                let seeds = (near | words[i]) & self.words[i];
                if seeds != 0 && words[i] != self.words[i] {
                    let runs = runs_through(seeds, self.words[i]);
                    has_grown |= std::mem::replace(&mut words[i], runs) != runs;
                }
            }
            if !has_grown {
                return flood;
            }
        }
    }

    /// Calls `found` with the range of x of each run of cells in a row, from left to right.
    #[inline(always)]
    pub(crate) fn for_each_run(&self, y: i32, mut found: impl FnMut(Range<i32>)) {
        let with_end = &self.words[(y + 1) as usize * self.stride..][..self.stride];
        let mut start = 0;
        let mut carry = 0;
        for (column, &word) in with_end.iter().enumerate() {
            for bit in ones(word ^ (word << 1 | carry)) {
                let x = (column * BITS) as i32 + bit;
                if word >> bit & 1 == 1 {
                    start = x;
                } else {
                    found(start..x);
                }
            }
            carry = word >> (BITS - 1);
        }
    }

    /// Calls `found` with the x and the range of y of each vertical run of cells.
    #[inline(always)]
    pub(crate) fn for_each_upright_run(&self, mut found: impl FnMut(i32, Range<i32>)) {
        let mut starts = vec![0; self.columns() * BITS];
        for y in 0..=self.height as i32 {
            for (column, (&word, &below)) in self.row(y).iter().zip(self.row(y - 1)).enumerate() {
                for bit in ones(word ^ below) {
                    let x = column * BITS + bit as usize;
                    if word >> bit & 1 == 1 {
                        starts[x] = y;
                    } else {
                        found(x as i32, starts[x]..y);
                    }
                }
            }
        }
    }

    /// The cells of `among` that `pick` chooses. `pick` is told, for 64 cells at a time, which of
    /// them and of their four neighbours are in this set, and returns a bit for each cell to keep.
    #[inline(always)]
    pub(crate) fn select(&self, among: &Self, pick: impl Fn(Neighbourhood) -> u64) -> Self {
        let mut chosen = among.clone();
        let stride = self.stride;
        let count = stride * self.height;
        let from = |start: usize| &self.words[start..][..count];
        let [below, before, own, after, above] =
            [0, stride - 1, stride, stride + 1, 2 * stride].map(from);
        for (i, word) in chosen.words[stride..][..count].iter_mut().enumerate() {
            *word &= pick(Neighbourhood {
                own: own[i],
                left: own[i] << 1 | before[i] >> (BITS - 1),
                right: own[i] >> 1 | after[i] << (BITS - 1),
                below: below[i],
                above: above[i],
            });
        }
        chosen
    }

    /// The cells of `among` that are in this set or share an edge with a cell of it.
    #[inline(always)]
    pub(crate) fn grown(&self, among: &Self) -> Self {
        self.select(among, |it| it.own | it.left | it.right | it.below | it.above)
    }
}

/// Some consecutive rows of a [`Bitmap`], which count from the lowest of them.
#[derive(Default)]
pub(crate) struct BitmapBand<'a> {
    words: &'a mut [u64],
    stride: usize,
}

impl BitmapBand<'_> {
    #[inline(always)]
    pub(crate) fn word_mut(&mut self, column: usize, row: usize) -> &mut u64 {
        &mut self.words[row * self.stride + column]
    }
}

/// The runs of ones in `word` that contain a bit of `seeds`, which must itself be a subset of
/// `word`.
pub(crate) fn runs_through(seeds: u64, word: u64) -> u64 {
    // Adding a seed carries from it to the upper end of its run. Reversing the bits does the same
    // downwards.
    let upwards = |seeds: u64, word: u64| ((word.wrapping_add(seeds) ^ word) | seeds) & word;
    upwards(seeds, word) | upwards(seeds.reverse_bits(), word.reverse_bits()).reverse_bits()
}

/// Five masks over 64 cells of a row: whether each cell is in a set, and whether its neighbour on
/// each side is.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood {
    pub own: u64,
    pub left: u64,
    pub right: u64,
    pub below: u64,
    pub above: u64,
}

macro_rules! set_operation {
    ($trait:ident::$method:ident, $combine:expr) => {
        impl $trait for &Bitmap {
            type Output = Bitmap;

            #[inline(always)]
            fn $method(self, other: Self) -> Bitmap {
                let words = self.words.iter().zip(&other.words).map(|(&a, &b)| $combine(a, b));
                Bitmap { words: words.collect(), ..*self }
            }
        }

        impl $trait<&Self> for Bitmap {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: &Self) -> Self {
                for (word, &other) in self.words.iter_mut().zip(&other.words) {
                    *word = $combine(*word, other);
                }
                self
            }
        }
    };
}

set_operation!(BitAnd::bitand, |a: u64, b: u64| a & b);
set_operation!(BitOr::bitor, |a: u64, b: u64| a | b);
set_operation!(Sub::sub, |a: u64, b: u64| a & !b);

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_rectangle_has_any_or_all_of_its_cells_in_a_set_if_a_look_at_each_says_so_also_at_the_edges()
     {
        let mut rng = crate::testing::rng(2);
        let mut answers = [[0; 2]; 2];
        for one_in in [1, 30, 2000] {
            let mut set = Bitmap::new(3, 20);
            let everywhere = (0..192).flat_map(|x| (0..20).map(move |y| IVec2::new(x, y)));
            everywhere.filter(|_| rng.random_ratio(1, one_in)).for_each(|at| set.insert(at));
            for _ in 0..1000 {
                let min = IVec2::new(rng.random_range(-70..200), rng.random_range(-8..24));
                let max = min + IVec2::new(rng.random_range(1..=64), rng.random_range(1..8));
                let mut cells =
                    (min.x..max.x).flat_map(|x| (min.y..max.y).map(move |y| IVec2::new(x, y)));
                let expected =
                    [cells.clone().any(|at| set.contains(at)), cells.all(|at| set.contains(at))];
                let rect = IRect { min, max };
                assert_eq!([set.has_any_in(rect), set.has_all_in(rect)], expected, "{rect:?}");
                (0..2).for_each(|nth| answers[nth][usize::from(expected[nth])] += 1);
            }
        }
        assert!(answers.as_flattened().iter().all(|&count| count > 100), "{answers:?}");
    }
}
