//! Counts the cells of each material and the fish of each species.

use std::collections::BTreeMap;

use bevy::math::{DVec2, I64Vec2};

use crate::flock::{FishState, SpeciesTable};
use crate::sand::{Grid, Materials};

/// Returns the number of cells of each material that is present, and the mean position of the sand,
/// which is NaN if there is none.
pub(super) fn cells(grid: &Grid, materials: &Materials) -> (BTreeMap<String, u64>, DVec2) {
    let sand = materials.named("sand");
    let mut counts = [0; 256];
    let mut sum_of_places = I64Vec2::ZERO;
    grid.occupied().for_each(|(at, cell)| {
        counts[cell.material.index()] += 1;
        if Some(cell.material) == sand {
            sum_of_places += at.as_i64vec2();
        }
    });
    let grains = sand.map_or(0, |sand| counts[sand.index()]);
    let named = materials.iter().map(|(id, material)| (&material.name, counts[id.index()]));
    (present(named), sum_of_places.as_dvec2() / grains as f64)
}

/// How many fish each species that is present has.
pub(super) fn species(fish: &[FishState], species_table: &SpeciesTable) -> BTreeMap<String, u64> {
    let mut counts = [0; SpeciesTable::LIMIT];
    fish.iter().for_each(|fish| counts[fish.species.index()] += 1);
    present(species_table.iter().map(|(id, species)| (&species.name, counts[id.index()])))
}

fn present<'a>(counts: impl Iterator<Item = (&'a String, u64)>) -> BTreeMap<String, u64> {
    counts.filter(|(_, count)| *count > 0).map(|(name, count)| (name.clone(), count)).collect()
}
