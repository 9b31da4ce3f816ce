//! Finds how warm each closed pocket is, and how much its cells of gas amount to.

use bevy::prelude::*;

use super::map::AirMap;
use super::tile::air_in;
use crate::algorithms::ones;
use crate::sand::{Flag, Grid, Heat, Materials, RowBits};

/// The temperature of absolute zero, in degrees Celsius.
const ABSOLUTE_ZERO: f32 = -273.0;
/// A pocket never counts as colder than this share of the room's absolute temperature.
const COLDEST: f32 = 0.1;

/// What one pocket holds and touches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    /// The air that its cells of gas amount to, in cells at the pressure of the open air.
    pub gas: f32,
    gas_cells: u32,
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
}

pub(super) fn survey(map: &AirMap, grid: &Grid, materials: &Materials) -> Vec<Survey> {
    let mut surveys = vec![Survey::default(); map.pockets.len()];
    if surveys.is_empty() {
        return surveys;
    }
    map.for_each_enclosed_run(|pocket, start, cells| {
        let survey = &mut surveys[pocket];
        let cell_at = |x: i32, y: i32| grid.get(start + IVec2::new(x, y)).unwrap_or_default();
        for x in ones(cells & grid.row_bits(start).map_or(0, RowBits::gases)) {
            survey.gas += materials[cell_at(x, 0).material].gas_volume;
            survey.gas_cells += 1;
            survey.gas_heat += i64::from(cell_at(x, 0).heat.0);
        }
        for y in [-1, 1] {
            let bits = grid.row_bits(start + IVec2::Y * y);
            let walls = cells & !bits.map_or(0, air_in);
            let is_cool =
                bits.map_or(u64::MAX, |it| it.cells(Flag::Resting) | it.cells(Flag::FallsFreely));
            survey.wall_sides += walls.count_ones();
            survey.wall_heat +=
                ones(walls & !is_cool).map(|x| i64::from(cell_at(x, y).heat.0)).sum::<i64>();
        }
        // A run that ends at the edge of its tile may go on in the next one.
        for x in [cells.trailing_zeros() as i32 - 1, cells.ilog2() as i32 + 1] {
            if map.at(start + IVec2::X * x).is_none() {
                survey.wall_sides += 1;
                survey.wall_heat += i64::from(cell_at(x, 0).heat.0);
            }
        }
    });
    surveys
}
