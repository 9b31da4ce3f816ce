//! The still liquid in one row of tiles, and which of it is connected within that row.

use std::sync::OnceLock;

use bevy::prelude::*;

use super::run::Run;
use super::tile_row::{TileRow, pooled_at};
use crate::algorithms::{join_sets, ones};
use crate::sand::{Grid, Materials, TILE};

/// A band is read again only after a change in one of its tiles that has liquid, or had it.
///
/// It numbers its *segments*, which are the parts of runs that lie in one tile, with the bottom row first
/// and from left to right. Sand that sinks through a lake makes very many, and few are ever looked at.
/// So they are kept as masks, and a row is turned into runs only when that is asked for.
#[derive(Default)]
pub(super) struct Band {
    /// The y of its lowest row.
    bottom: i32,
    /// Whether each tile holds any still liquid.
    pub is_wet: Vec<bool>,
    pub is_stale: bool,
    /// The number of segments in all the bands below, which turns a number in this band into one
    /// among all.
    pub offset: u32,
    wet_columns: Vec<usize>,
    /// For each row, that of each of the wet tiles.
    tile_rows: Vec<TileRow>,
    /// For each segment, the lowest number among those of this band that it is connected to.
    firsts: Vec<u32>,
    runs_by_row: Vec<OnceLock<Vec<Run>>>,
}

impl Band {
    pub(super) fn new(index: usize, columns: usize) -> Self {
        Self { bottom: (index * TILE) as i32, is_wet: vec![false; columns], ..default() }
    }

    pub(super) fn segments(&self) -> u32 {
        self.firsts.len() as u32
    }

    pub(super) fn wet_columns(&self) -> &[usize] {
        &self.wet_columns
    }

    /// The runs of the band's nth row, from left to right.
    #[inline]
    pub(super) fn row(&self, nth: usize, grid: &Grid, materials: &Materials) -> &[Run] {
        let runs = self.runs_by_row.get(nth);
        runs.map_or(&[], |runs| runs.get_or_init(|| self.find_runs(nth, grid, materials)))
    }

    /// Finds the band's segments afresh, and joins those that touch.
    #[inline(always)]
    pub(super) fn read(&mut self, grid: &Grid, materials: &Materials) {
        self.is_stale = false;
        self.wet_columns.clear();
        self.wet_columns.extend((0..self.is_wet.len()).filter(|&column| self.is_wet[column]));
        self.tile_rows.clear();
        let mut segments = 0;
        let corner_of = |column: usize| IVec2::new((column * TILE) as i32, self.bottom);
        let tiles = self.wet_columns.iter().map(|&column| corner_of(column));
        let tiles: Vec<_> = tiles.map(|corner| (corner, grid.tile_bits(corner))).collect();
        for nth in 0..TILE {
            for (corner, rows) in &tiles {
                let start = corner + IVec2::Y * nth as i32;
                let row = TileRow::read(grid, start, rows.get(nth), segments, materials);
                segments += row.starts.count_ones();
                self.tile_rows.push(row);
            }
        }
        self.firsts.clear();
        self.firsts.extend(0..segments);
        self.join_segments(grid, materials);
        self.runs_by_row.clear();
        self.runs_by_row.resize_with(TILE, OnceLock::new);
        // These are needed to join the bands, which one thread does.
        for nth in [0, TILE - 1] {
            self.row(nth, grid, materials);
        }
    }

    #[inline(always)]
    fn join_segments(&mut self, grid: &Grid, materials: &Materials) {
        let width = self.wet_columns.len();
        let parents = &mut self.firsts[..];
        for nth in 0..TILE {
            let rows = &self.tile_rows[nth * width..][..width];
            let mut before = None;
            for (index, (&row, &column)) in rows.iter().zip(&self.wet_columns).enumerate() {
                let corner = IVec2::new((column * TILE) as i32, self.bottom + nth as i32);
                let is_alike = |x: i32, way: IVec2| {
                    let at = corner + IVec2::X * x;
                    pooled_at(grid, at, materials) == pooled_at(grid, at + way, materials)
                };
                let below = nth.checked_sub(1).map(|nth| self.tile_rows[nth * width + index]);
                if let Some(below) = below {
                    row.join(below, parents, |x| is_alike(x, IVec2::NEG_Y));
                }
                let Some((left, left_below, left_column)) = before.replace((row, below, column))
                else {
                    continue;
                };
                // Inside a lake, two runs that meet at a tile's side are joined through the row below.
                let is_joined_below = below.zip(left_below).is_some_and(|(below, left_below)| {
                    row.is_plain_after(left) & below.is_plain_after(left_below)
                });
                if left_column + 1 == column
                    && !is_joined_below
                    && row.continues(left, || is_alike(0, IVec2::NEG_X))
                {
                    join_sets(parents, [row.first_segment - 1, row.first_segment]);
                }
            }
        }
        // A segment's parent has a lower number, and so already points to its root.
        for segment in 0..parents.len() {
            parents[segment] = parents[parents[segment] as usize];
        }
    }

    fn find_runs(&self, nth: usize, grid: &Grid, materials: &Materials) -> Vec<Run> {
        let width = self.wet_columns.len();
        let first_liquid = materials.first_liquid();
        let mut runs: Vec<Run> = Vec::with_capacity(width);
        for (row, &column) in self.tile_rows[nth * width..].iter().zip(&self.wet_columns) {
            let left = (column * TILE) as i32;
            let firsts = &self.firsts[row.first_segment as usize..];
            for ((start, last), &first) in ones(row.starts).zip(ones(row.lasts())).zip(firsts) {
                let xs = left + start..left + last + 1;
                let liquid = match row.others >> start & 1 {
                    0 => first_liquid,
                    _ => pooled_at(grid, IVec2::new(xs.start, self.bottom + nth as i32), materials),
                };
                match runs.last_mut() {
                    Some(run) if run.xs.end == xs.start && run.liquid == liquid => {
                        run.xs.end = xs.end
                    }
                    _ => runs.push(Run { xs, liquid, first }),
                }
            }
        }
        runs
    }
}
