//! How a rule gets into the tick: a built-in one by [`AddRule`], and a user's in [`Steer`].

use bevy::ecs::system::SystemId;
use bevy::prelude::*;

use crate::flock::Neighbours;
use crate::tick::Tick;

/// The place in [`Tick`] for steering rules of your own: systems that add to [`Force`](crate::Force).
///
/// It comes after every built-in rule and before the fish move. Chain several rules, because the
/// order of a sum of floats is part of its result. [`Senses`](crate::Senses) gives a rule a fish's
/// neighbours and the cells round it, and the Inspect tool shows its force under its function's name.
/// A fish whose force ends up infinite or NaN coasts in that tick.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Steer;

/// The rules that were added with [`AddRule`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct BuiltInRules;

/// The built-in rules, in the order in which they run.
#[derive(Resource, Default)]
pub(super) struct RuleList(pub Vec<(&'static str, SystemId)>);

/// The set of one built-in rule, which gives it its place in the order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct NthRule(usize);

/// Lets a plugin add a built-in steering rule.
pub(crate) trait AddRule {
    /// Adds a rule, which Inspect shows under this name. It runs after the rules that were added
    /// before it, since the order of a sum of floats is part of its result.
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

/// The one fish that Inspect is running the rules for between ticks, with its neighbour sums. In a
/// tick it is `None`.
///
/// While there is such a fish, a rule must change nothing but that fish's force.
#[derive(Resource, Default)]
pub(crate) struct Focus(pub(super) Option<(Entity, Neighbours)>);

impl Focus {
    /// Whether a rule should steer this fish.
    pub(crate) fn includes(&self, fish: Entity) -> bool {
        self.0.is_none_or(|(only, _)| only == fish)
    }
}
