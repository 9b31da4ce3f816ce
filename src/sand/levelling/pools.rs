//! Finds the connected pools of still liquid, by joining the runs of liquid in neighbouring rows.

use bevy::prelude::*;

use super::band::Band;
use super::run::{Run, for_each_touching};
use crate::algorithms::{Cores, join_sets, root_of};
use crate::sand::row_bits::Flag;
use crate::sand::{Grid, Materials, TILE};

/// With fewer wet tiles than this to read, waking a thread costs more than it saves.
const TILES_WORTH_THREADS: usize = 12;

/// The runs of still liquid in the grid, and the pool that each belongs to.
#[derive(Default)]
pub(super) struct Pools {
    revision: u64,
    bands: Vec<Band>,
    /// Maps a run's `first`, plus its band's `offset`, to the lowest number in its whole pool.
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
    pub(super) fn segments(&self) -> usize {
        self.firsts.len()
    }

    pub(super) fn bands(&self) -> usize {
        self.bands.len()
    }

    /// The columns of a band's tiles that hold still liquid.
    pub(super) fn wet_columns(&self, band: usize) -> &[usize] {
        self.bands[band].wet_columns()
    }

    /// The runs of a row, left to right. Above the world there are none. The grid must be as it was at
    /// the last update.
    #[inline]
    pub(super) fn row(&self, y: i32, grid: &Grid, materials: &Materials) -> &[Run] {
        let band = self.bands.get(y as usize / TILE);
        band.map_or(&[], |band| band.row(y as usize % TILE, grid, materials))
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
            self.bands = (0..tiles.y).map(|index| Band::new(index, tiles.x)).collect();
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
            let stale = self.bands.iter_mut().filter(|band| band.is_stale);
            cores.threads_only_if(wet_tiles >= TILES_WORTH_THREADS).for_each_in_runs(
                stale,
                #[inline(always)]
                |band| band.read(grid, materials),
            );
            self.join_bands(grid, materials);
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

    fn join_bands(&mut self, grid: &Grid, materials: &Materials) {
        let mut segments = 0;
        for band in &mut self.bands {
            band.offset = segments;
            segments += band.segments();
        }
        let firsts = &mut self.firsts;
        firsts.clear();
        firsts.extend(0..segments);
        let mut joined = Vec::new();
        for [lower, upper] in self.bands.array_windows() {
            let rows = [lower.row(TILE - 1, grid, materials), upper.row(0, grid, materials)];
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
