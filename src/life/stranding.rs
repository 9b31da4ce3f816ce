//! Lets a fish that is out of water fall, and flop where it lands.

use bevy::prelude::*;

use super::Life;
use super::condition::BREATH;
use crate::flock::{
    FishId, FlockRules, Girth, Obstacles, Position, SpeciesId, SpeciesTable, Velocity,
};
use crate::habitat::{GRAVITY, Surroundings};
use crate::sand::Matter;
use crate::tick::{Clock, Purpose};

/// The chance that a fish on the ground jumps in a tick, while it has all its breath. The chance
/// falls as its breath runs out.
const FLOP_CHANCE: f32 = 0.15;
/// The greatest sideways and upward speeds of a jump, in cells a tick.
const FLOP: Vec2 = Vec2::new(0.55, 0.9);
/// The share of its speed that a fish keeps from one tick to the next in a liquid.
const LIQUID_DRAG: f32 = 0.85;

pub(super) fn flop(
    around: Surroundings,
    obstacles: Res<Obstacles>,
    rules: Res<FlockRules>,
    species_table: Res<SpeciesTable>,
    clock: Res<Clock>,
    mut fish: Query<(&FishId, &SpeciesId, &Life, &mut Position, &mut Velocity)>,
) {
    let to_cells_a_tick = (rules.dt * around.region.cells_per_unit).max(1e-6);
    for (id, species, life, mut position, mut velocity) in &mut fish {
        let cell = around.region.cell_at(position.0);
        if !obstacles.cells.contains(cell) {
            continue;
        }
        let is_wading =
            around.material(cell).is_some_and(|material| material.phase == Matter::Liquid);
        let mut fall = velocity.0 * to_cells_a_tick * if is_wading { LIQUID_DRAG } else { 1.0 }
            - Vec2::Y * GRAVITY;
        let from = position.0;
        let mut has_landed = around.tumble(&mut position.0, &mut fall);
        let girth = Girth::of(&species_table[*species], &rules, &around.region);
        if !girth.fits_drift(&obstacles, &around.region, [from, position.0]) {
            position.0 = from;
            has_landed = true;
        }
        if has_landed {
            let roll = |nth| clock.dice().reroll(nth).fraction(Purpose::FLOP, id.0.into());
            let vigour = f32::from(life.breath) / f32::from(BREATH);
            let jump = FLOP * Vec2::new(roll(1) * 2.0 - 1.0, 0.5 + roll(2) / 2.0);
            fall = if roll(0) < FLOP_CHANCE * vigour { jump } else { Vec2::ZERO };
        }
        velocity.0 = fall / to_cells_a_tick;
    }
}
