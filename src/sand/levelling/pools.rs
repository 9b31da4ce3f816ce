//! Finds the connected pools of still liquid, by joining the runs of liquid in neighbouring rows.

use std::ops::Range;

use bevy::prelude::*;

use super::run::{Run, for_each_touching};
use super::tile_row::{TileRow, pooled_at};
use crate::algorithms::{Cores, join_sets, ones, root_of};
use crate::sand::row_bits::Flag;
use crate::sand::{Grid, MaterialId, Materials, TILE};

/// With fewer wet tiles than this to read, waking a thread costs more than it saves.
const TILES_WORTH_THREADS: usize = 24;

/// The runs of liquid in one row of tiles. A band is read again only after a change in one of its
/// tiles that has liquid, or had it.
#[derive(Clone, Default)]
pub(super) struct Band {
    /// The runs, with the bottom row first and from left to right within a row.
    runs: Vec<Run>,
    /// For each row, the index in `runs` after its last run.
    row_ends: Vec<u32>,
    /// Whether each tile holds any still liquid.
    is_wet: Vec<bool>,
    is_stale: bool,
    /// The number of runs in all the bands below, which turns an index in this band into one among
    /// all runs.
    offset: u32,
}

/// The runs of still liquid in the grid, and the pool that each belongs to.
#[derive(Default)]
pub(super) struct Pools {
    revision: u64,
    bands: Vec<Band>,
    /// Maps a run's `first`, plus its band's `offset`, to the lowest index in its whole pool.
    firsts: Vec<u32>,
}

/// How the grid has changed since the last [`Pools::update`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Change {
    None,
    FarFromLiquid,
    NearLiquid,
}

impl Pools {
    pub(super) fn runs(&self) -> usize {
        self.firsts.len()
    }

    pub(super) fn bands(&self) -> usize {
        self.bands.len()
    }

    /// The runs of a row, left to right. Above the world there are none.
    #[inline]
    pub(super) fn row(&self, y: i32) -> &[Run] {
        self.bands.get(y as usize / TILE).map_or(&[], |band| band.row(y as usize % TILE))
    }

    /// The id of a run's pool. Runs are in one pool if they are connected through cells' edges.
    #[inline]
    pub(super) fn pool(&self, y: i32, run: &Run) -> u32 {
        self.firsts[(self.bands[y as usize / TILE].offset + run.first) as usize]
    }

    /// Reads the bands that have changed since the last call, and joins their runs into pools
    /// again.
    pub(super) fn update(&mut self, grid: &Grid, materials: &Materials, cores: Cores) -> Change {
        if grid.was_reset_since(self.revision) {
            let tiles = grid.size().as_usizevec2().map(|side| side.div_ceil(TILE));
            self.bands = vec![Band { is_wet: vec![false; tiles.x], ..default() }; tiles.y];
            self.firsts.clear();
        }
        let mut change = Change::None;
        let mut wet_tiles = 0;
        for (corner, _) in grid.tiles_changed_since(self.revision) {
            let column = corner.x as usize / TILE;
            let band = corner.y as usize / TILE;
            let mut rows = corner.y..corner.y + TILE as i32;
            let is_wet = rows.any(|y| grid.bits(column, y, Flag::InPool) != 0);
            let was_wet = std::mem::replace(&mut self.bands[band].is_wet[column], is_wet);
            self.bands[band].is_stale |= is_wet | was_wet;
            wet_tiles += usize::from(is_wet);
            let is_near = was_wet || self.is_wet_around(column, band);
            change = change.max(if is_near { Change::NearLiquid } else { Change::FarFromLiquid });
        }
        self.revision = grid.revision();
        if self.bands.iter().any(|band| band.is_stale) {
            let stale = self.bands.iter_mut().enumerate().filter(|(_, band)| band.is_stale);
            cores.threads_only_if(wet_tiles >= TILES_WORTH_THREADS).for_each(
                stale,
                #[inline(always)]
                |(index, band)| band.read(grid, (index * TILE) as i32, materials),
            );
            self.join_bands();
        }
        change
    }

    /// Whether a tile or one of the eight around it holds still liquid.
    fn is_wet_around(&self, column: usize, band: usize) -> bool {
        let mut bands = self.bands.iter().take(band + 2).skip(band.saturating_sub(1));
        bands.any(|band| {
            band.is_wet.iter().take(column + 2).skip(column.saturating_sub(1)).any(|&wet| wet)
        })
    }

    fn join_bands(&mut self) {
        let mut runs = 0;
        for band in &mut self.bands {
            band.offset = runs;
            runs += band.runs.len() as u32;
        }
        let firsts = &mut self.firsts;
        firsts.clear();
        firsts.extend(0..runs);
        let mut joined = Vec::new();
        for [lower, upper] in self.bands.array_windows() {
            let rows = [lower.row(TILE - 1), upper.row(0)];
            for_each_touching(rows, |below, above| {
                let pair =
                    [lower.offset + rows[0][below].first, upper.offset + rows[1][above].first];
                join_sets(firsts, pair);
                joined.extend(pair);
            });
        }
        for run in joined {
            firsts[run as usize] = root_of(firsts, run);
        }
    }
}

impl Band {
    /// The range of indices in `runs` that belongs to a row of the band.
    #[inline]
    fn rows(&self, row: usize) -> Range<usize> {
        let end = |row: usize| self.row_ends.get(row).map_or(0, |&end| end as usize);
        row.checked_sub(1).map_or(0, end)..end(row)
    }

    #[inline]
    fn row(&self, row: usize) -> &[Run] {
        &self.runs[self.rows(row)]
    }

    /// Finds the band's runs afresh, and joins those that touch.
    #[inline(always)]
    fn read(&mut self, grid: &Grid, bottom: i32, materials: &Materials) {
        let first_liquid = materials.first_liquid();
        self.is_stale = false;
        self.runs.clear();
        self.row_ends.clear();
        let wet_columns = (0..self.is_wet.len()).filter(|&column| self.is_wet[column]);
        let mut last_rows: Vec<_> = wet_columns.map(|it| (it, TileRow::default())).collect();
        let mut parents = Vec::with_capacity(self.runs.capacity());
        for y in bottom..bottom + TILE as i32 {
            let row_start = self.runs.len();
            for (column, below) in &mut last_rows {
                let mut row = TileRow::read(grid, *column, y, materials);
                let corner = IVec2::new((*column * TILE) as i32, y);
                let liquid_at = |x: i32| match row.others >> x & 1 {
                    0 => first_liquid,
                    _ => pooled_at(grid, corner + IVec2::X * x, materials),
                };
                row.first_run = self.add_runs(row, corner.x, liquid_at, row_start);
                let known = parents.len() as u32;
                parents.extend(known..self.runs.len() as u32);
                row.join(*below, known, &self.runs, &mut parents);
                *below = row;
            }
            self.row_ends.push(self.runs.len() as u32);
        }
        // A run's parent has a lower index, and so already points to its root.
        for (index, run) in self.runs.iter_mut().enumerate() {
            run.first = parents[parents[index] as usize];
            parents[index] = run.first;
        }
    }

    /// Adds the runs of a tile's row. Returns the index of the leftmost, which may be the
    /// continuation of a run from the tile to the left.
    #[inline(always)]
    fn add_runs(
        &mut self,
        row: TileRow,
        left: i32,
        liquid_at: impl Fn(i32) -> MaterialId,
        row_start: usize,
    ) -> u32 {
        let mut first_run = self.runs.len() as u32;
        let mut runs = ones(row.starts).zip(ones(row.lasts())).map(|(start, last)| Run {
            xs: left + start..left + last + 1,
            liquid: liquid_at(start),
            first: 0,
        });
        if let Some(before) = self.runs[row_start..].last_mut()
            && (before.xs.end == left) & (row.starts & 1 != 0)
            && before.liquid == liquid_at(0)
            && let Some(rest) = runs.next()
        {
            before.xs.end = rest.xs.end;
            first_run -= 1;
        }
        for run in runs {
            self.runs.push(run);
        }
        first_run
    }
}
