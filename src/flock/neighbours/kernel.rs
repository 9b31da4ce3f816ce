//! Sums over each fish's neighbours, for all of a model's rules in one pass.
//!
//! The lanes of a vector are consecutive fish of one row of buckets. Each candidate neighbour is
//! offered to all lanes in turn and added under a mask. A fish thus adds its neighbours in slot
//! order at any vector width, and adding a masked zero changes no bit.

use std::cell::RefCell;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fearless_simd::dispatch;

use super::Neighbours;
use super::group::{Group, SAME_PLACE, Sums};
use super::lanes::{Lanes, Scalar, Wide};
use super::nearest::{Chosen, Crowds};
use crate::algorithms::{SimdLevel, rotation};
use crate::flock::hash::{SpatialHash, around};
use crate::flock::models::{BoidSums, CouzinSums, VicsekSums};
use crate::flock::{FlockRules, Model, Obstacles, Region, Species, SpeciesTable};
use crate::tick::{Clock, Dice, Purpose};

/// Everything that the sums depend on.
pub(in crate::flock) struct Kernel<'a> {
    pub hash: &'a SpatialHash,
    pub crowds: &'a Crowds,
    /// How many others a fish heeds at most; 0 is all.
    pub nearest: usize,
    pub model: Model,
    pub merges_zones: bool,
    /// The x and the y of each slot's velocity or, in a model of fixed speed, of its heading.
    pub motions: [&'a [f32]; 2],
    pub region: &'a Region,
    pub obstacles: &'a Obstacles,
    pub reach: Reach,
    /// The largest radius of any fish.
    pub sight: f32,
    /// The cosine of half the field of view, if there is a blind angle.
    pub view: Option<f32>,
    pub dice: Dice,
    pub simd_level: SimdLevel,
}

/// The squared radii of separation, alignment and cohesion.
pub(in crate::flock) enum Reach {
    Shared([f32; 3]),
    BySpecies(Box<[[f32; 3]; SpeciesTable::LIMIT]>),
}

impl Kernel<'_> {
    /// Fills in `out` for the turns from `first` on. Without `nearest`, a turn is a slot.
    pub(super) fn run(&self, first: usize, out: &mut [Neighbours]) {
        match self.simd_level.0.filter(|_| self.nearest == 0) {
            Some(level) => dispatch!(level, simd => self.run_on(Wide(simd), first, out, |_| false)),
            None => self.run_on(Scalar, first, out, |_| false),
        }
        if self.obstacles.can_hide() {
            for (turn, out) in (first..).zip(out.chunks_mut(1)) {
                if let Some(is_hidden) = self.hidden_from(self.crowds.slot_at(turn)) {
                    self.run_on(Scalar, turn, out, is_hidden);
                }
            }
        }
    }

    /// One fish's sums, and the slots of the others that count towards them.
    pub(super) fn explain(&self, slot: usize) -> (Neighbours, Vec<usize>) {
        let is_hidden = self.obstacles.can_hide().then(|| self.hidden_from(slot)).flatten();
        let mut sums = [Neighbours::default()];
        let counted = RefCell::new(Vec::new());
        self.run_on(Scalar, self.crowds.turn_of(slot), &mut sums, |other| {
            let is_hidden = is_hidden.is_some_and(|is_hidden| is_hidden(other));
            counted.borrow_mut().extend((!is_hidden && other != slot).then_some(other));
            is_hidden
        });
        (sums[0], counted.into_inner())
    }

    /// A test of whether an obstacle hides another slot from this fish. `None` if none is in sight.
    fn hidden_from(&self, slot: usize) -> Option<impl Fn(usize) -> bool + Copy> {
        let Self { hash, region, obstacles, .. } = self;
        let position = hash.position(slot);
        let cell = region.cell_at(position);
        let reach = (self.sight * region.cells_per_unit).min(30_000.0) as i32 + 2;
        let sees_an_edge = hash.layout.wraps
            && !(obstacles.cells.covers(cell - reach) && obstacles.cells.covers(cell + reach));
        (sees_an_edge || obstacles.any_near(cell, reach)).then(|| {
            // Nothing can stand between two fish that are both inside an empty square.
            let clear = (1..4)
                .rev()
                .map(|quarters| reach * quarters / 4)
                .find(|&side| !obstacles.any_near(cell, side));
            move |other| {
                let to = region.cell_at(hash.position(other));
                let laps = if sees_an_edge {
                    ((hash.position(other) - position) / region.size).round()
                } else {
                    Vec2::ZERO
                };
                match laps.as_ivec2() {
                    IVec2::ZERO => {
                        let distance = cell.chebyshev_distance(to) as i32;
                        let is_outside_clear_square = clear.is_none_or(|clear| distance > clear);
                        other != slot && is_outside_clear_square && obstacles.hides(cell, to)
                    }
                    laps => {
                        obstacles.hides_across_edge(cell, to - laps * region.cells, region.cells)
                    }
                }
            }
        })
    }

    /// At no distance a push is infinite and has no direction, so the dice give it one.
    pub(in crate::flock) fn way_to_part(&self, slot: usize) -> Vec2 {
        self.dice.direction(Purpose::Parting, self.hash.ids[slot].into())
    }

    /// Each model and option has a loop of its own, so that a flock without it pays nothing for it.
    #[inline(always)]
    fn run_on<L: Lanes>(
        &self,
        lanes: L,
        first: usize,
        out: &mut [Neighbours],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        match (self.model, &self.reach) {
            (Model::Boids, Reach::Shared(_)) => {
                self.run_model::<L, BoidSums<L, false>>(lanes, first, out, is_hidden)
            }
            (Model::Boids, Reach::BySpecies(_)) => {
                self.run_model::<L, BoidSums<L, true>>(lanes, first, out, is_hidden)
            }
            (Model::Vicsek, _) => self.run_model::<L, VicsekSums<L>>(lanes, first, out, is_hidden),
            (Model::Couzin, _) => self.run_model::<L, CouzinSums<L>>(lanes, first, out, is_hidden),
        }
    }

    #[inline(always)]
    fn run_model<L: Lanes, S: Sums<L>>(
        &self,
        lanes: L,
        first: usize,
        out: &mut [Neighbours],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        let hash = self.hash;
        let layout = hash.layout;
        if L::COUNT == 1 && self.nearest > 0 {
            return self.run_on_nearest::<L, S>(lanes, first, out, is_hidden);
        }
        let end = first + out.len();
        let mut slot = first;
        while slot < end {
            let row = layout.row_of(hash.y[slot]);
            let row_end = hash.start_of(row, layout.columns).min(end);
            while slot < row_end {
                let group_end = (slot + L::COUNT).min(row_end);
                let left = layout.column_of(hash.x[slot]);
                let right = layout.column_of(hash.x[group_end - 1]);
                let group = Group::new(lanes, self, slot);
                let mut sums = S::new(lanes);
                if layout.may_wrap_around(row, left..=right) {
                    self.offer_around::<L, true>(&group, &mut sums, row, [left, right], is_hidden);
                } else {
                    self.offer_around::<L, false>(&group, &mut sums, row, [left, right], is_hidden);
                }
                sums.finish(self, &group, &mut out[slot - first..group_end - first]);
                slot = group_end;
            }
        }
    }

    /// Each fish has neighbours of its own choice, so there is only one lane.
    fn run_on_nearest<L: Lanes, S: Sums<L>>(
        &self,
        lanes: L,
        first: usize,
        out: &mut [Neighbours],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        let mut chosen = Chosen::new(self);
        for (turn, out) in (first..).zip(out.chunks_mut(1)) {
            let slot = self.crowds.slot_at(turn);
            let reaches = match &self.reach {
                Reach::Shared(reaches) => *reaches,
                Reach::BySpecies(table) => table[self.hash.species[slot].index()],
            };
            let group = Group::new(lanes, self, slot);
            let mut sums = S::new(lanes);
            for other in chosen.around(slot, reaches.into_iter().fold(SAME_PLACE, f32::max)) {
                if self.hash.layout.wraps {
                    group.offer::<true>(self, &mut sums, other..other + 1, is_hidden);
                } else {
                    group.offer::<false>(self, &mut sums, other..other + 1, is_hidden);
                }
            }
            sums.finish(self, &group, out);
        }
    }

    /// Offers a group the fish of its buckets, and of those round them.
    #[inline(always)]
    fn offer_around<L: Lanes, const WRAPS: bool>(
        &self,
        group: &Group<L>,
        sums: &mut impl Sums<L>,
        row: u32,
        [left, right]: [u32; 2],
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        let hash = self.hash;
        // Only across a wrapped edge do the near buckets fall into two ranges.
        let ranges = if WRAPS { 2 } else { 1 };
        let near_rows = around(row, row, hash.layout.rows, WRAPS);
        let near_columns = around(left, right, hash.layout.columns, WRAPS);
        for rows in &near_rows[..ranges] {
            for row in rows.clone() {
                for columns in &near_columns[..ranges] {
                    let slots = hash.start_of(row, columns.start)..hash.start_of(row, columns.end);
                    group.offer::<WRAPS>(self, sums, slots, is_hidden);
                }
            }
        }
    }
}

/// What the kernel reads besides the fish.
#[derive(SystemParam)]
pub(super) struct KernelInputs<'w> {
    pub rules: Res<'w, FlockRules>,
    region: Res<'w, Region>,
    species_table: Res<'w, SpeciesTable>,
    pub obstacles: Res<'w, Obstacles>,
    pub clock: Res<'w, Clock>,
    simd_level: Res<'w, SimdLevel>,
}

impl KernelInputs<'_> {
    pub(super) fn kernel<'a>(&'a self, hash: &'a SpatialHash, crowds: &'a Crowds) -> Kernel<'a> {
        let Self { rules, species_table, .. } = self;
        let squared_radii = |species: &Species| {
            let own = species.rules(rules);
            [own.separation, own.alignment, own.cohesion].map(|rule| rule.radius * rule.radius)
        };
        Kernel {
            hash,
            crowds,
            nearest: rules.nearest as usize,
            model: rules.model,
            merges_zones: rules.merged_zones,
            motions: if rules.model.has_fixed_speed() {
                [&hash.heading_x, &hash.heading_y]
            } else {
                [&hash.vx, &hash.vy]
            },
            region: &self.region,
            obstacles: &self.obstacles,
            reach: match species_table.sole() {
                Some(species) => Reach::Shared(squared_radii(species)),
                None => Reach::BySpecies(Box::new(species_table.tabulate(squared_radii))),
            },
            sight: species_table.sight(rules),
            // As a sine, so that a view of 180° ends exactly abeam.
            view: (rules.field_of_view < 360.0)
                .then(|| rotation(90.0 - rules.field_of_view / 2.0).y),
            dice: self.clock.dice(),
            simd_level: *self.simd_level,
        }
    }
}
