//! Adding and removing fish.

use std::cell::LazyCell;

use bevy::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{FishId, FlockRules, Obstacles, Position, Region, Survey, Velocity};
use crate::sim::{Clock, Purpose};

/// The most fish that a world holds.
pub(crate) const MAX_FISH: u32 = 4_000_000;

/// The id that the next new fish gets.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct NextFishId(pub u32);

/// Adds fish with these positions and velocities, as far as [`MAX_FISH`] allows.
pub(crate) fn add_fish(world: &mut World, fish: &[(Vec2, Vec2)]) {
    let first = world.resource::<NextFishId>().0;
    let room = (MAX_FISH as usize).saturating_sub(population(world));
    let ids = first..first.saturating_add(fish.len().min(room) as u32);
    world.resource_mut::<NextFishId>().0 = ids.end;
    world.spawn_batch(
        ids.zip(fish).map(|(id, &(position, velocity))| {
            (FishId(id), Position(position), Velocity(velocity))
        }),
    );
    world.resource_mut::<Survey>().discard();
}

/// Adds fish spread evenly over the free part of the region, if there is any.
pub(crate) fn add_random_fish(world: &mut World, count: usize) {
    let mut nursery = Nursery::new(world);
    let (region, obstacles) = (world.resource::<Region>(), world.resource::<Obstacles>());
    let free = LazyCell::new(|| obstacles.free_cells());
    let hatch = |_| {
        let mut position = nursery.in_unit_square() * region.size;
        if obstacles.blocks(region.cell_at(position)) {
            let number = (free.count() > 0).then(|| nursery.rng.random_range(0..free.count()))?;
            // Clear of the cell's edges, where rounding could put the fish in the next cell.
            let within = (nursery.in_unit_square() - 0.5) * 0.9 / region.cells_per_unit;
            position = region.centre_of(free.nth(number)) + within;
        }
        Some((position, nursery.velocity()))
    };
    let fish: Vec<_> = (0..count).map_while(hatch).collect();
    add_fish(world, &fish);
}

/// Scatters up to `count` fish over the free part of a disc.
pub(crate) fn add_fish_around(world: &mut World, centre: Vec2, radius: f32, count: usize) {
    const TRIES_PER_FISH: usize = 8;
    let mut nursery = Nursery::new(world);
    let (region, obstacles) = (world.resource::<Region>(), world.resource::<Obstacles>());
    let hatch = |_| {
        let offset = nursery.in_unit_square() * 2.0 - 1.0;
        let position = centre + offset * radius;
        let fits = offset.length() <= 1.0
            && region.contains(position)
            && !obstacles.blocks(region.cell_at(position));
        fits.then(|| (position, nursery.velocity()))
    };
    let fish: Vec<_> = (0..count * TRIES_PER_FISH).filter_map(hatch).take(count).collect();
    add_fish(world, &fish);
}

/// Adds random fish or removes the newest until there are `count`.
pub(crate) fn set_population(world: &mut World, count: usize) {
    let present = population(world);
    if count >= present {
        return add_random_fish(world, count - present);
    }
    let mut ids: Vec<FishId> = world.query::<&FishId>().iter(world).copied().collect();
    let first_to_go = *ids.select_nth_unstable(count).1;
    remove_fish_where(world, |id, _| id >= first_to_go);
}

pub(crate) fn remove_fish_where(world: &mut World, goes: impl Fn(FishId, Vec2) -> bool) {
    let mut query = world.query::<(Entity, &FishId, &Position)>();
    let leaving = query.iter(world).filter(|(_, id, position)| goes(**id, position.0));
    let leaving: Vec<Entity> = leaving.map(|(entity, ..)| entity).collect();
    // Last first: despawning fills the hole with the last row, and tables in id order sort faster.
    for entity in leaving.into_iter().rev() {
        world.despawn(entity);
    }
    world.resource_mut::<Survey>().discard();
}

fn population(world: &mut World) -> usize {
    world.query::<&FishId>().iter(world).len()
}

/// Draws the starting states of one batch of new fish.
struct Nursery {
    /// A named generator, which gives the same numbers on every platform and in every version.
    rng: Xoshiro256PlusPlus,
    max_speed: f32,
}

impl Nursery {
    fn new(world: &World) -> Self {
        let first_id = world.resource::<NextFishId>().0;
        let seed = world.resource::<Clock>().dice().roll(Purpose::NewFish, first_id.into());
        Self {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            max_speed: world.resource::<FlockRules>().max_speed,
        }
    }

    fn in_unit_square(&mut self) -> Vec2 {
        Vec2::new(self.rng.random(), self.rng.random())
    }

    fn velocity(&mut self) -> Vec2 {
        (self.in_unit_square() * 2.0 - 1.0) * self.max_speed
    }
}
