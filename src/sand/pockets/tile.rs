//! The connected pieces of air within one tile.

use std::ops::Range;

use bevy::prelude::*;

use crate::algorithms::{bits_within, join_sets, ones, root_of};
use crate::sand::{Flag, Grid, RowBits, TILE};

/// For each row of a tile, a bit for each cell that is empty or holds gas.
pub(super) type AirMask = [u64; TILE];

#[inline]
pub(super) fn air_in(bits: &RowBits) -> u64 {
    !(bits.cells(Flag::Firm) | bits.cells(Flag::Loose))
}

pub(super) fn air_mask(grid: &Grid, corner: IVec2) -> AirMask {
    let in_world = bits_within(corner.x, 0..grid.size().x);
    let mut mask = [0; TILE];
    for (row, bits) in mask.iter_mut().zip(grid.tile_bits(corner)) {
        *row = air_in(bits) & in_world;
    }
    mask
}

/// A stretch of air in one row of a tile.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub start: u8,
    pub end: u8,
    pub piece: u16,
}

impl Run {
    pub(super) fn bits(self) -> u64 {
        bits_within(0, self.start.into()..self.end.into())
    }
}

/// A group of a tile's cells of air that are joined by their edges.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub volume: u32,
    /// Its lowest cell, and the leftmost of those, from the tile's corner.
    pub first: IVec2,
}

#[derive(Debug)]
pub(super) struct TileAir {
    pub mask: AirMask,
    /// A bit for each row whose leftmost cell is air, and the same for the rightmost.
    pub edges: [u64; 2],
    pub pieces: Vec<Piece>,
    /// Bottom row first, and from left to right.
    runs: Vec<Run>,
    /// The index of each row's first run, and then the number of runs.
    row_starts: [u16; TILE + 1],
}

impl TileAir {
    pub(super) fn new(mask: AirMask) -> Self {
        let count: u32 = mask.iter().map(|row| (row & !(row << 1)).count_ones()).sum();
        let mut runs: Vec<Run> = Vec::with_capacity(count as usize);
        let mut row_starts = [0; TILE + 1];
        let mut groups: Vec<u32> = (0..count).collect();
        let mut edges = [0; 2];
        for (y, &row) in mask.iter().enumerate() {
            edges[0] |= (row & 1) << y;
            edges[1] |= (row >> (TILE - 1)) << y;
            let first = runs.len();
            for (start, last) in ones(row & !(row << 1)).zip(ones(row & !(row >> 1))) {
                runs.push(Run { start: start as u8, end: last as u8 + 1, piece: 0 });
            }
            row_starts[y + 1] = runs.len() as u16;
            let below = if y == 0 { first } else { usize::from(row_starts[y - 1]) };
            for_each_overlap(&runs[below..first], &runs[first..], |lower, upper, _| {
                join_sets(&mut groups, [(below + lower) as u32, (first + upper) as u32]);
            });
        }

        let mut pieces: Vec<Piece> = Vec::new();
        for y in 0..TILE {
            for nth in usize::from(row_starts[y])..usize::from(row_starts[y + 1]) {
                let Run { start, end, .. } = runs[nth];
                let root = root_of(&mut groups, nth as u32) as usize;
                if root == nth {
                    runs[nth].piece = pieces.len() as u16;
                    pieces.push(Piece { volume: 0, first: IVec2::new(start.into(), y as i32) });
                }
                runs[nth].piece = runs[root].piece;
                pieces[usize::from(runs[nth].piece)].volume += u32::from(end - start);
            }
        }
        Self { mask, edges, pieces, runs, row_starts }
    }

    pub(super) fn row(&self, y: usize) -> &[Run] {
        &self.runs[self.runs_of(y)]
    }

    /// The piece that holds a cell, which is counted from the tile's corner.
    pub(super) fn piece_at(&self, x: usize, y: usize) -> Option<usize> {
        let row = self.mask[y];
        let earlier = ((row & !(row << 1)) << (TILE - 1 - x)).count_ones() as usize;
        (row >> x & 1 == 1).then(|| self.runs[self.runs_of(y).start + earlier - 1].piece.into())
    }

    fn runs_of(&self, y: usize) -> Range<usize> {
        self.row_starts[y].into()..self.row_starts[y + 1].into()
    }
}

/// Calls back with the indices of each two runs that share columns, and the number of those.
pub(super) fn for_each_overlap(
    one: &[Run],
    other: &[Run],
    mut found: impl FnMut(usize, usize, u32),
) {
    let (mut a, mut b) = (0, 0);
    while let (Some(first), Some(second)) = (one.get(a), other.get(b)) {
        let shared = first.end.min(second.end).saturating_sub(first.start.max(second.start));
        if shared > 0 {
            found(a, b, shared.into());
        }
        if first.end <= second.end { a += 1 } else { b += 1 }
    }
}
