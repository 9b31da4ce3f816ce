//! Works out how open each face is, from the cells that fluid can be in.
//!
//! A face is open as far as the open cells on its two sides touch. A node that a thin wall cuts apart
//! becomes several [`Part`]s, so that no pressure passes through a wall, and none fails to pass
//! along one, wherever the wall lies.

use bevy::prelude::*;

use super::Nodes;
use super::passages::{Part, Passage, Passages};
use crate::algorithms::{Bitmap, ones};
use crate::fluid::{NODE, NODES_A_SIDE};

/// A mask of all the cells of a node. Its 16 bits go from the bottom row up, and from left to right
/// within a row.
pub(in crate::fluid) const WHOLE: u16 = u16::MAX;
const LEFT_COLUMN: u16 = 0x1111;
const BOTTOM_ROW: u16 = 0x000f;

/// Gathers the 16 bits of the `nth` node from the left out of four words that lie above each other.
#[inline(always)]
pub(in crate::fluid) fn block_of(rows: [u64; NODE], nth: usize) -> u16 {
    let row = |y: usize| ((rows[y] >> (nth * NODE)) as u16 & BOTTOM_ROW) << (y * NODE);
    row(0) | row(1) | row(2) | row(3)
}

/// The places of some of the cells of the node at a corner.
#[inline(always)]
pub(in crate::fluid) fn cells_of_block(corner: IVec2, cells: u16) -> impl Iterator<Item = IVec2> {
    ones(cells.into()).map(move |bit| corner + IVec2::new(bit % NODE as i32, bit / NODE as i32))
}

/// The cells of a node that lie just to the right of some of its cells, or just above one.
pub(in crate::fluid) fn right_of_or_above(cells: u16) -> u16 {
    (cells << 1 & !LEFT_COLUMN) | cells << NODE
}

/// Calls back for each node that has cells of a set, in the row of nodes whose lowest cells are at `y`:
/// with its corner, and a bit for each of those cells.
#[inline(always)]
pub(in crate::fluid) fn for_each_block(set: &Bitmap, y: usize, mut found: impl FnMut(IVec2, u16)) {
    for column in 0..set.columns() {
        let rows: [u64; NODE] = std::array::from_fn(|row| set.word(column, y + row));
        let mut rest = rows.iter().fold(0, |any, row| any | row);
        while rest != 0 {
            let nth = rest.trailing_zeros() as usize / NODE;
            rest &= !(u64::from(BOTTOM_ROW) << (nth * NODE));
            let x = (column * NODES_A_SIDE + nth) * NODE;
            found(IVec2::new(x as i32, y as i32), block_of(rows, nth));
        }
    }
}

impl Nodes {
    /// A bit for each open cell of a node or a part that is in a set.
    pub(in crate::fluid) fn cells_in(&self, set: &Bitmap, node: usize) -> u16 {
        block_of(set.rows_from(self.corner_of(node)), 0) & self.open_part[node]
    }

    /// Finds which of each node's cells are `open`. A node that walls cut apart is split into parts
    /// if `splits` is true, and otherwise keeps only its largest.
    pub(in crate::fluid) fn find_open_parts(&mut self, open: &Bitmap, splits: bool) {
        let layout = self.layout;
        let cores = self.cores.threads_only_if(layout.is_large());
        let rows_each = layout.rows_per_job(cores);
        let cut_apart = cores.flat_map(
            layout.rows_mut(&mut self.open_part, rows_each).enumerate(),
            #[inline(always)]
            |(nth, rows)| {
                let mut cut_apart = Vec::new();
                for (y, row) in (nth * rows_each..).zip(rows.chunks_mut(layout.stride)) {
                    read_open_cells(open, y, row, |x| cut_apart.push(layout.index(x, y)));
                }
                cut_apart
            },
        );
        for home in cut_apart {
            self.cut(home, open, splits);
        }
        self.add_spares(self.parts.len());
        for (nth, part) in self.parts.iter().enumerate() {
            self.open_part[self.layout.spare(nth)] = part.cells;
        }
    }

    /// Deals with a node whose open cells are not all joined.
    fn cut(&mut self, home: usize, open: &Bitmap, splits: bool) {
        let mut cells = std::mem::take(&mut self.open_part[home]);
        let exits = exits_of(self.corner_of(home), open);
        let mut through = Vec::new();
        let mut largest: u16 = 0;
        while cells != 0 {
            let part = first_part(cells);
            cells &= !part;
            // No fluid flows through a niche that is open on one side only, so it needs no unknown.
            if exits.iter().filter(|&&side| side & part != 0).count() > 1 {
                through.push(part);
            }
            if part.count_ones() > largest.count_ones() {
                largest = part;
            }
        }
        if splits && through.len() > 1 {
            self.parts.extend(through.into_iter().map(|cells| Part { home, cells }));
        } else {
            let best = through.into_iter().max_by_key(|part| part.count_ones());
            self.open_part[home] = best.unwrap_or(largest);
        }
    }

    /// Finds the openings between each part and its neighbours. They start at the speed of the face
    /// that they lie on, and each part at the pressure of its node.
    fn find_passages(&mut self) {
        let mut list = Vec::with_capacity(4 * self.parts.len());
        for (nth, &Part { home, .. }) in self.parts.iter().enumerate() {
            let part = self.layout.spare(nth);
            self.pressure[part] = self.pressure[home];
            for axis in 0..2 {
                let step = self.layout.step(axis) as usize;
                // A part before this one finds their passage itself.
                let before = [home - step, part];
                let after = self.parts_of(home + step).chain([home + step]);
                let pairs = after.map(|other| ([part, other], home + step));
                for (ends, face) in pairs.chain([(before, home)]) {
                    let [first, second] = ends.map(|end| self.open_part[end]);
                    let shared =
                        if axis == 0 { first >> 3 & LEFT_COLUMN } else { first >> 12 } & second;
                    if shared != 0 {
                        let lowest = shared.trailing_zeros() as u16;
                        list.push(Passage {
                            axis,
                            ends,
                            face,
                            first_cell: if axis == 0 { lowest / NODE as u16 } else { lowest },
                            aperture: shared.count_ones() as f32 / NODE as f32,
                            speed: self.velocity[axis][face],
                            sides: [ends[0] + step, ends[1]],
                            shown: [0.0; 2],
                        });
                    }
                }
            }
        }
        self.passages = Passages::new(list, self.layout);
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
        self.find_passages();
    }
}

/// For each of the two faces that lie beside a face, 1 if fluid can get from one to the other, and 0
/// if a thin wall runs between them. `crosswise` are the apertures of the four faces round it that
/// lie on the other axis, with the two on its lower or left side first.
#[inline(always)]
pub(super) fn ways_aside(crosswise: [&[f32]; 4], i: usize) -> [f32; 2] {
    let is_open = |a: f32, b: f32| if a + b > 0.0 { 1.0 } else { 0.0 };
    [is_open(crosswise[0][i], crosswise[1][i]), is_open(crosswise[2][i], crosswise[3][i])]
}

/// Gives each node of the row at `y` its `open` cells, and calls back with the x of each whose cells are
/// not all joined.
#[inline(always)]
fn read_open_cells(open: &Bitmap, y: usize, row: &mut [u16], mut on_cut: impl FnMut(usize)) {
    for (column, nodes) in row.as_chunks_mut::<NODES_A_SIDE>().0.iter_mut().enumerate() {
        let rows: [u64; NODE] = std::array::from_fn(|row| open.word(column, y * NODE + row));
        if rows == [u64::MAX; NODE] {
            nodes.fill(WHOLE);
        } else if rows != [0; NODE] {
            for (nth, cells) in nodes.iter_mut().enumerate() {
                *cells = block_of(rows, nth);
                if *cells != WHOLE && *cells != 0 && first_part(*cells) != *cells {
                    on_cut(column * NODES_A_SIDE + nth);
                }
            }
        }
    }
}

/// The cells of a node that are joined by their edges to its first one.
#[inline(always)]
fn first_part(cells: u16) -> u16 {
    let mut part = 1 << cells.trailing_zeros();
    loop {
        let sideways = (part << 1 & !LEFT_COLUMN) | (part & !LEFT_COLUMN) >> 1;
        let grown = (part | sideways | part << NODE | part >> NODE) & cells;
        if grown == part {
            return part;
        }
        part = grown;
    }
}

/// For each side of the node at a corner, its cells there that have an open cell outside it.
fn exits_of(corner: IVec2, open: &Bitmap) -> [u16; 4] {
    let rows: [u64; NODE + 2] = open.rows_from(corner - 1);
    let column =
        |x: usize| (0..NODE).map(|y| ((rows[y + 1] >> x & 1) as u16) << (y * NODE)).sum::<u16>();
    let row = |y: usize| (rows[y] >> 1) as u16 & BOTTOM_ROW;
    [column(0), column(NODE + 1) << 3, row(0), row(NODE + 1) << 12]
}
