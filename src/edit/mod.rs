//! Edits as values: the one way in which anything outside the tick changes the world.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::*;

use crate::flock::{self, Lure, Pointer, Region, SpeciesId};
use crate::habitat;
use crate::sand::{Brush, Grid, HeldBrush, Materials, Spout, Sweep};
use crate::scene::{Scene, Settings};
use crate::sim::Clock;

/// A change that is made between two ticks, also while the world is paused.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Starts a scene afresh.
    Load(Arc<Scene>),
    /// Puts other settings in force. The seed and the world's size wait for the next `Load`.
    Configure(Settings),
    /// Adds random fish or removes the newest until there are this many.
    Population(u32),
    /// Scatters fish over a disc, in flock units. With no species, the scene's shares decide.
    AddFish { centre: Vec2, radius: f32, count: u32, species: Option<SpeciesId> },
    /// Removes the fish that a brush of this extent passes over.
    RemoveFish { path: Vec<IVec2>, extent: u32 },
    /// Drags a brush through some cells, or dabs it on one.
    Stroke { brush: Brush, path: Vec<IVec2> },
    /// Holds a brush down, so that it pours after every tick, or lifts it.
    HoldBrush(Option<(Brush, IVec2)>),
    /// Holds the cursor at a point, or lets it go.
    HoldLure(Option<Lure>),
}

/// Edits that wait for the next [`apply_queued`].
#[derive(Resource, Debug, Default)]
pub(crate) struct EditQueue(pub Vec<Edit>);

pub(crate) fn apply_queued(world: &mut World) {
    for edit in std::mem::take(&mut world.resource_mut::<EditQueue>().0) {
        edit.apply(world);
    }
}

impl Edit {
    pub(crate) fn apply(self, world: &mut World) {
        match self {
            Self::Load(scene) => scene.spawn(world),
            Self::Configure(mut settings) => {
                let fixed = world.resource::<Settings>().world;
                (settings.world.width, settings.world.height) = (fixed.width, fixed.height);
                settings.enforce(world);
                habitat::reconcile(world);
            }
            Self::Population(count) => {
                with_current_map(world, |world| flock::set_population(world, count as usize))
            }
            Self::AddFish { centre, radius, count, species } => with_current_map(world, |world| {
                const TRIES_PER_FISH: usize = 8;
                let (region, grid, materials) = (
                    world.resource::<Region>(),
                    world.resource::<Grid>(),
                    world.resource::<Materials>(),
                );
                // Fish may be dropped from the air, and then have to find water.
                let is_free =
                    |at| grid.get(at).is_some_and(|cell| !materials[cell.material].is_terrain());
                let tries = flock::scatter(world, centre, radius, species)
                    .take(count as usize * TRIES_PER_FISH);
                let fits = tries.filter(|fry| {
                    region.contains(fry.position) && is_free(region.cell_at(fry.position))
                });
                let fry: Vec<_> = fits.take(count as usize).collect();
                flock::add_fish(world, &fry);
            }),
            Self::RemoveFish { path, extent } => {
                let region = *world.resource::<Region>();
                let sweeps: Vec<_> = legs(&path)
                    .map(|[from, to]| Sweep::new(from, to, extent, region.cells))
                    .collect();
                flock::remove_fish_where(world, |_, position| {
                    let cell = region.cell_at(position);
                    sweeps.iter().any(|sweep| sweep.contains(cell))
                });
            }
            Self::Stroke { brush, path } => {
                world.resource_scope(|world, mut grid: Mut<Grid>| {
                    let dice = world.resource::<Clock>().dice();
                    legs(&path)
                        .for_each(|leg| brush.stroke(&mut grid, leg, world.resource(), dice));
                });
                habitat::reconcile(world);
            }
            Self::HoldBrush(held) => {
                world.insert_resource(HeldBrush(held.map(|(brush, at)| Spout {
                    brush,
                    at,
                    last_tick: None,
                })));
            }
            Self::HoldLure(lure) => world.insert_resource(Pointer(lure)),
        }
    }
}

/// Ticks keep the habitat's map current only while there are fish, and new fish need a life.
fn with_current_map(world: &mut World, add_fish: impl FnOnce(&mut World)) {
    habitat::reconcile(world);
    add_fish(world);
    habitat::reconcile(world);
}

/// The straight parts of a path. A path of one cell has one, of no length.
fn legs(path: &[IVec2]) -> impl Iterator<Item = [IVec2; 2]> {
    let dab = <[IVec2; 1]>::try_from(path).ok().map(|[at]| [at; 2]);
    path.array_windows().copied().chain(dab)
}
