//! Where fish and cells meet: the only code that knows both.

mod breeding;
mod burial;
mod corpse;
mod currents;
mod feeding;
mod for_fish;
mod life;
mod masks;
mod rules;
mod saved;
mod stranding;
mod surroundings;
#[cfg(test)]
mod tests;
mod warmth;

use bevy::prelude::*;

use crate::flock::{AddRule, FishId};
use crate::fluid;
use crate::tick::{CatchUp, Phase, ReadsCells, Tick};
pub(crate) use corpse::{Corpse, corpses, remove_corpses_where};
pub(crate) use feeding::FURTHEST_SMELL;
pub(crate) use for_fish::ForFish;
pub(crate) use life::Life;
pub(crate) use rules::{Habitat, LifeRules};
pub(crate) use saved::{CorpsesSection, LifeSection};

pub(crate) fn plugin(app: &mut App) {
    let in_water = |habitat: Res<Habitat>| *habitat == Habitat::Water;
    let catch_up =
        || (masks::update, life::begin.run_if(in_water), burial::push_fish_clear).chain();
    let live = (stranding::flop, life::age, feeding::eat, breeding::breed, life::begin).chain();
    let has_fish = any_with_component::<FishId>.or_else(any_with_component::<Corpse>);
    app.init_resource::<Habitat>()
        .init_resource::<LifeRules>()
        .init_resource::<masks::Masks>()
        .add_plugins(saved::plugin)
        .add_rule("Food", feeding::seek_food)
        .add_rule("Heat", warmth::shun_heat)
        .add_rule("Current", currents::face_current)
        .add_systems(Tick, currents::stir.in_set(Phase::Stir).run_if(fluid::is_on))
        .add_systems(CatchUp, catch_up().in_set(ReadsCells))
        .add_systems(
            Tick,
            (
                currents::carry.run_if(fluid::is_on),
                catch_up(),
                live.run_if(in_water),
                corpse::sink,
                update_masks_again,
            )
                .chain()
                .in_set(Phase::Habitat)
                .run_if(has_fish),
        );
}

/// Eating and dying change cells, and a tick must leave nothing stale behind.
fn update_masks_again(update: masks::MaskUpdate) {
    masks::update(update);
}
