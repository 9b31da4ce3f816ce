//! Tests of fish among cells.

mod gaps;
mod terrain;
mod thin_walls;
mod water;

use crate::flock::Region;
use crate::testing::Tank;

/// A world of 100 × 100 cells with water up to y = 60, to which more paint and more keys can be
/// added.
pub(crate) fn pond(paint: &str, keys: &str) -> Tank {
    Tank::new(&format!(
        "flock.habitat = 'water'\npaint = [{{ material = 'water', rect = [0, 0, 100, 60] }}, {paint}]\n{keys}"
    ))
}

pub(crate) fn all_are_in(tank: &Tank, material: &str) -> bool {
    let region = tank.world.resource::<Region>();
    tank.fish().iter().all(|fish| {
        tank.grid().get(region.cell_at(fish.position)).unwrap().material == tank.material(material)
    })
}
