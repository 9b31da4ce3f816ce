//! Tells, between two ticks, what the neighbour pass finds.

use bevy::prelude::*;

use super::Neighbours;
use super::crowds::Crowds;
use super::kernel::KernelInputs;
use super::pass::{NeighbourPass, hash_fish};
use crate::flock::hash::SpatialHash;
use crate::flock::species::find_present_species;
use crate::flock::{FishId, Position, Velocity};

/// [`crowding`] looks at this many fish.
const FISH_SAMPLED: usize = 200;

/// What the coming tick will find for one fish: its sums, and the other fish that count.
pub(crate) fn neighbours_of(
    world: &mut World,
    id: FishId,
) -> Option<(Neighbours, Vec<(Position, Velocity)>)> {
    let look =
        |In(id): In<FishId>, hash: Res<SpatialHash>, crowds: Res<Crowds>, inputs: KernelInputs| {
            let slot = hash.ids.iter().position(|&other| other == id.0)?;
            let (sums, slots) = inputs.kernel(&hash, &crowds).explain(slot);
            Some((sums, slots.into_iter().map(|slot| hash.motion(slot)).collect()))
        };
    hash_between_ticks(world)?;
    world.run_system_cached_with(look, id).ok()?
}

/// How many others the coming tick will count for a fish, on average.
pub(crate) fn mean_neighbours(world: &mut World) -> f64 {
    let count = |hash: Res<SpatialHash>, crowds: Res<Crowds>, inputs: KernelInputs| {
        let kernel = inputs.kernel(&hash, &crowds);
        let counted: usize = (0..hash.len()).map(|slot| kernel.explain(slot).1.len()).sum();
        counted as f64 / hash.len().max(1) as f64
    };
    hash_between_ticks(world).and_then(|()| world.run_system_cached(count).ok()).unwrap_or(0.0)
}

/// About how many fish shared the average fish's bucket in the last tick. A flock that is spread
/// evenly enough to be summed band by band gives 0.
pub(crate) fn crowding(world: &World) -> usize {
    let hash = world.resource::<SpatialHash>();
    let sampled = (0..hash.len()).step_by(hash.len().div_ceil(FISH_SAMPLED).max(1));
    let count = sampled.len().max(1);
    sampled.map(|slot| hash.bucket_around(slot).len()).sum::<usize>() / count
}

fn hash_between_ticks(world: &mut World) -> Option<()> {
    world.resource_mut::<NeighbourPass>().is_inspected = true;
    world.run_system_cached(find_present_species).ok()?;
    world.run_system_cached(hash_fish).ok()
}
