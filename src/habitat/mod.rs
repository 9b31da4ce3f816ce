//! Where fish and cells meet: the only code that knows both.

mod breeding;
mod burial;
mod corpse;
mod feeding;
mod for_fish;
mod life;
mod map;
mod rules;
mod stranding;
mod surroundings;
#[cfg(test)]
mod tests;
mod warmth;

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use crate::flock::FishId;
use crate::sim::{Phase, Tick, serial_schedule};
pub(crate) use corpse::{Corpse, corpses, remove_corpses_where};
pub(crate) use for_fish::ForFish;
pub(crate) use life::Life;
pub(crate) use rules::{Habitat, LifeRules};

pub(crate) fn plugin(app: &mut App) {
    let in_water = |habitat: Res<Habitat>| *habitat == Habitat::Water;
    let catch_up = || (map::update, life::begin.run_if(in_water), burial::push_fish_clear).chain();
    let live = (stranding::flop, life::age, feeding::eat, breeding::breed, life::begin).chain();
    let has_fish = any_with_component::<FishId>.or_else(any_with_component::<Corpse>);
    app.init_resource::<Habitat>()
        .init_resource::<LifeRules>()
        .init_resource::<map::Map>()
        .add_schedule(serial_schedule(Reconcile))
        .add_systems(Reconcile, catch_up())
        .add_systems(
            Tick,
            (feeding::seek_food, warmth::shun_heat).chain().in_set(Phase::Forage).run_if(in_water),
        )
        .add_systems(
            Tick,
            (catch_up(), live.run_if(in_water), corpse::sink, update_map_again)
                .chain()
                .in_set(Phase::Habitat)
                .run_if(has_fish),
        );
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Reconcile;

/// Brings fish and cells up to date with each other after a change between ticks.
pub(crate) fn reconcile(world: &mut World) {
    world.run_schedule(Reconcile);
}

/// Eating and dying change cells, and a tick must leave nothing stale behind.
fn update_map_again(mapper: map::Mapper) {
    map::update(mapper);
}
