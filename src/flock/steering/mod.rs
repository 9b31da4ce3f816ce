//! The steering rules. Each is a system that adds one term to [`Force`].

mod alignment;
mod avoidance;
mod cohesion;
mod cursor;
mod separation;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::columns::{BATCH, Compute, tables};
use super::{FlockRules, Force, Neighbours, Obstacles, Position, Region, Velocity};
use crate::sim::{Phase, Tick};
pub(crate) use cursor::{Lure, Pointer};

pub(super) fn plugin(app: &mut App) {
    // Float addition is not associative, so the order of the terms is part of the result.
    let rules = (
        separation::separate,
        alignment::align,
        cohesion::cohere,
        cursor::follow,
        avoidance::avoid,
    );
    app.init_resource::<Pointer>().add_systems(Tick, rules.chain().in_set(Phase::Steer));
}

/// What a rule may know about one fish.
#[derive(Clone, Copy)]
struct Fish<'a> {
    position: &'a Position,
    velocity: &'a Velocity,
    neighbours: &'a Neighbours,
}

/// Lets a rule add its term to the force on every fish.
#[derive(SystemParam)]
struct Steering<'w, 's> {
    fish: Query<
        'w,
        's,
        (&'static Position, &'static Velocity, &'static Neighbours, &'static mut Force),
    >,
    compute: Compute<'w>,
}

impl Steering<'_, '_> {
    /// Replaces the last tick's force. For the first rule only.
    fn begin_with(&mut self, term: impl Fn(Fish) -> Vec2 + Copy + Sync) {
        self.update(move |fish, _| Vec2::ZERO + term(fish));
    }

    fn add(&mut self, term: impl Fn(Fish) -> Vec2 + Copy + Sync) {
        self.update(move |fish, force| force + term(fish));
    }

    fn update(&mut self, new_force: impl Fn(Fish, Vec2) -> Vec2 + Copy + Sync) {
        for (positions, velocities, neighbours, mut forces) in
            tables(self.fish.contiguous_iter_mut())
        {
            // Every force changes in every tick, so marking them would say nothing.
            let forces = forces.bypass_change_detection();
            let jobs = positions
                .chunks(BATCH)
                .zip(velocities.chunks(BATCH))
                .zip(neighbours.chunks(BATCH))
                .zip(forces.chunks_mut(BATCH));
            self.compute.for_each(
                jobs,
                #[inline(always)]
                |(((positions, velocities), neighbours), forces)| {
                    update_batch(new_force, positions, velocities, neighbours, forces)
                },
            );
        }
    }
}

#[inline(always)]
fn update_batch(
    new_force: impl Fn(Fish, Vec2) -> Vec2,
    positions: &[Position],
    velocities: &[Velocity],
    neighbours: &[Neighbours],
    forces: &mut [Force],
) {
    for (((position, velocity), neighbours), force) in
        positions.iter().zip(velocities).zip(neighbours).zip(forces)
    {
        force.0 = new_force(Fish { position, velocity, neighbours }, force.0);
    }
}

/// Each rule's term for one fish, in the order separation, alignment, cohesion, cursor, avoidance.
pub(crate) fn forces_on(world: &World, entity: Entity) -> Option<[Vec2; 5]> {
    let fish = Fish {
        position: world.get(entity)?,
        velocity: world.get(entity)?,
        neighbours: world.get(entity)?,
    };
    let (rules, region) = (world.resource::<FlockRules>(), world.resource::<Region>());
    let lure = world.resource::<Pointer>().lure(rules, region);
    Some([
        separation::term(rules.separation, fish),
        alignment::term(rules.alignment, fish),
        cohesion::term(rules.cohesion, fish),
        lure.map_or(Vec2::ZERO, |lure| cursor::term(rules.cursor, lure, fish)),
        avoidance::term(rules.avoidance, region, world.resource::<Obstacles>(), fish),
    ])
}
