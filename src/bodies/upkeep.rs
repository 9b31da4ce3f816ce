//! Keeps the bodies in step with the grid, after a tick or an edit has burnt, melted or made cells.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::BodyRules;
use super::collection::Bodies;
use super::ground::Ground;
use super::support::come_loose;
use super::{gains, losses};
use crate::algorithms::{Cores, SimdLevel, Workers};
use crate::sand::{Disturbances, Grid, LooseSolids, Materials, Matter};

#[derive(SystemParam)]
pub(super) struct Upkeep<'w> {
    rules: Res<'w, BodyRules>,
    materials: Res<'w, Materials>,
    grid: ResMut<'w, Grid>,
    bodies: ResMut<'w, Bodies>,
    ground: ResMut<'w, Ground>,
    workers: Res<'w, Workers>,
    simd_level: Res<'w, SimdLevel>,
}

/// Updates the bodies for the cells that this tick has changed.
pub(super) fn after_tick(mut upkeep: Upkeep, disturbances: Res<Disturbances>) {
    upkeep.rebuild_changed_bodies();
    if upkeep.rules.enabled {
        let Upkeep { materials, grid, bodies, ground, .. } = &mut upkeep;
        gains::add_new_solids(bodies, disturbances.new_solids(), grid, ground, materials);
        // In a tick, the loss of soil frees nothing. Otherwise a heap that slides past a fixed
        // piece would bring it down.
        upkeep.release_unsupported(false);
    }
}

/// Updates the bodies for the cells that an edit has changed, and follows their being switched on
/// or off.
pub(super) fn after_edit(mut upkeep: Upkeep, mut loose_solids: ResMut<LooseSolids>) {
    upkeep.rebuild_changed_bodies();
    let was_on = std::mem::replace(&mut loose_solids.0, upkeep.rules.enabled);
    if upkeep.rules.enabled {
        upkeep.release_unsupported(true);
    } else if was_on {
        *upkeep.ground = Ground::default();
        // With bodies off, grains may slip between two solid corners again, so those that sleep
        // there are woken.
        let is_grain = |material| upkeep.materials[material].phase == Matter::Powder;
        let grains = upkeep.grid.occupied().filter(|(_, cell)| is_grain(cell.material));
        let grains: Vec<_> = grains.map(|(at, _)| at).collect();
        upkeep.grid.touch(&grains);
    }
}

impl Upkeep<'_> {
    fn rebuild_changed_bodies(&mut self) {
        if !self.bodies.list.is_empty() {
            losses::rebuild_changed(
                &mut self.bodies,
                &mut self.grid,
                &self.materials,
                *self.workers,
            );
        }
    }

    fn release_unsupported(&mut self, soil_counts: bool) {
        let cores = Cores::new(*self.workers, *self.simd_level);
        let Self { materials, grid, bodies, ground, .. } = self;
        let mut losses = ground.update(grid, materials, &bodies.owned, cores);
        if !soil_counts {
            losses.soil.clear();
        }
        bodies.loosen(come_loose(ground, &losses), grid, materials);
        ground.update(grid, materials, &bodies.owned, cores);
    }
}
