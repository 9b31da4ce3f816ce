//! Moves each fish by its force and velocity, and keeps it in the region and out of obstacles.

use std::ops::Range;

use bevy::ecs::change_detection::ContiguousMut;
use bevy::prelude::*;

use super::batches::{BATCH, Compute, slow_job, tables};
use super::kinematics::Kinematics;
use super::species::Species;
use super::{
    Boundary, FishId, FlockRules, Force, Girth, Obstacles, Position, Region, SpeciesId,
    SpeciesTable, Stunned, Traits, Velocity, for_each_outside,
};
use crate::algorithms::{SearchMask, cells_along};
use crate::tick::{Clock, Dice, Phase, Tick};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Tick, swim.in_set(Phase::Swim));
}

/// Gives every fish its new velocity and position.
pub(super) fn swim(
    rules: Res<FlockRules>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    species_table: Res<SpeciesTable>,
    clock: Res<Clock>,
    compute: Compute,
    mut fish: Query<
        (&FishId, &SpeciesId, &Force, Option<&Traits>, &mut Velocity, &mut Position),
        Without<Stunned>,
    >,
) {
    let mover = Mover {
        rules: &rules,
        region: &region,
        obstacles: &obstacles,
        blocked: &obstacles.cells,
        dice: clock.dice(),
        seed: clock.seed,
    };
    let builds = &species_table.tabulate(|species| Build {
        kinematics: Kinematics::new(&species.rules(&rules)),
        girth: Girth::of(species, &rules, &region),
    });
    let sole = species_table.sole_id();
    // The fish that are far from obstacles all move by the same vectorised loops.
    let open_heights = |fastest: f32| {
        let margin_of = |(id, species): (SpeciesId, &Species)| {
            // No fish moves further than this in a tick. The extra thousandth covers rounding.
            let step = 1.001 * fastest * species.rules(&rules).max_speed * rules.dt;
            let margin = step + builds[id.index()].girth.reach() as f32 / region.cells_per_unit;
            if step < region.size.x { margin } else { f32::INFINITY }
        };
        obstacles.open_heights(&region, species_table.present().map(margin_of).fold(0.0, f32::max))
    };

    for (ids, species, forces, traits, velocities, positions) in tables(fish.contiguous_iter_mut())
    {
        let open = open_heights(if traits.is_some() { Traits::FASTEST } else { 1.0 });
        // Fish among obstacles are so slow that a few hundred are worth sharing between threads.
        let job = if obstacles.cells.is_empty() { BATCH } else { slow_job(ids.len()) };
        let inputs = ids.chunks(job).zip(species.chunks(job)).zip(forces.chunks(job));
        // Each job notes the changes of its own fish, which Bevy would do for all on one thread.
        let (velocities, mut velocity_ticks) =
            ContiguousMut::bypass_change_detection_split(velocities);
        let (positions, mut position_ticks) =
            ContiguousMut::bypass_change_detection_split(positions);
        let now = position_ticks.this_run();
        let ticks = velocity_ticks
            .changed_mut()
            .chunks_mut(job)
            .zip(position_ticks.changed_mut().chunks_mut(job));
        let outputs = velocities.chunks_mut(job).zip(positions.chunks_mut(job)).zip(ticks);
        compute.cores_for(ids.len()).for_each_in_runs(
            inputs.zip(outputs).enumerate(),
            #[inline(always)]
            |(nth, (((ids, species), forces), ((velocities, positions), ticks)))| {
                ticks.0.fill(now);
                ticks.1.fill(now);
                let traits = traits.map(|traits| &traits[nth * job..][..ids.len()]);
                let batch = Batch { ids, species, forces, traits, velocities, positions };
                mover.advance_all(builds, sole, &open, batch);
            },
        );
    }
}

/// The components of the fish that one job moves.
struct Batch<'a> {
    ids: &'a [FishId],
    species: &'a [SpeciesId],
    forces: &'a [Force],
    traits: Option<&'a [Traits]>,
    velocities: &'a mut [Velocity],
    positions: &'a mut [Position],
}

/// How the fish of one species move, and where they fit.
#[derive(Clone, Copy, Default)]
struct Build {
    kinematics: Kinematics,
    girth: Girth,
}

/// Everything that decides where a fish's step ends.
struct Mover<'a> {
    rules: &'a FlockRules,
    region: &'a Region,
    obstacles: &'a Obstacles,
    blocked: &'a SearchMask,
    dice: Dice,
    seed: u64,
}

impl Mover<'_> {
    /// Does what [`Self::advanced`] does, for a batch of fish. Those within the `open` heights can
    /// meet no obstacle and are moved together, and only the others are moved one by one. `sole` is
    /// the species of all, if they have the same.
    #[inline(always)]
    fn advance_all(
        &self,
        builds: &[Build; SpeciesTable::LIMIT],
        sole: Option<SpeciesId>,
        open: &Range<f32>,
        mut batch: Batch,
    ) {
        let Batch { species, traits, .. } = batch;
        let mut singles = Vec::new();
        if !self.blocked.is_empty() {
            singles.reserve(species.len());
            for_each_outside(
                open,
                batch.positions,
                #[inline(always)]
                |row| {
                    singles.push((row, self.advanced(&builds[species[row].index()], &batch, row)))
                },
            );
        }
        if singles.len() < batch.ids.len() {
            let usual = builds[sole.unwrap_or_default().index()].kinematics;
            if sole.is_some() && traits.is_none() {
                self.steer_freely(usual, species.iter().map(|_| usual), &mut batch);
            } else {
                // A look-up for each fish would keep the loops from being vectorised, so it comes first.
                let mut speeds: Vec<_> =
                    species.iter().map(|it| builds[it.index()].kinematics.speeds()).collect();
                for (speeds, traits) in speeds.iter_mut().zip(traits.unwrap_or_default()) {
                    *speeds = speeds.map(|speed| speed * traits.speed);
                }
                let own = speeds.iter().map(|&speeds| usual.with_speeds(speeds));
                self.steer_freely(usual, own, &mut batch);
            }
            self.move_freely(&mut batch);
        }
        for (row, (velocity, position)) in singles {
            batch.velocities[row].0 = velocity;
            batch.positions[row].0 = position;
        }
    }

    /// Gives fish their new velocities, in loops that vectorise. `own` has the limits
    /// of each fish, which differ from the `usual` ones only in speed.
    #[inline(always)]
    fn steer_freely(
        &self,
        usual: Kinematics,
        own: impl Iterator<Item = Kinematics> + Clone,
        Batch { ids, forces, velocities, .. }: &mut Batch,
    ) {
        let dice = self.dice;
        let inputs = forces.iter().zip(*ids).zip(own);
        if usual.has_fixed_speed() {
            for (velocity, &id) in velocities.iter_mut().zip(*ids) {
                Kinematics::give_heading(&mut velocity.0, id, self.seed);
            }
            for (velocity, ((force, &id), own)) in velocities.iter_mut().zip(inputs) {
                velocity.0 = own.turn(velocity.0, force.0, id, dice);
            }
        } else if usual.is_classic() {
            for (velocity, ((force, _), own)) in velocities.iter_mut().zip(inputs) {
                velocity.0 = own.accelerate(velocity.0, force.0);
            }
        } else {
            for (velocity, ((force, &id), own)) in velocities.iter_mut().zip(inputs.clone()) {
                velocity.0 = own.accelerate_with_options(velocity.0, force.0, id, dice);
            }
            for (velocity, ((_, &id), own)) in velocities.iter_mut().zip(inputs) {
                own.start_if_still(&mut velocity.0, id, dice);
            }
        }
    }

    /// Moves fish that can meet no obstacle by their velocities.
    #[inline(always)]
    fn move_freely(&self, Batch { velocities, positions, .. }: &mut Batch) {
        let dt = self.rules.dt;
        // A few fish in every thousand cross an edge, so they are sought among few at a time.
        for (positions, velocities) in positions.chunks_mut(256).zip(velocities.chunks_mut(256)) {
            for (position, velocity) in positions.iter_mut().zip(&*velocities) {
                position.0 += velocity.0 * dt;
            }
            let region = *self.region;
            if positions.iter().fold(0, |count, it| count + u32::from(!region.contains(it.0))) == 0
            {
                continue;
            }
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                if !region.contains(position.0) {
                    self.rules.boundary.apply(&region, &mut position.0, &mut velocity.0);
                }
            }
        }
    }

    /// The new velocity and position of the fish in one row of a batch. A fish that is inside an
    /// obstacle does not swim, and is left to `habitat` and `life`.
    #[inline(always)]
    fn advanced(&self, build: &Build, batch: &Batch, row: usize) -> (Vec2, Vec2) {
        let id = batch.ids[row];
        let force = batch.forces[row].0;
        let mut velocity = batch.velocities[row].0;
        let position = batch.positions[row].0;
        let speed = batch.traits.map_or(1.0, |traits| traits[row].speed);
        let kinematics = build.kinematics.with_speed_times(speed);
        let cell = self.region.cell_at(position);
        if self.blocked.contains(cell) {
            return (velocity, position);
        }
        velocity = if kinematics.has_fixed_speed() {
            Kinematics::give_heading(&mut velocity, id, self.seed);
            kinematics.turn(velocity, force, id, self.dice)
        } else if kinematics.is_classic() {
            kinematics.accelerate(velocity, force)
        } else {
            kinematics.accelerate_with_options(velocity, force, id, self.dice)
        };
        kinematics.start_if_still(&mut velocity, id, self.dice);
        let to = position + velocity * self.rules.dt;
        if self.region.contains(to) && self.region.cell_at(to) == cell {
            return (velocity, to);
        }
        let (position, velocity) = self.step_or_slide(build.girth, position, velocity);
        (velocity, position)
    }

    /// The position and velocity after a step. A fish that would hit an obstacle slides along it if
    /// it can, and otherwise turns back.
    fn step_or_slide(&self, girth: Girth, position: Vec2, velocity: Vec2) -> (Vec2, Vec2) {
        let horizontal = velocity.with_y(0.0);
        let vertical = velocity.with_x(0.0);
        let is_mostly_horizontal = velocity.x.abs() >= velocity.y.abs();
        let slides =
            if is_mostly_horizontal { [horizontal, vertical] } else { [vertical, horizontal] };
        self.step(girth, position, velocity)
            .or_else(|| {
                slides
                    .into_iter()
                    .filter(|&slide| slide != Vec2::ZERO)
                    .find_map(|slide| self.step(girth, position, slide))
            })
            .unwrap_or((position, -velocity))
    }

    /// The position and velocity after a step, unless something lies in the way.
    fn step(&self, girth: Girth, from: Vec2, mut velocity: Vec2) -> Option<(Vec2, Vec2)> {
        let Self { rules, region, blocked, .. } = self;
        let mut to = from + velocity * rules.dt;
        let is_blocked = if region.contains(to) {
            let [start, end] = [from, to].map(|point| region.cell_at(point));
            blocked.any_between(start, end)
                || !girth.fits_along(self.obstacles, cells_along(start, end))
        } else if blocked.is_empty() {
            rules.boundary.apply(region, &mut to, &mut velocity);
            false
        } else {
            let beyond = (to * region.cells_per_unit).floor();
            rules.boundary.apply(region, &mut to, &mut velocity);
            self.is_blocked_across_edge(girth, region.cell_at(from), beyond)
                || (region.contains(to) && blocked.contains(region.cell_at(to)))
        };
        (!is_blocked).then_some((to, velocity))
    }

    /// Whether an obstacle or too narrow a gap lies on the path from a cell to one `beyond` the
    /// region's edge.
    fn is_blocked_across_edge(&self, girth: Girth, from: IVec2, beyond: Vec2) -> bool {
        let boundary = self.rules.boundary;
        let ends_at_edge = boundary == Boundary::Remove;
        // A step that is several times as long as the world counts as blocked, which bounds the
        // cost of following it.
        let laps = beyond.abs().cmpgt(4.0 * self.region.cells.as_vec2()).any();
        if laps && !ends_at_edge {
            return true;
        }
        let path = || {
            cells_along(from, beyond.clamp_length_max(1e6).as_ivec2())
                .take_while(|&cell| !ends_at_edge || self.blocked.covers(cell))
                .map(|cell| boundary.fold(self.region, cell))
        };
        path().any(|cell| self.blocked.contains(cell)) || !girth.fits_along(self.obstacles, path())
    }
}
