//! The steering rules. Each is a system that adds one term to [`Force`].

mod alignment;
mod avoidance;
mod chase;
mod cohesion;
mod cursor;
mod fear;
mod inspection;
mod preference;
mod separation;
mod trace;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::batches::{BATCH, Compute, tables};
use super::hash::Bands;
use super::{
    FishId, FlockRules, Force, Neighbours, Position, Rule, SpeciesId, SpeciesTable, Velocity,
};
use crate::tick::{Phase, Tick};
pub(crate) use avoidance::LONGEST_FEELER;
pub(crate) use chase::Hunter;
pub(crate) use cursor::{HeldLure, Lure};
pub(crate) use inspection::{AddRule, Focus, RuleForce, forces_on};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<HeldLure>()
        .init_resource::<Focus>()
        .configure_sets(Tick, (BuiltInRules, Steer).chain().in_set(Phase::Steer))
        .add_plugins(trace::plugin)
        .add_rule("Separation", separation::separate)
        .add_rule("Alignment", alignment::align)
        .add_rule("Cohesion", cohesion::cohere)
        .add_rule("Preference", preference::prefer)
        .add_rule("Cursor", cursor::follow)
        .add_rule("Avoidance", avoidance::avoid)
        .add_rule("Fear", fear::flee)
        .add_rule("Chase", chase::chase);
}

/// The rules that were added with [`AddRule`].
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct BuiltInRules;

/// The place in [`Tick`] for steering rules of your own: systems that add to [`Force`].
///
/// It comes after every built-in rule and before the fish move. Chain several rules, because the
/// order of a sum of floats is part of its result. [`Senses`](crate::Senses) gives a rule a fish's
/// neighbours and the cells round it, and the Inspect tool shows its force under its function's name.
/// A fish whose force ends up infinite or NaN coasts in that tick.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Steer;

/// What a rule may know about one fish.
#[derive(Clone, Copy)]
struct Fish<'a> {
    species: &'a SpeciesId,
    position: &'a Position,
    neighbours: Neighbours,
}

/// Lets a rule add its term to the force on every fish.
#[derive(SystemParam)]
struct Steering<'w, 's> {
    fish: Query<
        'w,
        's,
        (&'static SpeciesId, &'static Position, &'static mut Force),
        (With<FishId>, With<Velocity>),
    >,
    focus: Res<'w, Focus>,
    bands: Res<'w, Bands>,
    rules: Res<'w, FlockRules>,
    species_table: Res<'w, SpeciesTable>,
    compute: Compute<'w>,
}

impl Steering<'_, '_> {
    /// Like [`Self::add`], but replaces the last tick's force. For the first rule only.
    fn begin_with(
        &mut self,
        pick: fn(&FlockRules) -> Rule,
        term: impl Fn(Rule, Fish) -> Vec2 + Copy + Sync,
    ) {
        self.apply(
            pick,
            #[inline(always)]
            move |rule, fish, _| Vec2::ZERO + term(rule, fish),
        );
    }

    /// Adds a term. It is given the picked rule's values for each fish's species.
    fn add(
        &mut self,
        pick: fn(&FlockRules) -> Rule,
        term: impl Fn(Rule, Fish) -> Vec2 + Copy + Sync,
    ) {
        self.apply(
            pick,
            #[inline(always)]
            move |rule, fish, force| force + term(rule, fish),
        );
    }

    fn apply(
        &mut self,
        pick: fn(&FlockRules) -> Rule,
        new_force: impl Fn(Rule, Fish, Vec2) -> Vec2 + Copy + Sync,
    ) {
        if let Some(species) = self.species_table.sole() {
            let rule = pick(&species.rules(&self.rules));
            self.update(
                #[inline(always)]
                move |fish, force| new_force(rule, fish, force),
            );
        } else {
            let rules = &self.species_table.tabulate(|species| pick(&species.rules(&self.rules)));
            self.update(
                #[inline(always)]
                move |fish, force| new_force(rules[fish.species.index()], fish, force),
            );
        }
    }

    fn update(&mut self, new_force: impl Fn(Fish, Vec2) -> Vec2 + Copy + Sync) {
        if let Some((entity, neighbours)) = self.focus.0 {
            if let Ok((species, position, mut force)) = self.fish.get_mut(entity) {
                force.0 = new_force(Fish { species, position, neighbours }, force.0);
            }
            return;
        }
        let mut all_sums = self.bands.sums();
        for (species, positions, mut forces) in tables(self.fish.contiguous_iter_mut()) {
            // Every force changes in every tick, so marking them would say nothing.
            let jobs = forces.bypass_change_detection().chunks_mut(BATCH).zip(&mut all_sums);
            self.compute.for_each(
                jobs.enumerate(),
                #[inline(always)]
                |(nth, (forces, sums))| {
                    let first = nth * BATCH;
                    update_batch(new_force, &species[first..], &positions[first..], sums, forces);
                },
            );
        }
    }
}

#[inline(always)]
fn update_batch(
    new_force: impl Fn(Fish, Vec2) -> Vec2,
    species: &[SpeciesId],
    positions: &[Position],
    [away, to_match, to_centre]: [&[Vec2]; 3],
    forces: &mut [Force],
) {
    let sums = away.iter().zip(to_match).zip(to_centre);
    let fish = species.iter().zip(positions).zip(sums);
    for (((species, position), ((&away, &to_match), &to_centre)), force) in fish.zip(forces) {
        let neighbours = Neighbours { away, to_match, to_centre };
        force.0 = new_force(Fish { species, position, neighbours }, force.0);
    }
}

/// The way to steer to reach a point at top speed. Steering straight at it would end in an orbit.
pub(crate) fn seek(offset: Vec2, velocity: Vec2, top_speed: f32) -> Vec2 {
    (offset.normalize_or_zero() * top_speed - velocity).normalize_or_zero()
}
