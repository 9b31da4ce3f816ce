//! Records what each of a user's rules in [`Steer`] adds to the force on every fish.
//!
//! Such a rule is a plain system that knows nothing of this. When the schedule is built, each gets
//! a run condition that is always true and notes the forces as they are just before the rule.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use bevy::ecs::schedule::graph::DiGraph;
use bevy::ecs::schedule::{
    ConditionWithAccess, FlattenedDependencies, NodeId, ScheduleBuildError, ScheduleBuildPass,
    ScheduleGraph, SystemKey, SystemSetKey,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::utils::prelude::ShortName;
use indexmap::IndexSet;

use super::register::{BuiltInRules, Steer};
use crate::algorithms::lock;
use crate::flock::{FishId, Force};
use crate::tick::{Clock, Phase, Tick};

pub(super) fn plugin(app: &mut App) {
    let has_rules = |trace: Res<Trace>| !trace.rules.is_empty();
    let after_rules = (finish, drop_undefined_forces).chain().after(Steer);
    let around_rules = (begin.after(BuiltInRules).before(Steer), after_rules);
    app.init_resource::<Trace>()
        .add_systems(Tick, around_rules.in_set(Phase::Steer).run_if(has_rules))
        .edit_schedule(Tick, |schedule| {
            schedule.add_build_pass(FindRules::default());
        });
}

/// The force on each fish at one point in a tick.
type Forces = Vec<(FishId, Vec2)>;

#[derive(Resource, Default)]
struct Trace {
    /// The user's rules, with their names.
    rules: Vec<(SystemKey, String)>,
    /// While [`Steer`] runs, the forces as they were before each rule that has run so far. It has a
    /// lock because a run condition gets only read access.
    under_way: Mutex<Option<Vec<(SystemKey, Forces)>>>,
    /// The forces before each rule in the last tick. `after` has those after the last rule.
    before: Vec<(SystemKey, Forces)>,
    after: Forces,
    /// The tick in which the forces were recorded. After an undo or a load it is not the world's
    /// tick, and they are stale.
    tick: u64,
}

fn forces(fish: &Query<(&FishId, &Force)>) -> Forces {
    fish.iter().map(|(&id, force)| (id, force.0)).collect()
}

fn begin(mut trace: ResMut<Trace>) {
    trace.under_way = Mutex::new(Some(Vec::new()));
}

/// Zeroes any force that a user's rule has left infinite or NaN. One NaN would otherwise spread
/// from neighbour to neighbour, until no fish had a position.
fn drop_undefined_forces(mut forces: Query<&mut Force>) {
    for mut force in forces.iter_mut().filter(|force| !force.0.is_finite()) {
        force.0 = Vec2::ZERO;
    }
}

fn finish(mut trace: ResMut<Trace>, clock: Res<Clock>, fish: Query<(&FishId, &Force)>) {
    let under_way = trace.under_way.get_mut().unwrap_or_else(PoisonError::into_inner).take();
    trace.before = under_way.unwrap_or_default();
    trace.after = forces(&fish);
    trace.tick = clock.tick;
}

/// The name of each of the user's rules, and what it added to a fish's force in the last tick. That
/// is zero if the fish was not there then.
pub(super) fn users_forces_on(world: &mut World, fish: Entity) -> Vec<(String, Vec2)> {
    // The rules are found when the schedule is built, so it is built now if need be. An error in
    // building it is reported by the first tick.
    let _ = world.try_schedule_scope(Tick, |world, schedule| {
        schedule.is_changed().then(|| schedule.initialize(world))
    });
    let trace = world.resource::<Trace>();
    let is_current = trace.tick == world.resource::<Clock>().tick;
    let id = world.get::<FishId>(fish).filter(|_| is_current);
    let force_in = |forces: &Forces| Some(forces.iter().find(|(other, _)| Some(other) == id)?.1);
    let added_by = |rule: SystemKey| {
        let turn = trace.before.iter().position(|&(other, _)| other == rule)?;
        let after = trace.before.get(turn + 1).map_or(&trace.after, |(_, forces)| forces);
        Some(force_in(after)? - force_in(&trace.before[turn].1)?)
    };
    let rule_force =
        |(rule, name): &(SystemKey, String)| (name.clone(), added_by(*rule).unwrap_or_default());
    trace.rules.iter().map(rule_force).collect()
}

/// Gives each system in [`Steer`] its run condition, whenever the schedule is built.
#[derive(Debug, Default)]
struct FindRules {
    systems_by_set: HashMap<SystemSetKey, Vec<SystemKey>>,
}

impl ScheduleBuildPass for FindRules {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _from: NodeId, _to: NodeId, _options: Option<&()>) {}

    fn collapse_set(
        &mut self,
        set: SystemSetKey,
        systems: &IndexSet<SystemKey, FixedHasher>,
        _dependencies: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        self.systems_by_set.insert(set, systems.iter().copied().collect());
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        _dependencies: FlattenedDependencies,
    ) -> Result<(), ScheduleBuildError> {
        let steer = graph.system_sets.get_key_or_insert(Steer.intern());
        let mut rules = self.systems_by_set.remove(&steer).unwrap_or_default();
        rules.sort_unstable();
        for rule in rules {
            if world.resource::<Trace>().rules.iter().any(|&(known, _)| known == rule) {
                continue;
            }
            let Some(system) = graph.systems.get(rule) else { continue };
            // A closure has no name, so it is shown under that of the function that made it.
            let name = ShortName(&system.name().replace("::{{closure}}", "")).to_string();
            world.resource_mut::<Trace>().rules.push((rule, name));
            if let Some(conditions) = graph.systems.get_conditions_mut(rule) {
                conditions.push(note_forces_before(rule, world));
            }
        }
        Ok(())
    }
}

fn note_forces_before(rule: SystemKey, world: &mut World) -> ConditionWithAccess {
    let note = move |trace: Res<Trace>, fish: Query<(&FishId, &Force)>| -> bool {
        if let Some(notes) = &mut *lock(&trace.under_way) {
            notes.push((rule, forces(&fish)));
        }
        true
    };
    let mut condition = ConditionWithAccess::new(Box::new(IntoSystem::into_system(note)));
    condition.access = condition.condition.initialize(world);
    condition
}
