//! Wakes the liquid and the air where something disturbs them. Elsewhere they cost nothing.
//!
//! Each test depends on the present state alone, so a restored world wakes just as the original does.

use bevy::prelude::*;

use super::area::bounds_of;
use super::currents::{Currents, GUST_TICKS, Gust, NODE, tile_of};
use super::rules::{RUFFLING_WIND, WIND_HEIGHT, gravity_of};
use super::{HeldStirrer, Jets, Pushes};
use crate::algorithms::{Workers, bits_within, ones};
use crate::sand::{
    Cell, Disturbances, Flag, Grid, Heat, Materials, RowBits, SandRules, TILE, tiles_in,
};

/// A tile's liquid wakes if this many of its cells move by themselves, or are warm or cold.
const RESTLESS_CELLS: usize = 16;
/// A tile's liquid also wakes if this many falling grains have hit it.
const IMPACTS: usize = 3;
/// A tile's liquid also wakes if the pushes on it add up to this change of speed, in cells a tick.
const PUSHING: f32 = 0.02;
/// A tile's air wakes if it has this many cells of hot gas.
const HOT_CELLS: usize = 4;
/// Liquid counts as warm or cold if it is more than this many quarter degrees from room
/// temperature.
const WARM_LIQUID: u16 = 8;
/// Gas counts as hot above this temperature, which is 40 degrees above the room's.
const HOT_GAS: Heat = Heat(160);
/// How many tiles one thread checks at a time.
const TILES_PER_JOB: usize = 12;

/// Wakes whatever lies in a jet or under the stirrer, and liquid that is pushed hard enough.
pub(super) fn wake_driven(
    mut currents: ResMut<Currents>,
    grid: Res<Grid>,
    jets: Res<Jets>,
    stirrer: Res<HeldStirrer>,
    pushes: Res<Pushes>,
) {
    let running = jets.0.iter().filter(|jet| jet.velocity != Vec2::ZERO).map(|jet| jet.rect);
    for rect in running.chain(stirrer.0.map(|stirrer| stirrer.bounds())) {
        for tile in tiles_in(rect, grid.size()) {
            let corner = bounds_of(tile).min;
            let columns = bits_within(corner.x, rect.min.x..rect.max.x.min(grid.size().x));
            let rows = (corner.y..).zip(grid.tile_bits(corner));
            let mut rows = rows.filter(|(y, _)| (rect.min.y..rect.max.y).contains(y));
            if rows.clone().any(|(_, bits)| bits.liquids() & columns != 0) {
                currents.liquid.wake(tile);
            }
            if rows.any(|(_, bits)| !bits.cells(Flag::Filled) & columns != 0) {
                currents.air.wake(tile);
            }
        }
    }

    for (tile, pushes) in pushes.0.iter() {
        if pushes.iter().map(|push| push.grip * push.velocity.length()).sum::<f32>() > PUSHING {
            currents.liquid.wake(tile);
        }
    }
}

/// Wakes the liquid over which a strong wind blows.
pub(super) fn wake_windswept(
    mut currents: ResMut<Currents>,
    grid: Res<Grid>,
    sand: Res<SandRules>,
) {
    let least = RUFFLING_WIND * gravity_of(*sand).sqrt();
    let mut ruffled = Vec::new();
    for (corner, tile) in currents.air.tiles() {
        for (row, speeds) in (0..).zip(&tile.across) {
            let below =
                corner + IVec2::Y * (row * NODE as i32 + NODE as i32 / 2 - WIND_HEIGHT as i32);
            let liquid =
                grid.row_bits(below).map_or(0, |bits| bits.liquids() & bits.cells(Flag::InPool));
            let is_over_liquid = |column: usize| liquid >> (column * NODE) & 1 == 1;
            if liquid != 0
                && speeds.iter().enumerate().any(|(x, it)| it.abs() > least && is_over_liquid(x))
            {
                ruffled.push(tile_of(below));
            }
        }
    }
    ruffled.into_iter().for_each(|tile| currents.liquid.wake(tile));
}

/// Wakes liquid that falls, is hit or is warm, and air that holds hot gas.
///
/// Such cells are always awake under the sand's rules, so only the tiles that have awake cells need
/// to be checked.
pub(super) fn wake_disturbed(
    mut currents: ResMut<Currents>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    workers: Res<Workers>,
) {
    let disturbances = |&corner: &IVec2| {
        let tile = TileCells { grid: &grid, materials: &materials, corner };
        // Liquid that is being solved always has a ragged surface, which must not count as a new
        // disturbance.
        let is_solved = currents.liquid.0.contains(tile_of(corner));
        let wakes_liquid = tile.has_restless_liquid()
            || tile.is_hit()
            || (!is_solved
                && (tile.has_unsupported_liquid()
                    || tile.has_hanging_column()
                    || tile.has_drain()));
        (tile_of(corner), wakes_liquid, tile.has_hot_gas())
    };
    let corners: Vec<_> = grid.awake_tiles().collect();
    for (tile, wakes_liquid, wakes_air) in workers.map_items(&corners, TILES_PER_JOB, disturbances)
    {
        if wakes_liquid {
            currents.liquid.wake(tile);
        }
        if wakes_air {
            currents.air.wake(tile);
        }
    }
}

/// The cells of one tile, with tests for whether they disturb the fluid.
struct TileCells<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
    corner: IVec2,
}

impl TileCells<'_> {
    fn has_restless_liquid(&self) -> bool {
        let may_be_restless = |_, bits: &RowBits| {
            bits.liquids() & !(bits.cells(Flag::InPool) & bits.cells(Flag::FallsFreely))
        };
        self.has(RESTLESS_CELLS, may_be_restless, |cell| {
            let is_restless = cell.is_moving() || cell.heat.0.unsigned_abs() > WARM_LIQUID;
            is_restless && self.materials[cell.material].is_runny()
        })
    }

    /// Whether enough liquid is about to fall or spread, as it is when it has just been drawn or
    /// has lost its wall.
    fn has_unsupported_liquid(&self) -> bool {
        let next_tile = IVec2::X * TILE as i32;
        let unsupported = |start: IVec2, bits: &RowBits| {
            if bits.liquids() == 0 {
                return 0;
            }
            let open_left = self.empty(start) << 1 | self.empty(start - next_tile) >> (TILE - 1);
            let open_right = self.empty(start) >> 1 | self.empty(start + next_tile) << (TILE - 1);
            let is_pressed = self.liquids(start + IVec2::Y);
            bits.liquids()
                & (self.empty(start - IVec2::Y) | (is_pressed & (open_left | open_right)))
        };
        self.has(RESTLESS_CELLS, unsupported, |cell| self.materials[cell.material].is_runny())
    }

    /// Whether a column of still liquid has air under it. Suction may hold that up, however thin.
    fn has_hanging_column(&self) -> bool {
        let still = |start: IVec2| {
            self.grid.row_bits(start).map_or(0, |bits| bits.liquids() & bits.cells(Flag::InPool))
        };
        let hanging = |start: IVec2, bits: &RowBits| {
            let lowest =
                if bits.liquids() == 0 { 0 } else { still(start) & self.empty(start - IVec2::Y) };
            (1..NODE as i32).fold(lowest, |cells, height| {
                if cells == 0 { 0 } else { cells & still(start + IVec2::Y * height) }
            })
        };
        self.has(1, hanging, |cell| self.materials[cell.material].is_runny())
    }

    /// Whether a drain lies under a depth of liquid, or beside it.
    fn has_drain(&self) -> bool {
        let rows = (self.corner.y..).zip(self.grid.tile_bits(self.corner));
        let active = rows.flat_map(|(y, bits)| {
            let active = bits.solids() & !bits.cells(Flag::Resting) & !bits.cells(Flag::InPool);
            ones(active).map(move |x| IVec2::new(self.corner.x + x, y))
        });
        let material_at = |at| self.grid.get(at).unwrap_or_default().material;
        active.into_iter().any(|at| {
            let solid = &self.materials[material_at(at)];
            let is_swallowed = |way: IVec2| {
                let [near, above] = [at + 2 * way, at + 2 * way + IVec2::Y].map(material_at);
                near == above && self.materials[near].is_runny() && solid.swallows(near)
            };
            solid.is_drain() && [IVec2::NEG_X, IVec2::X, IVec2::Y].into_iter().any(is_swallowed)
        })
    }

    /// Whether falling grains have landed on liquid.
    fn is_hit(&self) -> bool {
        let on_liquid = |start: IVec2, bits: &RowBits| {
            let unsettled = bits.powders() & !bits.cells(Flag::Resting);
            if unsettled == 0 { 0 } else { unsettled & self.liquids(start - IVec2::Y) }
        };
        self.has(IMPACTS, on_liquid, |cell| cell.speed > 0)
    }

    fn has_hot_gas(&self) -> bool {
        self.has(HOT_CELLS, |_, bits| bits.gases(), |cell| cell.heat > HOT_GAS)
    }

    /// Whether at least `count` cells of the tile pass the test `holds`. `among` gives a mask of
    /// the cells of a row that could, so that the others need not be read.
    fn has(
        &self,
        count: usize,
        among: impl Fn(IVec2, &RowBits) -> u64,
        holds: impl Fn(Cell) -> bool,
    ) -> bool {
        let starts = (self.corner.y..).map(|y| self.corner.with_y(y));
        let rows = starts.zip(self.grid.tile_bits(self.corner));
        let places = rows
            .flat_map(|(start, bits)| ones(among(start, bits)).map(move |x| start + IVec2::X * x));
        places.filter(|&at| self.grid.get(at).is_some_and(&holds)).nth(count - 1).is_some()
    }

    /// A mask of the empty cells in the tile's row that starts at a place. Places outside the world
    /// do not count as empty.
    fn empty(&self, start: IVec2) -> u64 {
        let empty = self.grid.row_bits(start).map_or(0, |bits| !bits.cells(Flag::Filled));
        empty & bits_within(start.x, 0..self.grid.size().x)
    }

    fn liquids(&self, start: IVec2) -> u64 {
        self.grid.row_bits(start).map_or(0, RowBits::liquids)
    }
}

/// Wakes the pools that levelling has found uneven, and the air round this tick's blasts.
pub(super) fn wake_after_sand(
    mut currents: ResMut<Currents>,
    disturbances: Res<Disturbances>,
    grid: Res<Grid>,
) {
    for &at in &disturbances.uneven {
        currents.liquid.wake(tile_of(at));
    }
    for (at, radius) in disturbances.blasts() {
        currents.gusts.push(Gust { at, radius, ticks_left: GUST_TICKS });
        let rect = IRect::from_center_half_size(at.into(), IVec2::splat(radius.into()));
        tiles_in(rect, grid.size()).for_each(|tile| currents.air.wake(tile));
    }
}
