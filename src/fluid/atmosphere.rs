//! Keeps the closed pockets of air up to date through a tick, and adds the gas of blasts to them.

use bevy::prelude::*;

use super::FluidRules;
use crate::algorithms::Workers;
use crate::sand::{Cause, Disturbances, Grid, Materials, Pockets};
use crate::tick::Clock;

/// The gas that a blast gives off for each cell of its radius, in cells at the standard pressure.
const BLAST_GAS: f32 = 2.0;

pub(super) fn after_edit(
    mut pockets: ResMut<Pockets>,
    rules: Res<FluidRules>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    workers: Res<Workers>,
) {
    pockets.set_atmosphere(rules.enabled.then_some(rules.atmosphere));
    pockets.update(&grid, &materials, Cause::Edit, *workers);
}

pub(super) fn follow_cells(
    mut pockets: ResMut<Pockets>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    workers: Res<Workers>,
) {
    pockets.update(&grid, &materials, Cause::Tick, *workers);
}

/// It comes after everything else that changes cells, so that the pockets match them between ticks.
pub(super) fn end_tick(
    mut pockets: ResMut<Pockets>,
    mut grid: ResMut<Grid>,
    materials: Res<Materials>,
    workers: Res<Workers>,
    disturbances: Res<Disturbances>,
    clock: Res<Clock>,
) {
    pockets.update(&grid, &materials, Cause::Tick, *workers);
    pockets.blow_out(&mut grid, &materials, clock.dice());
    pockets.update(&grid, &materials, Cause::Tick, *workers);
    pockets.cavities.clear();
    if pockets.any() {
        for (at, radius) in disturbances.blasts() {
            pockets.add_air(at.into(), BLAST_GAS * f32::from(radius));
        }
    }
}
