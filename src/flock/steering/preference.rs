//! Preference: a species that knows the way leans towards it, as in Couzin et al. 2005.

use bevy::prelude::*;

use super::Steering;
use crate::flock::{Species, SpeciesTable};

pub(super) fn prefer(species_table: Res<SpeciesTable>, mut steering: Steering) {
    if species_table.iter().any(|(_, species)| species.preference != 0.0) {
        let pulls = &species_table.tabulate(Species::pull);
        steering.update(move |fish, force| force + pulls[fish.species.index()]);
    }
}
