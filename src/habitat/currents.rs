//! Fish in moving water: it carries them, they face it and shelter from it, and they stir it.

use bevy::ecs::system::SystemParam;
use bevy::math::FloatPow;
use bevy::prelude::*;

use super::ForFish;
use super::surroundings::Surroundings;
use crate::algorithms::cells_along;
use crate::flock::{
    Compute, FishId, FlockRules, Focus, Force, Girth, Hunter, Obstacles, Position, Region,
    SpeciesId, SpeciesTable, Velocity,
};
use crate::fluid::{Currents, FluidRules, MAX_SPEED, NODE, Push, Pushes};
use crate::sand::Matter;

/// A fish starts to face a current at the first of these shares of its top speed, and does so fully
/// at the second.
const NOTICED: (f32, f32) = (0.12, 0.35);
/// A fish starts to give up at the first of these multiples of its top speed, and has given up at
/// the second.
const OVERWHELMING: (f32, f32) = (2.0, 3.0);
/// The weight of the force with which a fish holds its place in a current.
const EFFORT: f32 = 2.0;
/// A fish looks for shelter from a current that is faster than this share of its top speed.
const TIRING: f32 = 0.4;
/// How far to either side a fish feels for slower water, in cells.
const SHELTER_RANGE: f32 = 10.0;
/// A current faster than this, in cells a tick, tumbles a fish and can throw it out of the water.
const THROWING: f32 = 0.9;
/// Such a current turns a fish this many times as fast as the water itself spins. That stands for
/// the eddies that are too small for the fluid's nodes.
const TUMBLE: f32 = 3.0;
/// A fish in such a current rises this many times as fast as the water does.
const OVERSHOOT: f32 = 1.3;
/// The share of the difference in velocity that a fish of size 1 gives the water in a tick.
const GRIP: f32 = 0.002;
/// The most nodes of the fluid that one long fish drags along.
const LONGEST_BODY: f32 = 8.0;
/// A hunter that is chasing a fish drags the water this many times as strongly.
const DARTING: f32 = 3.0;

/// Reads the current at places that are given in flock units.
#[derive(SystemParam)]
pub(crate) struct Water<'w> {
    currents: Res<'w, Currents>,
    region: Res<'w, Region>,
    rules: Res<'w, FlockRules>,
}

impl Water<'_> {
    /// Where the current takes something that cannot swim in one tick. In the air it stays put.
    pub(crate) fn drift(&self, around: &Surroundings, place: Vec2) -> Vec2 {
        if self.currents.liquid.is_still() || is_in_air(around, place) {
            return place;
        }
        drifted(around, place, self.current_at(place), |_| true)
    }

    /// The velocity of the water at a place, in cells a tick.
    fn current_at(&self, place: Vec2) -> Vec2 {
        self.currents.liquid.velocity_at(place * self.region.cells_per_unit)
    }

    /// How fast the water turns, in radians a tick and anticlockwise.
    fn spin_at(&self, place: Vec2) -> f32 {
        let gap = NODE as f32;
        let change_along = |way: Vec2| {
            let offset = way * gap / self.region.cells_per_unit;
            (self.current_at(place + offset) - self.current_at(place - offset)) / (2.0 * gap)
        };
        (change_along(Vec2::X).y - change_along(Vec2::Y).x) / 2.0
    }

    /// The factor that converts a fish's velocity from flock units to cells a tick.
    fn fish_speed(&self) -> f32 {
        (self.rules.dt * self.region.cells_per_unit).max(1e-6)
    }
}

/// Rheotaxis: a fish swims against the current as fast as that flows, and edges into slower water.
pub(super) fn face_current(
    water: Water,
    fluid: Res<FluidRules>,
    species_table: Res<SpeciesTable>,
    obstacles: Res<Obstacles>,
    focus: Res<Focus>,
    compute: Compute,
    mut fish: Query<(Entity, &SpeciesId, &Position, &Velocity, &mut Force)>,
) {
    if !fluid.enabled || water.currents.liquid.is_still() {
        return;
    }
    let top_speeds =
        species_table.tabulate(|species| species.rules(&water.rules).max_speed.max(1e-6));
    let steered = fish.iter_mut().filter(|fish| focus.includes(fish.0));
    compute.for_each_fish(steered, |(_, species, position, velocity, force)| {
        let top_speed = top_speeds[species.index()];
        let current_at = |place| water.current_at(place) / (water.fish_speed() * top_speed);
        let current = current_at(position.0);
        let strength = current.length();
        if strength <= NOTICED.0 {
            return;
        }
        let attention = share_of(strength, NOTICED) - share_of(strength, OVERWHELMING);
        let wanted = -current.clamp_length_max(1.0);
        let mut steer = (2.0 * (wanted - velocity.0 / top_speed)).clamp_length_max(1.0);
        if strength > TIRING {
            let upstream = -current / strength;
            for way in [upstream.perp(), -upstream.perp()] {
                let place = position.0 + way * SHELTER_RANGE / water.region.cells_per_unit;
                let is_reachable = water.region.contains(place)
                    && !obstacles.cells.contains(water.region.cell_at(place));
                if is_reachable {
                    steer += way * (1.0 - current_at(place).length() / strength).max(0.0);
                }
            }
        }
        force.0 += fluid.rheotaxis * EFFORT * attention * steer;
    });
}

/// Where a value lies between `low` and `high`, as a share that is clamped to the range from 0 to
/// 1.
fn share_of(value: f32, (low, high): (f32, f32)) -> f32 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// Lists the pushes with which swimming fish drag the water along, for the fluid's next step.
pub(super) fn stir(
    water: Water,
    around: Surroundings,
    fluid: Res<FluidRules>,
    species_table: Res<SpeciesTable>,
    mut pushes: ResMut<Pushes>,
    fish: Query<(&FishId, &SpeciesId, &Position, &Velocity, Option<&Hunter>)>,
) {
    let grips = species_table.tabulate(|species| fluid.wakes * GRIP * species.size.squared());
    let mut by_id = Vec::with_capacity(2 * fish.iter().len());
    for (&id, species, position, velocity, hunter) in &fish {
        let at = water.region.cell_at(position.0);
        if around.material(at).is_some_and(|material| material.phase == Matter::Liquid) {
            let is_darting = hunter.is_some_and(|hunter| hunter.quarry.is_some());
            let grip = grips[species.index()] * if is_darting { DARTING } else { 1.0 };
            let velocity = (velocity.0 * water.fish_speed()).clamp_length_max(MAX_SPEED);
            // A long fish pushes one node for each unit of its size, from its head back to its
            // tail.
            let length = species_table[*species].size.clamp(1.0, LONGEST_BODY) as i32;
            let mut push =
                |part, at| by_id.push(((id, part), Push { at, velocity, grip: grip.min(1.0) }));
            if length == 1 {
                push(0, at);
                continue;
            }
            let body = velocity.normalize_or_zero() * ((length - 1) * NODE as i32) as f32;
            let tail = at - body.round().as_ivec2();
            let is_free = |&at: &IVec2| around.material(at).is_some_and(|it| !it.is_terrain());
            for (part, at) in cells_along(at, tail).take_while(is_free).step_by(NODE).enumerate() {
                push(part, at);
            }
        }
    }
    // Each of the tables is in order already, and a stable sort only merges them.
    by_id.sort_by_key(|&(id, _)| id);
    pushes.clear();
    pushes.extend(by_id.into_iter().map(|(_, push)| push));
}

/// Moves fish with the water. A fish's own velocity is relative to the water, so the current is not
/// added to it.
pub(super) fn carry(
    water: Water,
    around: Surroundings,
    obstacles: Res<Obstacles>,
    species_table: Res<SpeciesTable>,
    compute: Compute,
    mut fish: Query<(&SpeciesId, &mut Position, &mut Velocity)>,
) {
    if water.currents.liquid.is_still() {
        return;
    }
    let is_in_air = |place| is_in_air(&around, place);
    let girths = species_table.tabulate(|it| Girth::of(it, &water.rules, &water.region));
    compute.for_each_fish(fish.iter_mut(), |(species, position, velocity)| {
        let current = water.current_at(position.0);
        let throws = current.length() > THROWING;
        if throws {
            let turned = velocity.0 + velocity.0.perp() * TUMBLE * water.spin_at(position.0);
            velocity.0 = turned.normalize_or_zero() * velocity.0.length();
        }
        // A fish rises faster than a strong upward current, so that a wave which gravity is slowing
        // throws it clear.
        let current =
            if throws && current.y > 0.0 { current * Vec2::new(1.0, OVERSHOOT) } else { current };
        if !is_in_air(position.0) {
            let from = position.0;
            let fits =
                |to| girths[species.index()].fits_drift(&obstacles, &water.region, [from, to]);
            position.0 =
                drifted(&around, from, current, |to| (throws || !is_in_air(to)) && fits(to));
        }
        // Out of the water a fish flies by its own velocity alone, so it takes on that of the wave
        // as it leaves.
        if throws && obstacles.is_tank && is_in_air(position.0) {
            velocity.0 = current / water.fish_speed();
        }
    });
}

/// The place that a current takes something to in a tick. It moves along each axis in turn, unless
/// terrain is in the way or `may_end` refuses a place in another cell.
fn drifted(
    around: &Surroundings,
    mut place: Vec2,
    current: Vec2,
    may_end: impl Fn(Vec2) -> bool,
) -> Vec2 {
    let region = &around.region;
    let is_free = |at| around.material(at).is_some_and(|material| !material.is_terrain());
    let mut cell = region.cell_at(place);
    for axis in 0..2 {
        let mut to = place;
        to[axis] += current[axis] / region.cells_per_unit;
        let end = region.cell_at(to);
        let is_passable = || cells_along(cell, end).skip(1).all(is_free) && may_end(to);
        if region.contains(to) && (end == cell || is_passable()) {
            (place, cell) = (to, end);
        }
    }
    place
}

fn is_in_air(around: &Surroundings, place: Vec2) -> bool {
    let material = around.material(around.region.cell_at(place));
    material.is_some_and(|it| it.phase.is_airy() && !it.is_home_to_fish())
}
