//! The life of fish in water: they breathe, eat, breed and die, and the dead become food.
//!
//! It applies where a scene has `flock.habitat = "water"`. Start with `condition`, which holds each
//! fish's breath and belly and decides when it dies.
//!
//! - `feeding` steers a fish to food and lets it eat, and `warmth` steers it away from hot water.
//! - `stranding` lets a fish that is out of water fall and flop.
//! - `breeding` adds young, and `corpse` sinks the dead and turns them into cells of food.
//! - `rules` holds the settings, and `saved` the sections of the state.

mod breeding;
mod condition;
mod corpse;
mod feeding;
mod rules;
mod saved;
mod stranding;
#[cfg(test)]
mod tests;
mod warmth;

use bevy::prelude::*;

use crate::flock::AddRule;
use crate::fluid;
use crate::habitat::{Habitat, HabitatStep};
use crate::tick::{CatchUp, Tick};
pub(crate) use condition::Life;
pub(crate) use corpse::{Corpse, corpses, remove_corpses_where};
pub(crate) use feeding::FURTHEST_SMELL;
pub(crate) use rules::LifeRules;
pub(crate) use saved::{CorpsesSection, LifeSection};

/// Add it before the plugin of `habitat`. Steering rules run in the order in which they are added,
/// and food weakens the forces before it, among which that of the current must not be.
pub(crate) fn plugin(app: &mut App) {
    let in_water = |habitat: Res<Habitat>| *habitat == Habitat::Water;
    let admit = || condition::give_life.run_if(in_water).in_set(HabitatStep::AdmitNewFish);
    let live = (
        stranding::flop,
        condition::breathe_and_starve,
        feeding::eat,
        breeding::breed,
        condition::give_life,
    );
    app.init_resource::<LifeRules>()
        .add_plugins(saved::plugin)
        .add_rule("Food", feeding::seek_food)
        .add_rule("Heat", warmth::shun_heat)
        .add_systems(CatchUp, admit())
        .add_systems(Tick, (corpse::drift.run_if(fluid::is_on).in_set(HabitatStep::Carry), admit()))
        .add_systems(
            Tick,
            (live.chain().run_if(in_water), corpse::sink).chain().in_set(HabitatStep::Live),
        );
}
