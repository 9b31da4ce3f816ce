//! What a user's steering rule can read: neighbours, species, cells and the current.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::api::contents::{CellView, Cells};
use crate::flock::{FishId, Nearby, Neighbour, Position, Region, SpeciesId, SpeciesTable};
use crate::fluid::Currents;
use crate::sand::{Grid, Materials};

/// The world as a fish senses it. Take it as a parameter of a system in [`Steer`](crate::Steer).
///
/// ```
/// use bevy::prelude::*;
/// use shoal::{FishId, Force, Position, Scene, Senses, Simulation, SpeciesId};
///
/// /// Fish keep away from other species, and rise out of warm water.
/// fn be_choosy(senses: Senses, mut fish: Query<(&FishId, &SpeciesId, &Position, &mut Force)>) {
///     for (id, species, position, mut force) in &mut fish {
///         for other in senses.neighbours(*id, *position, 0.5) {
///             if other.species != *species {
///                 force.0 -= other.offset.normalize_or_zero();
///             }
///         }
///         if senses.cell_at(position.0).is_some_and(|cell| cell.celsius > 24.0) {
///             force.0.y += 1.0;
///         }
///     }
/// }
///
/// let mut simulation = Simulation::new(&Scene::open("reef", &[])?).with_rules(be_choosy);
/// simulation.tick();
/// # Ok::<(), shoal::SceneError>(())
/// ```
#[derive(SystemParam)]
pub struct Senses<'w> {
    nearby: Nearby<'w>,
    species_table: Res<'w, SpeciesTable>,
    region: Res<'w, Region>,
    grid: Res<'w, Grid>,
    materials: Res<'w, Materials>,
    currents: Res<'w, Currents>,
}

impl Senses<'_> {
    /// The other fish that are closer to a fish than `radius`, in flock units, all round it.
    ///
    /// As for the built-in rules, walls hide fish that live in water from each other, and fish see
    /// across the edge if the scene says so. The order is the same in every run.
    pub fn neighbours(
        &self,
        fish: FishId,
        position: Position,
        radius: f32,
    ) -> impl Iterator<Item = Neighbour> {
        self.nearby.around(position.0, radius).filter(move |other| other.id != fish)
    }

    /// The name of a species, as scenes spell it.
    pub fn species_name(&self, species: SpeciesId) -> &str {
        self.species_table.name_of(species)
    }

    /// The species of this name, in any letter case, if the scene knows one.
    pub fn species_named(&self, name: &str) -> Option<SpeciesId> {
        self.species_table.named(name)
    }

    /// The cell at a place in flock units, or `None` outside the world.
    pub fn cell_at(&self, place: Vec2) -> Option<CellView<'_>> {
        let cell = self.region.contains(place).then(|| self.region.cell_at(place))?;
        Cells::new(&self.grid, &self.materials).get(cell.x as u32, cell.y as u32)
    }

    /// The velocity of the liquid at a place in flock units, in cells a tick. It is zero where the
    /// liquid is still, and so everywhere unless the scene has `fluid.enabled`.
    pub fn current_at(&self, place: Vec2) -> Vec2 {
        self.currents.liquid.velocity_at(place * self.region.cells_per_unit)
    }

    /// The world's width and height in flock units.
    pub fn size(&self) -> Vec2 {
        self.region.size
    }
}

#[cfg(test)]
mod tests;
