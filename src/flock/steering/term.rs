//! Runs the term of a rule for every fish, on every core and with the values of each species.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Focus;
use crate::flock::batches::{BATCH, Compute, tables};
use crate::flock::hash::Bands;
use crate::flock::{
    FishId, FlockRules, Force, Neighbours, Position, Rule, SpeciesId, SpeciesTable, Traits,
    Velocity,
};

/// What the term of a rule can read about one fish.
#[derive(Clone, Copy)]
pub(super) struct Fish<'a> {
    pub species: &'a SpeciesId,
    pub position: &'a Position,
    pub traits: &'a Traits,
    pub neighbours: Neighbours,
}

/// Lets a rule add its term to the force on every fish.
#[derive(SystemParam)]
pub(super) struct Steering<'w, 's> {
    fish: Query<
        'w,
        's,
        (&'static SpeciesId, &'static Position, Option<&'static Traits>, &'static mut Force),
        (With<FishId>, With<Velocity>),
    >,
    focus: Res<'w, Focus>,
    bands: Res<'w, Bands>,
    rules: Res<'w, FlockRules>,
    species_table: Res<'w, SpeciesTable>,
    compute: Compute<'w>,
}

impl Steering<'_, '_> {
    /// Like [`Self::add`], but the term replaces the last tick's force. Only the first rule may use
    /// it.
    pub(super) fn begin_with(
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

    /// Adds `term` to the force on every fish. `pick` chooses the radius and weight that the term
    /// is given, from the settings of each fish's species.
    pub(super) fn add(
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
        let of_present =
            || self.species_table.present().map(|(_, it)| pick(&it.rules(&self.rules)));
        let rule = of_present().next().unwrap_or_default();
        if of_present().all(|other| other == rule) {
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

    pub(super) fn update(&mut self, new_force: impl Fn(Fish, Vec2) -> Vec2 + Copy + Sync) {
        if let Some((entity, neighbours)) = self.focus.0 {
            if let Ok((species, position, traits, mut force)) = self.fish.get_mut(entity) {
                let traits = &Traits::or_plain(traits);
                force.0 = new_force(Fish { species, position, traits, neighbours }, force.0);
            }
            return;
        }
        let mut all_sums = self.bands.sums();
        for (species, positions, traits, mut forces) in tables(self.fish.contiguous_iter_mut()) {
            // Every force changes in every tick, so Bevy's change detection would cost time and
            // tell nothing.
            let jobs = forces.bypass_change_detection().chunks_mut(BATCH).zip(&mut all_sums);
            self.compute.for_each_in_runs(
                jobs.enumerate(),
                #[inline(always)]
                |(nth, (forces, sums))| {
                    let first = nth * BATCH;
                    let fish = species[first..].iter().zip(&positions[first..]);
                    // Each case is compiled on its own, so fish without traits pay nothing for them.
                    match traits {
                        Some(traits) => {
                            update_batch(new_force, fish.zip(&traits[first..]), sums, forces);
                        }
                        None => {
                            let fish = fish.map(|fish| (fish, &Traits::PLAIN));
                            update_batch(new_force, fish, sums, forces);
                        }
                    }
                },
            );
        }
    }
}

#[inline(always)]
fn update_batch<'a>(
    new_force: impl Fn(Fish, Vec2) -> Vec2,
    fish: impl Iterator<Item = ((&'a SpeciesId, &'a Position), &'a Traits)>,
    [away, to_match, to_centre]: [&[Vec2]; 3],
    forces: &mut [Force],
) {
    let sums = away.iter().zip(to_match).zip(to_centre);
    for ((fish, ((&away, &to_match), &to_centre)), force) in fish.zip(sums).zip(forces) {
        let ((species, position), traits) = fish;
        let neighbours = Neighbours { away, to_match, to_centre };
        force.0 = new_force(Fish { species, position, traits, neighbours }, force.0);
    }
}
