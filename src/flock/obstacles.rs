//! The places where a fish cannot be, one bit for each cell. `habitat` fills it in.

use bevy::prelude::*;

const BITS: usize = u64::BITS as usize;

/// A mask of blocked cells. Nothing outside the world is blocked.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Obstacles {
    size: IVec2,
    /// Columns 64 cells wide, one after another, so that a small square is a short run of words.
    words: Vec<u64>,
    blocked: usize,
}

impl Obstacles {
    /// A mask with nothing blocked.
    pub(crate) fn new(size: IVec2) -> Self {
        Self {
            size,
            words: vec![0; (size.x as usize).div_ceil(BITS) * size.y as usize],
            blocked: 0,
        }
    }

    /// Replaces the 64 cells from `start` rightwards, lowest bit first. `start.x` is a multiple of 64.
    pub(crate) fn set_word(&mut self, start: IVec2, bits: u64) {
        if self.covers(start) {
            let index = self.word_index(start);
            let old = std::mem::replace(&mut self.words[index], bits);
            self.blocked = self.blocked - old.count_ones() as usize + bits.count_ones() as usize;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.blocked == 0
    }

    /// Whether a cell is inside the world.
    #[inline]
    pub(crate) fn covers(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size.as_uvec2()).all()
    }

    #[inline]
    pub(crate) fn blocks(&self, cell: IVec2) -> bool {
        self.covers(cell) && self.words[self.word_index(cell)] >> (cell.x as usize % BITS) & 1 == 1
    }

    /// Whether anything is blocked in the square that reaches this far from a cell of the world.
    pub(super) fn any_near(&self, centre: IVec2, reach: i32) -> bool {
        let (low, high) = ((centre - reach).max(IVec2::ZERO), (centre + reach).min(self.size - 1));
        (low.x & !(BITS as i32 - 1)..=high.x).step_by(BITS).any(|left| {
            let from = |x: i32| u64::MAX.unbounded_shl((x - left).max(0) as u32);
            let rows = &self.words[self.word_index(IVec2::new(left, low.y))..]
                [..=(high.y - low.y) as usize];
            rows.iter().fold(0, |any, row| any | row) & from(low.x) & !from(high.x + 1) != 0
        })
    }

    #[inline]
    fn word_index(&self, cell: IVec2) -> usize {
        cell.x as usize / BITS * self.size.y as usize + cell.y as usize
    }

    /// Numbers the free cells, so that one can be drawn at random however few there are.
    pub(super) fn free_cells(&self) -> FreeCells<'_> {
        let totals = (0..self.words.len()).scan(0, |total, index| {
            *total += self.free_bits(index).count_ones();
            Some(*total)
        });
        FreeCells { obstacles: self, running_totals: totals.collect() }
    }

    fn word_start(&self, index: usize) -> IVec2 {
        IVec2::new(index as i32 / self.size.y * BITS as i32, index as i32 % self.size.y)
    }

    fn free_bits(&self, index: usize) -> u64 {
        let outside = u64::MAX.unbounded_shl((self.size.x - self.word_start(index).x) as u32);
        !self.words[index] & !outside
    }
}

/// The cells that are not blocked, by number.
pub(super) struct FreeCells<'a> {
    obstacles: &'a Obstacles,
    running_totals: Vec<u32>,
}

impl FreeCells<'_> {
    pub(super) fn count(&self) -> u32 {
        self.running_totals.last().copied().unwrap_or(0)
    }

    /// The free cell with a number below [`Self::count`].
    pub(super) fn nth(&self, number: u32) -> IVec2 {
        let index = self.running_totals.partition_point(|&total| total <= number);
        let mut bits = self.obstacles.free_bits(index);
        for _ in number + 1..self.running_totals[index] {
            bits &= bits - 1;
        }
        self.obstacles.word_start(index) + IVec2::X * bits.trailing_zeros() as i32
    }
}
