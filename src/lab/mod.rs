//! Numbers that describe a state.

mod checksum;
mod order;

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::flock::{Bestiary, FishState};
use crate::sand::{Grid, Materials};
pub(crate) use checksum::checksum;
pub(crate) use order::Order;

/// How many cells each material that is present fills, by name.
pub(crate) fn count_cells(world: &World) -> BTreeMap<String, u64> {
    let mut counts = [0; 256];
    for (_, cell) in world.resource::<Grid>().occupied() {
        counts[cell.material.index()] += 1;
    }
    let present = world.resource::<Materials>().iter().filter(|(id, _)| counts[id.index()] > 0);
    present.map(|(id, material)| (material.name.clone(), counts[id.index()])).collect()
}

/// How many fish each species that is present has, by name.
pub(crate) fn count_species(fish: &[FishState], bestiary: &Bestiary) -> BTreeMap<String, usize> {
    let count = |id| fish.iter().filter(|fish| fish.species == id).count();
    bestiary
        .iter()
        .map(|(id, species)| (species.name.clone(), count(id)))
        .filter(|(_, count)| *count > 0)
        .collect()
}
