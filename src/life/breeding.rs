//! Lets well-fed fish have young, until their species has reached its share of the limit on fish.

use bevy::prelude::*;

use super::condition::BREATH;
use super::{Life, LifeRules};
use crate::flock::{
    self, FishId, NewFish, NextFishId, Position, Region, SpeciesId, SpeciesTable, Velocity,
};
use crate::tick::{Clock, EventKind, FishEvent, Purpose, TickEvent, TickEvents};

/// The chance that a well-fed fish breeds in a tick.
const CHANCE: f32 = 1.0 / 2000.0;
/// A fish breeds only if its belly is fuller than this.
const WELL_FED: f32 = 0.55;

pub(super) fn breed(
    mut commands: Commands,
    rules: Res<LifeRules>,
    species_table: Res<SpeciesTable>,
    clock: Res<Clock>,
    region: Res<Region>,
    next_id: Res<NextFishId>,
    mut events: ResMut<TickEvents>,
    fish: Query<(&FishId, &SpeciesId, &Position, &Velocity, &Life)>,
) {
    let room = (rules.limit as usize).saturating_sub(fish.iter().len());
    if !rules.breeding || room == 0 {
        return;
    }
    let dice = clock.dice();
    let mut counts = [0; SpeciesTable::LIMIT];
    let mut parents = Vec::new();
    for (&id, &species, position, velocity, life) in &fish {
        counts[species.index()] += 1;
        if life.belly > WELL_FED
            && life.breath == BREATH
            && dice.fraction(Purpose::BREED, id.0.into()) < CHANCE
        {
            parents.push((
                id,
                species,
                NewFish { position: position.0, velocity: velocity.0, species: Some(species) },
            ));
        }
    }
    parents.sort_unstable_by_key(|(id, ..)| *id);
    // Each species may grow to its own `count`. What is left of the limit after those counts is
    // divided by the species' shares.
    let shared = rules.limit.saturating_sub(species_table.counted()) as f32;
    parents.retain(|&(_, species, _)| {
        counts[species.index()] += 1;
        counts[species.index()]
            <= species_table[species].count + (shared * species_table.part(species)) as u32
    });
    parents.truncate(room);
    events.report(|| {
        (next_id.0..).zip(&parents).map(|(id, (parent, species, young))| {
            let fish =
                FishEvent { id, species: species.index(), cause: "bred", by: Some(parent.0) };
            TickEvent::of_fish(EventKind::BIRTH, young.position * region.cells_per_unit, fish)
        })
    });
    let young: Vec<_> = parents.into_iter().map(|(.., new_fish)| new_fish).collect();
    if !young.is_empty() {
        commands.queue(move |world: &mut World| flock::add_fish(world, &young));
    }
}
