//! Avoidance: feel ahead for terrain and turn towards open water.

use bevy::prelude::*;

use super::Focus;
use crate::algorithms::{cell_under, cells_along};
use crate::flock::batches::{Compute, slow_job, tables};
use crate::flock::{
    Boundary, FlockRules, Force, Obstacles, Position, Region, Rule, SpeciesId, SpeciesTable,
    Velocity, for_each_outside,
};

/// The feelers on a fish's left, which are mirrored on its right. Each has a direction as (forward,
/// left), and a length as a share of the radius.
const SIDE_FEELERS: [(Vec2, f32); 2] = [(Vec2::new(0.8, 0.6), 0.8), (Vec2::new(0.28, 0.96), 0.45)];
/// The longest feeler in cells, which bounds the cost of a fish whatever the radius.
pub(crate) const LONGEST_FEELER: f32 = 64.0;
/// A turning fish is also pushed forwards by this share of the turn, or a school that meets a wall
/// would stall against it.
const THRUST: f32 = 0.3;

/// Adds a turn away from obstacles to each fish that has one within reach of its five feelers.
pub(super) fn avoid(
    rules: Res<FlockRules>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    species_table: Res<SpeciesTable>,
    focus: Res<Focus>,
    compute: Compute,
    mut fish: Query<(&SpeciesId, &Position, &Velocity, &mut Force)>,
) {
    let walls = Walls::new(&rules, &region, &obstacles);
    if !walls.includes_edge && obstacles.cells.is_empty() {
        return;
    }
    let longest = species_table.iter().map(|(_, it)| it.rules(&rules).avoidance.radius);
    let near = longest.fold(0.0, f32::max) + 2.0 / region.cells_per_unit;
    let open = &if walls.includes_edge { 0.0..0.0 } else { obstacles.open_heights(&region, near) };
    let by_species = &species_table.tabulate(|species| species.rules(&rules).avoidance);
    if let Some((entity, _)) = focus.0 {
        if let Ok((species, position, velocity, mut force)) = fish.get_mut(entity) {
            force.0 += walls.term(by_species[species.index()], position, velocity);
        }
        return;
    }
    // Following the feelers is so slow that a few hundred fish are worth sharing between threads.
    let job = slow_job(fish.iter().len());
    for (species, positions, velocities, mut forces) in tables(fish.contiguous_iter_mut()) {
        let inputs = species.chunks(job).zip(positions.chunks(job)).zip(velocities.chunks(job));
        compute.cores_for(positions.len()).for_each_in_runs(
            inputs.zip(forces.bypass_change_detection().chunks_mut(job)),
            #[inline(always)]
            |(((species, positions), velocities), forces)| {
                for_each_outside(open, positions, |row| {
                    let rule = by_species[species[row].index()];
                    forces[row].0 += walls.term(rule, &positions[row], &velocities[row]);
                });
            },
        );
    }
}

/// What a fish's feelers can touch.
#[derive(Clone, Copy)]
struct Walls<'a> {
    region: &'a Region,
    obstacles: &'a Obstacles,
    includes_edge: bool,
}

impl<'a> Walls<'a> {
    fn new(rules: &FlockRules, region: &'a Region, obstacles: &'a Obstacles) -> Self {
        Self {
            region,
            obstacles,
            includes_edge: obstacles.is_tank && rules.boundary == Boundary::Reflect,
        }
    }

    fn is_edge(self, cell: IVec2) -> bool {
        self.includes_edge && !self.obstacles.cells.covers(cell)
    }

    #[inline(never)]
    fn term(self, rule: Rule, position: &Position, velocity: &Velocity) -> Vec2 {
        let region = self.region;
        let reach = (rule.radius * region.cells_per_unit).min(LONGEST_FEELER);
        let cell = region.cell_at(position.0);
        let near = reach as i32 + 1;
        if reach <= 0.0
            || !(self.is_edge(cell - near)
                || self.is_edge(cell + near)
                || self.obstacles.any_near(cell, near))
        {
            return Vec2::ZERO;
        }
        let heading = velocity.0.normalize_or(Vec2::X);
        // This gives 0 for a feeler that touches nothing, and rises to 1 as what it touches comes
        // closer.
        let touch = |feeler: Vec2, share: f32| {
            let length = reach * share;
            let tip = position.0 * region.cells_per_unit + heading.rotate(feeler) * length;
            let tip = cell_under(tip);
            // Most feelers are in open water, which one test of their whole rectangle shows.
            if !self.is_edge(tip) && !self.obstacles.cells.any_within(cell.min(tip), cell.max(tip))
            {
                return 0.0;
            }
            let hit = cells_along(cell, tip)
                .find(|&cell| self.obstacles.cells.contains(cell) || self.is_edge(cell));
            hit.map_or(0.0, |hit| (1.0 - (hit - cell).as_vec2().length() / (length + 1.0)).max(0.0))
        };
        let ahead = touch(Vec2::X, 1.0);
        let leftwards: f32 = SIDE_FEELERS
            .iter()
            .map(|&(feeler, share)| touch(feeler.with_y(-feeler.y), share) - touch(feeler, share))
            .sum();
        // Square on to a wall, both sides feel the same. The fish then turns further the way that
        // it already leans from the nearest axis.
        let side = if leftwards == 0.0 {
            heading.x * heading.y * (heading.x.abs() - heading.y.abs())
        } else {
            leftwards
        };
        let turn = leftwards + ahead.copysign(side);
        rule.weight
            * heading
                .rotate(Vec2::new(THRUST * turn.abs() * (1.0 - ahead), turn))
                .clamp_length_max(1.0)
    }
}
