//! Finds how warm each closed pocket is, and how much its cells of gas amount to.

use bevy::prelude::*;

use super::map::{Air, AirMap};
use super::tile::air_in;
use crate::algorithms::ones;
use crate::sand::{Flag, Grid, Heat, Materials, RowBits, TILE};

/// The temperature of absolute zero, in degrees Celsius.
const ABSOLUTE_ZERO: f32 = -273.0;
/// A pocket never counts as colder than this share of the room's absolute temperature.
const COLDEST: f32 = 0.1;

/// What one pocket, or its piece in one tile, holds and touches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// The air that its cells of gas amount to, in cells at the standard pressure.
    pub gas: f32,
    pub gas_cells: u32,
    /// The sum of those cells' [`Heat`].
    gas_heat: i64,
    /// The number of its cells' sides that lie against something other than air.
    wall_sides: u32,
    /// The sum of the heat beyond those sides.
    wall_heat: i64,
}

impl Survey {
    /// Its absolute temperature as a multiple of the room's. An empty cell has no temperature of its
    /// own, so it takes the mean of the walls.
    pub(super) fn warmth(&self, volume: u32) -> f32 {
        let of_walls = self.wall_heat as f32 / self.wall_sides.max(1) as f32;
        let mean =
            (self.gas_heat as f32 + of_walls * (volume - self.gas_cells) as f32) / volume as f32;
        let degrees_per_step = Heat(1).celsius() - Heat::ROOM.celsius();
        (1.0 + mean * degrees_per_step / (Heat::ROOM.celsius() - ABSOLUTE_ZERO)).max(COLDEST)
    }

    fn add(&mut self, other: &Self) {
        self.gas += other.gas;
        self.gas_cells += other.gas_cells;
        self.gas_heat += other.gas_heat;
        self.wall_sides += other.wall_sides;
        self.wall_heat += other.wall_heat;
    }

    /// Adds a run of `cells` in the row of a tile that begins at `start`.
    fn add_run(
        &mut self,
        start: IVec2,
        cells: u64,
        map: &AirMap,
        grid: &Grid,
        materials: &Materials,
    ) {
        let cell_at = |x: i32, y: i32| grid.get(start + IVec2::new(x, y)).unwrap_or_default();
        for x in ones(cells & grid.row_bits(start).map_or(0, RowBits::gases)) {
            self.gas += materials[cell_at(x, 0).material].gas_volume;
            self.gas_cells += 1;
            self.gas_heat += i64::from(cell_at(x, 0).heat.0);
        }
        for y in [-1, 1] {
            let bits = grid.row_bits(start + IVec2::Y * y);
            let walls = cells & !bits.map_or(0, air_in);
            let is_cool =
                bits.map_or(u64::MAX, |it| it.cells(Flag::Resting) | it.cells(Flag::FallsFreely));
            self.wall_sides += walls.count_ones();
            self.wall_heat +=
                ones(walls & !is_cool).map(|x| i64::from(cell_at(x, y).heat.0)).sum::<i64>();
        }
        // A run that ends at the edge of its tile may go on in the next one.
        for x in [cells.trailing_zeros() as i32 - 1, cells.ilog2() as i32 + 1] {
            if map.at(start + IVec2::X * x).is_none() {
                self.wall_sides += 1;
                self.wall_heat += i64::from(cell_at(x, 0).heat.0);
            }
        }
    }
}

/// The survey of each piece of each tile, where that is known. A pocket thus costs time only in the
/// tiles in which something changes.
#[derive(Debug, Default)]
pub(super) struct Surveys(Vec<Option<Box<[Survey]>>>);

impl Surveys {
    /// Forgets the tiles that have changed since a revision, and those whose walls may lie in them.
    pub(super) fn forget_changed(&mut self, map: &AirMap, grid: &Grid, revision: u64) {
        if self.0.is_empty() {
            return;
        }
        for (corner, _) in grid.tiles_changed_since(revision) {
            let ways = [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
            let corners = ways.into_iter().map(|way| corner + way * TILE as i32);
            for corner in corners.filter(|&corner| grid.get(corner).is_some()) {
                self.0[map.tile_index(corner)] = None;
            }
        }
    }

    pub(super) fn of_pockets(
        &mut self,
        map: &AirMap,
        grid: &Grid,
        materials: &Materials,
    ) -> Vec<Survey> {
        let mut sums = vec![Survey::default(); map.pockets.len()];
        self.0.resize(if sums.is_empty() { 0 } else { map.tiles().len() }, None);
        for (tile, known) in self.0.iter_mut().enumerate().filter(|it| map.has_pocket_in(it.0)) {
            let pieces = known.get_or_insert_with(|| survey_tile(map, tile, grid, materials));
            for (nth, piece) in pieces.iter().enumerate() {
                if let Air::Pocket(number) = map.owner(tile, nth) {
                    sums[number as usize].add(piece);
                }
            }
        }
        sums
    }
}

fn survey_tile(map: &AirMap, index: usize, grid: &Grid, materials: &Materials) -> Box<[Survey]> {
    let tile = &map.tiles()[index];
    let mut surveys = vec![Survey::default(); tile.pieces.len()];
    for y in 0..TILE {
        let start = map.corner(index) + IVec2::Y * y as i32;
        for run in tile.row(y) {
            surveys[usize::from(run.piece)].add_run(start, run.bits(), map, grid, materials);
        }
    }
    surveys.into()
}
