//! Works out how open each face is, from the cells that fluid can be in.
//!
//! A thin wall may cut a node in two. Only one side then counts, as the node's *open part*, so that
//! no pressure passes through a wall, wherever it lies. A face is open where two open parts touch.

use super::Nodes;
use crate::algorithms::Bitmap;
use crate::fluid::{NODE, NODES_A_SIDE};

/// A mask of all the cells of a node. Its 16 bits go from the bottom row up, and from left to right
/// within a row.
const WHOLE: u16 = u16::MAX;
const LEFT_COLUMN: u16 = 0x1111;
const BOTTOM_ROW: u16 = 0x000f;

/// Gathers the 16 bits of the `nth` node from the left out of four words that lie above each other.
#[inline(always)]
pub(in crate::fluid) fn block_of(rows: [u64; NODE], nth: usize) -> u16 {
    let row = |y: usize| ((rows[y] >> (nth * NODE)) as u16 & BOTTOM_ROW) << (y * NODE);
    row(0) | row(1) | row(2) | row(3)
}

impl Nodes {
    /// Finds each node's open part: of the connected groups of its `open` cells, the one with the
    /// most cells of `fluid`.
    #[inline(always)]
    pub(in crate::fluid) fn find_open_parts(&mut self, open: &Bitmap, fluid: &Bitmap) {
        for y in 0..self.layout.rows {
            for column in 0..open.columns() {
                let rows: [u64; NODE] =
                    std::array::from_fn(|row| open.word(column, y * NODE + row));
                let first = self.layout.index(column * NODES_A_SIDE, y);
                let open_parts = &mut self.open_part[first..first + NODES_A_SIDE];
                if rows == [u64::MAX; NODE] {
                    open_parts.fill(WHOLE);
                } else if rows != [0; NODE] {
                    let fluid = std::array::from_fn(|row| fluid.word(column, y * NODE + row));
                    for (nth, open_part) in open_parts.iter_mut().enumerate() {
                        *open_part = main_part(block_of(rows, nth), block_of(fluid, nth));
                    }
                }
            }
        }
    }

    /// Opens each face as far as the open parts of the nodes on its two sides touch.
    pub(in crate::fluid) fn open_faces(&mut self) {
        let Self { layout, cores, open_part, aperture: [across, up], .. } = self;
        layout.fill(
            *cores,
            across,
            #[inline(always)]
            |band, apertures| {
                let [left, own] = band.around(open_part, [-1, 0]);
                for (i, aperture) in apertures.iter_mut().enumerate() {
                    let shared = left[i] >> 3 & own[i] & LEFT_COLUMN;
                    // Multiplying by the mask adds up its four bits in the highest four bits of the
                    // product.
                    *aperture = f32::from(shared.wrapping_mul(LEFT_COLUMN) >> 12) / NODE as f32;
                }
            },
        );
        layout.fill(
            *cores,
            up,
            #[inline(always)]
            |band, apertures| {
                let [below, own] = band.around(open_part, [-layout.step(1), 0]);
                for (i, aperture) in apertures.iter_mut().enumerate() {
                    let shared = below[i] >> 12 & own[i];
                    let count =
                        (shared & 1) + (shared >> 1 & 1) + (shared >> 2 & 1) + (shared >> 3);
                    *aperture = f32::from(count) / NODE as f32;
                }
            },
        );
    }
}

/// Of the groups of a node's cells that are joined by their edges, returns the one with the most
/// fluid, or else the largest. So a node that a thin pipe runs through belongs to the pipe, and not
/// to the air round it.
#[inline(always)]
fn main_part(mut cells: u16, fluid: u16) -> u16 {
    if cells == WHOLE {
        return WHOLE;
    }
    let rank = |part: u16| ((part & fluid).count_ones(), part.count_ones());
    let mut best = 0;
    while rank(cells) > rank(best) {
        let mut part = 1 << cells.trailing_zeros();
        loop {
            let sideways = (part << 1 & !LEFT_COLUMN) | (part & !LEFT_COLUMN) >> 1;
            let grown = (part | sideways | part << NODE | part >> NODE) & cells;
            if grown == part {
                break;
            }
            part = grown;
        }
        cells &= !part;
        if rank(part) > rank(best) {
            best = part;
        }
    }
    best
}
