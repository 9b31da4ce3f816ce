//! Currents and wind: a velocity and a pressure over the cells, which liquids and gases follow.
//!
//! The velocity is stored on *nodes* of 4 × 4 cells, and only in tiles where something moves. Cells
//! stay whole and only ever change places, so every count is exact. `docs/water.md` has the method.
//!
//! Start with `step`, which runs a tick:
//!
//! 1. `waking` finds the tiles of the stored `currents` that something has disturbed.
//! 2. Tiles that touch are grouped into an `area`, which `liquid` or `air` hands to the `solver`,
//!    together with the pumps and pushes in `drives`.
//! 3. `liquid` moves its cells by the new velocity, and `drift` carries grains and gas along.
//! 4. `edges` lets a river in and out, and `atmosphere` follows the pockets of air that press on it all.

mod air;
mod area;
mod atmosphere;
mod carried_layer;
mod currents;
mod drift;
mod drives;
mod edges;
mod liquid;
mod rules;
mod saved;
mod solver;
mod step;
#[cfg(test)]
mod tests;
mod waking;

use bevy::prelude::*;

use crate::tick::{AddFeature, CatchUp, Phase, ReadsCells, Tick};
pub use carried_layer::carried_layer;
pub(crate) use currents::{Currents, Field, GUST_TICKS, NODE, NODES_A_SIDE};
pub(crate) use drives::{HeldStirrer, Jet, Jets, Push, Pushes, Stirrer};
pub(crate) use rules::{FluidRules, GRAVITY_LIMITS, MAX_SPEED, WATER, gravity_of, is_on};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<FluidRules>()
        .init_resource::<Currents>()
        .init_resource::<Jets>()
        .init_resource::<HeldStirrer>()
        .init_resource::<Pushes>()
        .init_resource::<step::MarkedTiles>()
        .add_state_section::<Currents>()
        .add_state_section::<saved::PassagesSection>()
        .add_systems(
            Tick,
            (
                step::stop.run_if(not(is_on)),
                (
                    atmosphere::follow_cells,
                    waking::wake_driven,
                    waking::wake_windswept,
                    waking::wake_disturbed,
                    step::flow,
                    edges::flood_and_drain,
                )
                    .chain()
                    .run_if(is_on),
                drives::forget_jets,
            )
                .chain()
                .in_set(Phase::Fluid),
        )
        .add_phase(Phase::Sand, waking::wake_after_sand.run_if(is_on))
        .add_phase(Phase::Upkeep, atmosphere::end_tick.run_if(is_on))
        .add_systems(CatchUp, atmosphere::after_edit.after(ReadsCells));
}
