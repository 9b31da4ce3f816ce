//! Where fish and sand meet: the only code that knows both.

mod burial;
mod terrain;
#[cfg(test)]
mod tests;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use crate::flock::FishId;
use crate::sim::{Phase, Tick, serial_schedule};

pub(crate) fn plugin(app: &mut App) {
    let catch_up = || (terrain::map_terrain, burial::push_fish_clear).chain();
    app.init_resource::<terrain::Mapped>()
        .add_schedule(serial_schedule(Reconcile))
        .add_systems(Reconcile, catch_up())
        .add_systems(Tick, catch_up().in_set(Phase::Habitat).run_if(any_with_component::<FishId>));
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Reconcile;

/// Brings the fish up to date with cells that were changed between ticks.
pub(crate) fn reconcile(world: &mut World) {
    world.run_schedule(Reconcile);
}

/// Where fish can live.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habitat {
    /// Anywhere but in terrain.
    #[default]
    Open,
}
