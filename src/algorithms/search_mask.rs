//! A set of cells with fast searches of rectangles, lines and the nearest member.

use std::ops::Deref;

use bevy::prelude::*;

use super::{CellMask, cells_along};

const BITS: usize = u64::BITS as usize;
/// A word of one level of a [`SearchMask`] is the union of this many of the level below.
const FAN: usize = 4;

/// A [`CellMask`] that can test a small rectangle in a fixed number of steps. Fish ask that many times
/// in each tick, and a loop over the rectangle's rows would end unpredictably each time.
#[derive(Clone, Debug, Default)]
pub(crate) struct SearchMask {
    cells: CellMask,
    /// For each word of `cells`, the union of the 4 and of the 16 words from there upwards. Those
    /// that would reach past the top of the world are not used.
    unions: [Vec<u64>; 2],
}

impl Deref for SearchMask {
    type Target = CellMask;

    fn deref(&self) -> &CellMask {
        &self.cells
    }
}

impl SearchMask {
    /// Makes a mask for a world of this size, which holds every cell if `full`, and otherwise none.
    pub(crate) fn new(size: IVec2, full: bool) -> Self {
        let cells = CellMask::new(size, full);
        // Memory that is zeroed is not touched until it is used, which a copy would be.
        let level = || if full { cells.words().to_vec() } else { vec![0; cells.words().len()] };
        Self { unions: [level(), level()], cells }
    }

    /// Replaces the words from `corner` upwards, and calls back with the start of each that changed
    /// and with the cells that did. `corner.x` is a multiple of 64.
    pub(crate) fn set_words(
        &mut self,
        corner: IVec2,
        words: impl Iterator<Item = u64>,
        mut on_change: impl FnMut(IVec2, u64),
    ) {
        let mut changed_rows = None;
        for (start, word) in (corner.y..).map(|y| corner.with_y(y)).zip(words) {
            if self.cells.word(start) == word {
                continue;
            }
            let flipped = self.cells.set_word(start, word);
            if flipped != 0 {
                on_change(start, flipped);
                changed_rows.get_or_insert([start.y as usize; 2])[1] = start.y as usize;
            }
        }
        let Some([lowest, highest]) = changed_rows else { return };
        let (bottom, height) = (self.word_index(corner.with_y(0)), self.size().y as usize);
        let (mut below, mut step) = (self.cells.words(), 1);
        for level in &mut self.unions {
            let span = FAN * step;
            let ys = (lowest + 1).saturating_sub(span)
                ..(highest + 1).min((height + 1).saturating_sub(span));
            for index in ys.map(|y| bottom + y) {
                level[index] = (0..FAN).fold(0, |any, nth| any | below[index + nth * step]);
            }
            (below, step) = (level, span);
        }
    }

    /// Whether the set has any cell within `reach` of `centre` along both axes. The centre must be
    /// inside the world.
    #[inline]
    pub(crate) fn any_near(&self, centre: IVec2, reach: i32) -> bool {
        self.any_within(centre - reach, centre + reach)
    }

    /// Whether the set has any cell in the rectangle with these lowest and highest cells, which
    /// must overlap the world.
    #[inline]
    pub(crate) fn any_within(&self, low: IVec2, high: IVec2) -> bool {
        let low = low.max(IVec2::ZERO);
        let high = high.min(self.size() - 1);
        if (high - low).max_element() >= BITS as i32 {
            return self.any_in_parts(low, high);
        }
        let rows = (high.y - low.y) as usize + 1;
        let level = usize::from(rows >= FAN) + usize::from(rows >= FAN * FAN);
        let words = [self.cells.words(), &self.unions[0], &self.unions[1]][level];
        let span = [1, FAN, FAN * FAN][level];
        // The unions may overlap each other, and so may the two columns.
        let in_column_of = |x: i32| {
            let words = &words[self.word_index(low.with_x(x))..][..=rows - span];
            (0..FAN).fold(0, |any, nth| any | words[(nth * span).min(rows - span)])
        };
        let both = u128::from(in_column_of(high.x)) << BITS | u128::from(in_column_of(low.x));
        let from_left = (both >> (low.x as usize % BITS)) as u64;
        from_left << (BITS as i32 - 1 - (high.x - low.x)) != 0
    }

    /// As [`Self::any_within`], for a large rectangle inside the world.
    fn any_in_parts(&self, low: IVec2, high: IVec2) -> bool {
        let xs = (low.x..=high.x).step_by(BITS);
        let mut corners =
            xs.flat_map(|x| (low.y..=high.y).step_by(BITS).map(move |y| IVec2::new(x, y)));
        corners.any(|corner| self.any_within(corner, high.min(corner + BITS as i32 - 1)))
    }

    /// Whether the set has any cell on the line between two cells of the world.
    #[inline]
    pub(crate) fn any_between(&self, from: IVec2, to: IVec2) -> bool {
        self.any_within(from.min(to), from.max(to))
            && cells_along(from, to).any(|cell| self.contains(cell))
    }

    /// As [`CellMask::nearest`], but quick where no cell is near.
    pub(crate) fn nearest(
        &self,
        centre: IVec2,
        reach: i32,
        is_wanted: impl Fn(IVec2) -> bool,
    ) -> Option<IVec2> {
        if !self.any_near(centre, reach) {
            return None;
        }
        self.cells.nearest(centre, reach, is_wanted)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_rectangle_has_a_cell_exactly_if_a_look_at_each_finds_one_also_after_changes() {
        let mut rng = crate::testing::rng(8);
        let mut answers = [0; 2];
        for round in 0..60 {
            let size = IVec2::new(rng.random_range(1..200), rng.random_range(1..150));
            let mut mask = SearchMask::new(size, round % 2 == 0);
            for _ in 0..12 {
                let corner = IVec2::new(
                    rng.random_range(0..size.x) / 64 * 64,
                    rng.random_range(0..size.y) / 64 * 64,
                );
                let word = |_| u64::from(rng.random_ratio(1, 20)) << rng.random_range(0..64);
                mask.set_words(corner, (0..64).map(word), |_, _| {});
                for _ in 0..20 {
                    let inside =
                        IVec2::new(rng.random_range(0..size.x), rng.random_range(0..size.y));
                    let mut reach = || rng.random_range(0..100) >> rng.random_range(0..6);
                    let [low, high] =
                        [-1, 1].map(|sign| inside + sign * IVec2::new(reach(), reach()));
                    let expected = (low.x..=high.x)
                        .any(|x| (low.y..=high.y).any(|y| mask.contains(IVec2::new(x, y))));
                    assert_eq!(mask.any_within(low, high), expected, "{low} to {high} in {size}");
                    answers[usize::from(expected)] += 1;
                }
            }
        }
        assert!(answers.iter().all(|&count| count > 1000), "{answers:?}");
    }
}
