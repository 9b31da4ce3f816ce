//! Tells what each rule adds to the force on one fish, for the Inspect tool.
//!
//! A built-in rule is run for that fish alone, so its force is that of the coming tick and follows a
//! slider while the world is paused. A user's rule may have state of its own and must not be run an
//! extra time, so its force is the one that [`trace`](super::trace) recorded in the last tick.

use bevy::prelude::*;

use super::register::{Focus, RuleList};
use super::trace;
use crate::flock::{Force, Neighbours};

/// One rule's part of the force on a fish.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleForce {
    pub name: String,
    pub force: Vec2,
    pub is_built_in: bool,
}

/// Every rule's force on a fish. `sums` are that fish's neighbour sums, from
/// [`neighbours_of`](crate::flock::neighbours_of).
pub(crate) fn forces_on(
    world: &mut World,
    fish: Entity,
    sums: &Neighbours,
) -> Option<Vec<RuleForce>> {
    let last_force = *world.get::<Force>(fish)?;
    world.resource_mut::<Focus>().0 = Some((fish, *sums));
    let built_in = built_in_forces_on(world, fish);
    world.resource_mut::<Focus>().0 = None;
    *world.get_mut(fish)? = last_force;
    let mut forces = built_in?;
    let users = trace::users_forces_on(world, fish).into_iter();
    forces.extend(users.map(|(name, force)| RuleForce { name, force, is_built_in: false }));
    Some(forces)
}

/// The force of each built-in rule on a fish. They add up to the coming tick's force: where a rule
/// weakens those before it, as food does, they are scaled down to match.
fn built_in_forces_on(world: &mut World, fish: Entity) -> Option<Vec<RuleForce>> {
    let mut forces: Vec<RuleForce> = Vec::new();
    let mut total = Vec2::ZERO;
    for (name, rule) in world.resource::<RuleList>().0.clone() {
        let mut run_from = |start: Vec2| {
            *world.get_mut(fish)? = Force(start);
            world.run_system(rule).ok()?;
            Some(world.get::<Force>(fish)?.0)
        };
        let own = run_from(Vec2::ZERO)?;
        let new_total = run_from(total)?;
        if new_total != total + own && total != Vec2::ZERO {
            let share_left = (new_total - own).length() / total.length();
            forces.iter_mut().for_each(|earlier| earlier.force *= share_left);
        }
        forces.push(RuleForce { name: name.into(), force: own, is_built_in: true });
        total = new_total;
    }
    Some(forces)
}
