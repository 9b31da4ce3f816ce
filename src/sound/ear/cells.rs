//! Hears grains, liquids, flames, steam and bubbles in a sample of the rows of cells that are awake.

use bevy::prelude::*;

use super::Hearing;
use crate::algorithms::{bits_within, ones};
use crate::fluid::Currents;
use crate::sand::{Cell, Flag, Grid, Heat, Material, Materials, RowBits, TILE};
use crate::sound::{Strike, Voice};

/// How many rows of tiles are looked at in a tick, at most.
const ROWS: usize = 192;
/// Slower water than this makes no sound at its surface, and below it. In cells a tick.
const CALM: f32 = 0.06;
const SMOOTH: f32 = 0.45;
/// The chance that a bubble rings in a tick.
const RINGING: f32 = 0.0016;
/// A hollow is a bubble if there is liquid this many cells above and below it.
const BUBBLE_REACH: i32 = 5;

/// One row of a tile, which stands for `weight` of them.
struct Row<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
    currents: &'a Currents,
    start: IVec2,
    /// A bit for each of its cells that is in sight.
    in_sight: u64,
    weight: f32,
}

/// One cell of some kind, which stands for `count` of them.
struct Example<'a> {
    place: Vec2,
    cell: Cell,
    material: &'a Material,
    count: f32,
}

pub(super) fn listen(hearing: &mut Hearing, world: &World) {
    let (grid, currents) = (world.resource::<Grid>(), world.resource::<Currents>());
    let sight = hearing.sight;
    let is_in_sight = |corner: &IVec2| {
        !sight.intersect(IRect::from_corners(*corner, corner + TILE as i32).as_rect()).is_empty()
    };
    let flowing = currents.liquid.tiles().map(|(corner, _)| corner);
    let mut tiles: Vec<_> = grid.awake_tiles().chain(flowing).filter(is_in_sight).collect();
    tiles.sort_unstable_by_key(IVec2::to_array);
    tiles.dedup();

    let rows = tiles.len() * TILE;
    // With an odd step, the rows that are taken from one tile are not those of the next.
    let step = rows.div_ceil(ROWS) | 1;
    let first = hearing.chance.between(0.0, step as f32) as usize;
    let materials = world.resource();
    for nth in (first..rows).step_by(step) {
        let start = tiles[nth / TILE] + IVec2::Y * (nth % TILE) as i32;
        let in_sight = bits_within(start.x, sight.min.x as i32..sight.max.x as i32);
        Row { grid, materials, currents, start, in_sight, weight: step as f32 }.listen(hearing);
    }
}

impl<'a> Row<'a> {
    /// Some cells of the row that lies `up` rows higher, or `beyond` if that is outside the world.
    fn cells(&self, up: i32, beyond: u64, which: impl Fn(&RowBits) -> u64) -> u64 {
        self.grid.row_bits(self.start + IVec2::Y * up).map_or(beyond, which)
    }

    fn example(&self, cells: u64, hearing: &mut Hearing) -> Option<Example<'a>> {
        let cells = Some(cells & self.in_sight).filter(|&cells| cells != 0)?;
        let count = cells.count_ones() as f32;
        let at =
            self.start + IVec2::X * ones(cells).nth(hearing.chance.between(0.0, count) as usize)?;
        let cell = self.grid.get(at)?;
        let material = &self.materials[cell.material];
        Some(Example { place: at.as_vec2() + 0.5, cell, material, count: count * self.weight })
    }

    fn listen(&self, hearing: &mut Hearing) {
        let filled = |up| self.cells(up, u64::MAX, |row| row.cells(Flag::Filled));
        let firm = |up| self.cells(up, u64::MAX, |row| row.cells(Flag::Firm));
        let liquid = |up| self.cells(up, 0, RowBits::liquids);
        let speed_at = |place| self.currents.liquid.velocity_at(place).length();

        if let Some(grain) = self.example(self.cells(0, 0, RowBits::powders) & !firm(-1), hearing) {
            // Snow and ash are too light to hiss, and a grain that floats or sinks is too slow.
            let heft = (grain.material.density / 1600.0).min(1.0);
            let speed = grain.cell.velocity().length().min(1.0);
            hearing.add(
                Voice::Hiss,
                grain.place,
                grain.count * heft * heft * speed * speed / 250.0,
            );
        }
        if let Some(drop) = self.example(liquid(0) & !filled(-1), hearing) {
            let voice = if drop.material.glow > 0.5 { Voice::Crackle } else { Voice::Pour };
            hearing.add(voice, drop.place, drop.count / 300.0);
        }
        if let Some(surface) = self.example(liquid(0) & liquid(-1) & !filled(1), hearing) {
            hearing.add(
                Voice::Lap,
                surface.place,
                surface.count * (speed_at(surface.place) - CALM).max(0.0) / 160.0,
            );
        }
        if let Some(deep) = self.example(liquid(0) & filled(1), hearing) {
            hearing.add(
                Voice::Gurgle,
                deep.place,
                deep.count * (speed_at(deep.place) - SMOOTH).max(0.0) / 9000.0,
            );
        }
        if let Some(gas) = self.example(self.cells(0, 0, RowBits::gases), hearing) {
            self.listen_to_gas(&gas, hearing);
        }
        let hollow = !liquid(0) & !firm(0);
        let submerged = hollow & liquid(1) & liquid(BUBBLE_REACH) & liquid(-BUBBLE_REACH);
        if let Some(bubble) = self.example(submerged, hearing) {
            let x = bubble.place.x as u32 % TILE as u32;
            let width = (hollow >> x).trailing_ones() + (hollow << (63 - x)).leading_ones() - 1;
            let size = width.min(12) as f32;
            if hearing.chance.round(bubble.count / size * RINGING) > 0 {
                let force = hearing.chance.between(0.3, 1.0);
                hearing.strike(Strike::Bubble { size: size + 0.5 }, bubble.place, force);
            }
        }
    }

    /// A gas that is born hot is a flame if it glows, and otherwise a vapour, which is shriller as it rushes.
    fn listen_to_gas(&self, gas: &Example, hearing: &mut Hearing) {
        if gas.material.temperature.is_none_or(|heat| heat <= Heat::ROOM) {
            return;
        }
        if gas.material.glow > 0.5 {
            hearing.add(Voice::Crackle, gas.place, gas.count / 350.0);
        } else {
            let wind = self.currents.air.velocity_at(gas.place).length();
            hearing.add(Voice::Whistle, gas.place, gas.count * (0.3 + wind) / 1200.0);
        }
    }
}
