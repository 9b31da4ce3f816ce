//! Keeps the bodies true to the grid, after a tick or an edit has burnt, melted or made cells.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::BodyRules;
use super::collection::Bodies;
use super::ground::Ground;
use super::support::come_loose;
use super::{gains, losses};
use crate::sand::{Disturbances, Grid, LooseSolids, Materials, Matter};

#[derive(SystemParam)]
pub(super) struct Upkeep<'w> {
    rules: Res<'w, BodyRules>,
    materials: Res<'w, Materials>,
    grid: ResMut<'w, Grid>,
    bodies: ResMut<'w, Bodies>,
    ground: ResMut<'w, Ground>,
}

pub(super) fn after_tick(mut upkeep: Upkeep, disturbances: Res<Disturbances>) {
    upkeep.shed_lost_cells();
    if upkeep.rules.enabled {
        let Upkeep { materials, grid, bodies, ground, .. } = &mut upkeep;
        gains::adopt(bodies, disturbances.new_solids(), grid, ground, materials);
        // Sand that shifts by itself would bring down whatever a passing heap has touched.
        upkeep.release_unheld(false);
    }
}

pub(super) fn after_edit(mut upkeep: Upkeep, mut loose_solids: ResMut<LooseSolids>) {
    upkeep.shed_lost_cells();
    let was_on = std::mem::replace(&mut loose_solids.0, upkeep.rules.enabled);
    if upkeep.rules.enabled {
        upkeep.release_unheld(true);
    } else if was_on {
        *upkeep.ground = Ground::default();
        // Grains that have gone to sleep on two corners may now slip between them.
        let is_grain = |material| upkeep.materials[material].phase == Matter::Powder;
        let grains = upkeep.grid.occupied().filter(|(_, cell)| is_grain(cell.material));
        let grains: Vec<_> = grains.map(|(at, _)| at).collect();
        upkeep.grid.touch(&grains);
    }
}

impl Upkeep<'_> {
    fn shed_lost_cells(&mut self) {
        if !self.bodies.list.is_empty() {
            losses::shed(&mut self.bodies, &mut self.grid, &self.materials);
        }
    }

    fn release_unheld(&mut self, soil_counts: bool) {
        let Self { materials, grid, bodies, ground, .. } = self;
        let mut losses = ground.update(grid, materials, &bodies.owned);
        if !soil_counts {
            losses.soil.clear();
        }
        bodies.loosen(come_loose(ground, &losses), grid, materials);
        ground.update(grid, materials, &bodies.owned);
    }
}
