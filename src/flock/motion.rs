//! Moves each fish by its force and velocity, and keeps it in the region and out of obstacles.

use std::ops::Range;
use std::sync::LazyLock;

use bevy::prelude::*;

use super::batches::{BATCH, Compute, tables};
use super::kinematics::Kinematics;
use super::species::Species;
use super::{
    Boundary, FishId, FlockRules, Force, Girth, Obstacles, Position, Region, SpeciesId,
    SpeciesTable, Velocity, for_each_outside,
};
use crate::algorithms::{CellMask, cells_along};
use crate::tick::{Clock, Dice, EventKind, FishEvent, Phase, Tick, TickEvent, TickEvents};

pub(super) fn plugin(app: &mut App) {
    let removes = |rules: Res<FlockRules>| rules.boundary == Boundary::Remove;
    app.add_systems(Tick, (swim, remove_fish_outside.run_if(removes)).chain().in_set(Phase::Swim));
}

/// Gives every fish its new velocity and position.
fn swim(
    rules: Res<FlockRules>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    species_table: Res<SpeciesTable>,
    clock: Res<Clock>,
    compute: Compute,
    mut fish: Query<(&FishId, &SpeciesId, &Force, &mut Velocity, &mut Position)>,
) {
    let mover = Mover {
        rules: &rules,
        region: &region,
        obstacles: &obstacles,
        blocked: &obstacles.cells,
        dice: clock.dice(),
        seed: clock.seed,
    };
    let build_of = |species: &Species| Build {
        kinematics: Kinematics::new(&species.rules(&rules)),
        girth: Girth::of(species, &rules, &region),
    };
    // With one species, the fish that are far from obstacles all move by the same vectorised loops.
    let sole = species_table.sole().map(|species| {
        // No fish moves further than this in a tick. The extra thousandth covers rounding.
        let step = 1.001 * species.rules(&rules).max_speed * rules.dt;
        let build = build_of(species);
        let margin = step + build.girth.reach() as f32 / region.cells_per_unit;
        let open =
            if step < region.size.x { obstacles.open_heights(&region, margin) } else { 0.0..0.0 };
        (build, open)
    });
    let by_species = LazyLock::new(|| species_table.tabulate(build_of));
    for (ids, species, forces, mut velocities, mut positions) in tables(fish.contiguous_iter_mut())
    {
        let inputs = ids.chunks(BATCH).zip(species.chunks(BATCH)).zip(forces.chunks(BATCH));
        let outputs = velocities.chunks_mut(BATCH).zip(positions.chunks_mut(BATCH));
        let jobs = inputs.zip(outputs);
        compute.for_each(
            jobs,
            #[inline(always)]
            |(((ids, species), forces), (velocities, positions))| {
                if let Some((build, open)) = &sole {
                    return mover.advance_all(build, open, ids, forces, velocities, positions);
                }
                let by_species = &*by_species;
                let inputs = ids.iter().zip(species).zip(forces);
                let outputs = velocities.iter_mut().zip(positions);
                for (((&id, species), force), (velocity, position)) in inputs.zip(outputs) {
                    let build = &by_species[species.index()];
                    mover.advance(build, id, force.0, &mut velocity.0, &mut position.0);
                }
            },
        );
    }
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
    blocked: &'a CellMask,
    dice: Dice,
    seed: u64,
}

impl Mover<'_> {
    /// Does what [`Self::advance`] does, for a batch of fish of one species. Those within the
    /// `open` heights can meet no obstacle and are moved together, and only the others are moved
    /// one by one.
    #[inline(always)]
    fn advance_all(
        &self,
        build: &Build,
        open: &Range<f32>,
        ids: &[FishId],
        forces: &[Force],
        velocities: &mut [Velocity],
        positions: &mut [Position],
    ) {
        let mut singles = Vec::new();
        if !self.blocked.is_empty() {
            for_each_outside(
                open,
                positions,
                #[inline(always)]
                |row| {
                    let mut velocity = velocities[row].0;
                    let mut position = positions[row].0;
                    self.advance(build, ids[row], forces[row].0, &mut velocity, &mut position);
                    singles.push((row, velocity, position));
                },
            );
        }
        if singles.len() < ids.len() {
            self.advance_freely(build.kinematics, ids, forces, velocities, positions);
        }
        for (row, velocity, position) in singles {
            velocities[row].0 = velocity;
            positions[row].0 = position;
        }
    }

    /// Does what [`Self::advance`] does, for fish of one species that can meet no obstacle, in
    /// loops that vectorise.
    #[inline(always)]
    fn advance_freely(
        &self,
        kinematics: Kinematics,
        ids: &[FishId],
        forces: &[Force],
        velocities: &mut [Velocity],
        positions: &mut [Position],
    ) {
        let dt = self.rules.dt;
        let dice = self.dice;
        if kinematics.has_fixed_speed() {
            for (velocity, &id) in velocities.iter_mut().zip(ids) {
                Kinematics::give_heading(&mut velocity.0, id, self.seed);
            }
            for ((velocity, force), &id) in velocities.iter_mut().zip(forces).zip(ids) {
                velocity.0 = kinematics.turn(velocity.0, force.0, id, dice);
            }
        } else if kinematics.is_classic() {
            for (velocity, force) in velocities.iter_mut().zip(forces) {
                velocity.0 = kinematics.accelerate(velocity.0, force.0);
            }
        } else {
            for ((velocity, force), &id) in velocities.iter_mut().zip(forces).zip(ids) {
                velocity.0 = kinematics.accelerate_with_options(velocity.0, force.0, id, dice);
            }
            for (velocity, &id) in velocities.iter_mut().zip(ids) {
                kinematics.start_if_still(&mut velocity.0, id, dice);
            }
        }
        let mut are_inside = true;
        for (position, velocity) in positions.iter_mut().zip(&*velocities) {
            position.0 += velocity.0 * dt;
            are_inside &= self.region.contains(position.0);
        }
        if are_inside {
            return;
        }
        for (position, velocity) in positions.iter_mut().zip(velocities) {
            if !self.region.contains(position.0) {
                self.rules.boundary.apply(self.region, &mut position.0, &mut velocity.0);
            }
        }
    }

    /// Gives one fish its new velocity and position. A fish that is inside an obstacle does not
    /// swim, and is left to `habitat` and `life`.
    #[inline(always)]
    fn advance(
        &self,
        build: &Build,
        id: FishId,
        force: Vec2,
        velocity: &mut Vec2,
        position: &mut Vec2,
    ) {
        let kinematics = build.kinematics;
        let cell = self.region.cell_at(*position);
        if self.blocked.contains(cell) {
            return;
        }
        *velocity = if kinematics.has_fixed_speed() {
            Kinematics::give_heading(velocity, id, self.seed);
            kinematics.turn(*velocity, force, id, self.dice)
        } else if kinematics.is_classic() {
            kinematics.accelerate(*velocity, force)
        } else {
            kinematics.accelerate_with_options(*velocity, force, id, self.dice)
        };
        kinematics.start_if_still(velocity, id, self.dice);
        let to = *position + *velocity * self.rules.dt;
        if self.region.contains(to) && self.region.cell_at(to) == cell {
            *position = to;
        } else {
            (*position, *velocity) = self.step_or_slide(build.girth, *position, *velocity);
        }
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

fn remove_fish_outside(
    mut commands: Commands,
    region: Res<Region>,
    mut events: ResMut<TickEvents>,
    fish: Query<(Entity, &FishId, &SpeciesId, &Position)>,
) {
    let mut deaths = Vec::new();
    for (entity, id, species, position) in &fish {
        if !region.contains(position.0) {
            commands.entity(entity).queue(super::remove_fish);
            let fish = FishEvent { id: id.0, species: species.index(), cause: "left", by: None };
            deaths.push(TickEvent::of_fish(
                EventKind::DEATH,
                position.0 * region.cells_per_unit,
                fish,
            ));
        }
    }
    events.report_by_id(deaths);
}
