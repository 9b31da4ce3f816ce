//! The condition of the living fish, and the corpses, as sections of the world's state: how they
//! are captured, restored, hashed and saved.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Corpse, Life, corpses, remove_corpses_where};
use crate::flock::{self, FishState, MAX_FISH, Region};
use crate::tick::{AddFeature, Checksum, Section};

pub(super) fn plugin(app: &mut App) {
    app.add_state_section::<LifeSection>().add_state_section::<CorpsesSection>();
    flock::add_own_component::<Life>(app);
}

/// The id and the condition of each fish that lives in water.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct LifeSection(pub Vec<(u32, Life)>);

impl Section for LifeSection {
    const TAG: &'static str = "life";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let lives = flock::components_by_id(world);
        (!lives.is_empty()).then_some(Self(lives))
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        let saved = section.map_or(&[][..], |section| &section.0);
        flock::restore_components(world, saved, |_, life| life);
    }

    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        let is_alive = |life: &Life| (0.0..=1.0).contains(&life.belly) && life.breath > 0;
        if self.0.iter().all(|(_, life)| is_alive(life)) {
            Ok(())
        } else {
            Err("a fish's condition is out of range")
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn hash(world: &World, checksum: &mut Checksum) {
        for (id, life) in flock::components_by_id::<Life>(world) {
            checksum.add_words(&[id, life.belly.to_bits(), life.breath.into()]);
        }
    }
}

/// The dead fish. Their velocities are in cells a tick.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CorpsesSection {
    /// The region that the positions were measured in, so that they can be converted if the world's
    /// size or scale has changed.
    pub region: Region,
    pub corpses: Vec<FishState>,
}

impl Section for CorpsesSection {
    const TAG: &'static str = "corpses";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let corpses = corpse_states(world);
        (!corpses.is_empty()).then(|| Self { region: *world.resource(), corpses })
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        remove_corpses_where(world, |_| true);
        let Some(section) = section else { return };
        let region = *world.resource::<Region>();
        for &FishState { id, species, position, velocity } in &section.corpses {
            if let Some(position) = region.place_from(position, &section.region) {
                world.spawn(Corpse { id, species, position, velocity });
            }
        }
    }

    fn check(&self, tables: &World) -> Result<(), &'static str> {
        if self.corpses.len() > MAX_FISH as usize {
            return Err("it has more dead fish than fit in a world");
        }
        self.corpses.iter().try_for_each(|corpse| corpse.check(&self.region, tables))
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.corpses[..])
    }

    fn hash(world: &World, checksum: &mut Checksum) {
        FishState::hash_all(corpse_states(world), world, checksum);
    }
}

fn corpse_states(world: &World) -> Vec<FishState> {
    let state =
        |Corpse { id, species, position, velocity }| FishState { id, species, position, velocity };
    corpses(world).into_iter().map(state).collect()
}
