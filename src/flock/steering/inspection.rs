//! Tells what each rule adds to the force on one fish, for the Inspect tool.
//!
//! A built-in rule is run for that fish alone, so its force is that of the coming tick and follows a
//! slider while the world is paused. A user's rule may have state of its own and must not be run an
//! extra time, so its force is the one that [`trace`](super::trace) recorded in the last tick.

use bevy::ecs::system::SystemId;
use bevy::prelude::*;

use super::{BuiltInRules, trace};
use crate::flock::{Force, Neighbours};
use crate::tick::Tick;

/// One rule's part of the force on a fish.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleForce {
    pub name: String,
    pub force: Vec2,
    pub is_built_in: bool,
}

/// The fish that the rules are being run for, outside a tick, with its neighbour sums.
///
/// While there is one, a rule must change nothing but that fish's force.
#[derive(Resource, Default)]
pub(crate) struct Focus(pub(super) Option<(Entity, Neighbours)>);

impl Focus {
    /// Whether a rule should steer this fish.
    pub(crate) fn includes(&self, fish: Entity) -> bool {
        self.0.is_none_or(|(only, _)| only == fish)
    }
}

/// The built-in rules, in the order in which they run.
#[derive(Resource, Default)]
pub(super) struct RuleList(Vec<(&'static str, SystemId)>);

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct NthRule(usize);

/// Lets a plugin add a built-in steering rule.
pub(crate) trait AddRule {
    /// Runs it after those added before, since the order of a sum of floats is part of its result,
    /// and shows it in Inspect under this name.
    fn add_rule<M>(
        &mut self,
        name: &'static str,
        rule: impl IntoSystem<(), (), M> + Copy + 'static,
    ) -> &mut Self;
}

impl AddRule for App {
    fn add_rule<M>(
        &mut self,
        name: &'static str,
        rule: impl IntoSystem<(), (), M> + Copy + 'static,
    ) -> &mut Self {
        let for_one_fish = self.register_system(rule);
        let mut rules = self.world_mut().get_resource_or_init::<RuleList>();
        let nth = rules.0.len();
        rules.0.push((name, for_one_fish));
        self.configure_sets(Tick, NthRule(nth).before(NthRule(nth + 1)).in_set(BuiltInRules))
            .add_systems(Tick, rule.in_set(NthRule(nth)))
    }
}

/// Every rule's force on a fish. `sums` are its own, from [`neighbours_of`](crate::flock::neighbours_of).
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
    Some([built_in?, trace::users_forces_on(world, fish)].concat())
}

/// They add up to the coming tick's force, also where a rule weakens those before it, as food does.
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
