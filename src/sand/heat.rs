//! Conducts heat between cells that share an edge, and lets it leak away into the room.
//!
//! Every change is worked out before any is made, so heat spreads alike in all directions. Only
//! cells that are not at room temperature are looked at, and those stay awake until they are. Here
//! such a cell is called *warm*, also if it is colder than the room.

use bevy::prelude::*;

use super::patch::SIDES;
use super::{Cell, Grid, Heat, Material, Materials, TILE};
use crate::algorithms::{Workers, ones};
use crate::tick::{Clock, Dice, Purpose};

/// The share of the difference in temperature that a warm cell passes across one edge in a tick, at
/// a conductivity of 1.
const CONDUCTION: f32 = 0.2;
/// The largest share of a difference that a cell takes on across one edge. A cell has four edges,
/// so with more than a quarter it could overshoot its neighbours.
const MAX_SHARE: f32 = 0.24;
/// The share of its difference from room temperature that a cell with a heat capacity of 1 loses in
/// a tick.
const LEAK: f32 = 0.001;
/// The least leak, in steps of [`Heat`] a tick, so that the last degrees do not take for ever.
const MIN_LEAK: f32 = 0.05;

/// A list of places, each with the number of steps of [`Heat`] that its cell gains.
type Changes = Vec<(IVec2, i16)>;

/// With fewer awake rows than this, waking a thread costs more than it saves.
const ROWS_WORTH_THREADS: usize = 256;

/// Works out the changes of temperature in each tile that has warm cells, and then applies them
/// all.
pub(super) fn conduct(
    mut grid: ResMut<Grid>,
    materials: Res<Materials>,
    clock: Res<Clock>,
    workers: Res<Workers>,
) {
    let may_be_warm =
        |corner: &IVec2| grid.tile_bits(*corner).iter().any(|it| it.maybe_warm() != 0);
    let tiles: Vec<_> = grid.awake_tiles().filter(may_be_warm).collect();
    if tiles.is_empty() {
        return;
    }
    let conductors = materials.tabulate(|_, material| Conductor::of(material));
    let conduction = Conduction { grid: &grid, conductors, dice: clock.dice() };
    let workers = workers.only_if(grid.awake_rows() >= ROWS_WORTH_THREADS);
    let changes = workers.map(tiles, |corner| conduction.in_tile(corner));
    if changes.iter().all(Vec::is_empty) {
        return;
    }
    grid.edit(|grid| changes.iter().flatten().for_each(|&(at, gain)| grid.add_heat(at, gain)));
}

/// The thermal properties of a material, copied into a small table for the inner loop.
#[derive(Clone, Copy)]
struct Conductor {
    conductivity: f32,
    heat_capacity: f32,
    keeps_temperature: bool,
    /// The result of [`Self::share_with`] for two warm cells of this material, which is the common
    /// case.
    inner_share: f32,
}

impl Conductor {
    fn of(&Material { conductivity, heat_capacity, keeps_temperature, .. }: &Material) -> Self {
        let own = Self { conductivity, heat_capacity, keeps_temperature, inner_share: 0.0 };
        Self { inner_share: own.share_with(own, true), ..own }
    }

    /// The share of the difference in temperature that a warm cell of this material passes to a
    /// neighbour. It is doubled if the neighbour is warm too, since both then conduct.
    #[inline(always)]
    fn share_with(self, other: Self, is_warm_too: bool) -> f32 {
        let passers = f32::from(1 + u8::from(is_warm_too));
        let share = passers * CONDUCTION * lower(self.conductivity, other.conductivity);
        lower(share, MAX_SHARE * lower(self.heat_capacity, other.heat_capacity))
    }
}

struct Conduction<'a> {
    grid: &'a Grid,
    conductors: [Conductor; 256],
    dice: Dice,
}

/// The lower of two numbers. `f32::min` also has to handle NaN, which costs several instructions.
#[inline(always)]
fn lower(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

impl Conduction<'_> {
    fn in_tile(&self, corner: IVec2) -> Changes {
        let grid = self.grid;
        let column = grid.column(corner.x as usize / TILE);
        let inner_xs = 1..(grid.size().x - corner.x).min(TILE as i32) - 1;
        let inner_ys = 1..grid.size().y - 1;
        let mut changes = Changes::with_capacity(1024);
        for (y, bits) in (corner.y..).zip(grid.tile_bits(corner)) {
            for x in ones(bits.maybe_warm()) {
                let at = IVec2::new(corner.x + x, y);
                let index = y as usize * TILE + x as usize;
                let cell = column[index];
                if cell.heat == Heat::ROOM {
                    continue;
                }
                let beside = if inner_xs.contains(&x) && inner_ys.contains(&y) {
                    [
                        column[index - 1],
                        column[index + 1],
                        column[index - TILE],
                        column[index + TILE],
                    ]
                } else {
                    std::array::from_fn(|side| grid.get_or_wall(at + SIDES[side]))
                };
                self.around(at, cell, beside, &mut changes);
            }
        }
        changes
    }

    /// Records the change of a warm cell, and that of each neighbour at room temperature, which is
    /// not visited itself. `beside` has the neighbour on each of [`SIDES`].
    #[inline(always)]
    fn around(&self, at: IVec2, cell: Cell, beside: [Cell; 4], changes: &mut Changes) {
        let own = self.conductors[cell.material.index()];
        let heat = f32::from(cell.heat.0);
        let is_like = |it: &Cell| (it.material == cell.material) & (it.heat != Heat::ROOM);
        let mut shares = [own.inner_share; 4];
        let mut has_cool_neighbour = false;
        // Most warm cells lie deep inside one warm material, and need not look up their neighbours'
        // properties.
        if !beside.iter().fold(true, |all, it| all & is_like(it)) {
            for (share, neighbour) in shares.iter_mut().zip(beside) {
                let other = self.conductors[neighbour.material.index()];
                let is_warm_too = neighbour.heat != Heat::ROOM;
                *share = own.share_with(other, is_warm_too);
                has_cool_neighbour |= !is_warm_too & !other.keeps_temperature;
            }
        }
        if own.keeps_temperature && !has_cool_neighbour {
            return;
        }
        let flows: [f32; 4] =
            std::array::from_fn(|side| shares[side] * (heat - f32::from(beside[side].heat.0)));
        // Rounding at random lets a change of less than one step happen some of the time.
        let dither = self.dice.fraction_at(Purpose::HEAT, at);
        let mut note = |at: IVec2, change: f32, applies: bool| {
            let steps = (change + dither.copysign(change)) as i16;
            // The change is always pushed, and taken back if it does not count. A branch here would
            // depend on the dice, and be mispredicted.
            changes.push((at, steps));
            changes.truncate(changes.len() - usize::from((steps == 0) | !applies));
        };
        if has_cool_neighbour {
            for ((side, neighbour), flow) in SIDES.into_iter().zip(beside).zip(flows) {
                let other = self.conductors[neighbour.material.index()];
                let applies = (neighbour.heat == Heat::ROOM) & !other.keeps_temperature;
                note(at + side, flow / other.heat_capacity, applies);
            }
        }
        let lost = heat * LEAK + (flows[0] + flows[1]) + (flows[2] + flows[3]);
        note(at, -lost / own.heat_capacity - MIN_LEAK.copysign(heat), !own.keeps_temperature);
    }
}
