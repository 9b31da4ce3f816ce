//! Turns force into speed and speed into motion, within the edge and round obstacles.

use bevy::prelude::*;

use super::columns::{BATCH, Compute, tables};
use super::species::Species;
use super::{
    Bestiary, Boundary, FishId, FlockRules, Force, Obstacles, Position, Region, SpeciesId, Velocity,
};
use crate::sim::{CellMask, Phase, Tick, cells_along};

pub(super) fn plugin(app: &mut App) {
    let removes = |rules: Res<FlockRules>| rules.boundary == Boundary::Remove;
    app.add_systems(Tick, (swim, remove_strays.run_if(removes)).chain().in_set(Phase::Swim));
}

fn swim(
    rules: Res<FlockRules>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    bestiary: Res<Bestiary>,
    compute: Compute,
    mut fish: Query<(&SpeciesId, &Force, &mut Velocity, &mut Position)>,
) {
    let course = Course { rules: &rules, region: &region, blocked: &obstacles.cells };
    let speeds = |species: &Species| Speeds::of(&species.rules(&rules));
    let open_water = bestiary.sole().map(speeds).filter(|_| obstacles.cells.is_empty());
    let by_species = bestiary.tabulate(speeds);
    for (species, forces, mut velocities, mut positions) in tables(fish.contiguous_iter_mut()) {
        let jobs = (species.chunks(BATCH).zip(forces.chunks(BATCH)))
            .zip(velocities.chunks_mut(BATCH).zip(positions.chunks_mut(BATCH)));
        compute.for_each(
            jobs,
            #[inline(always)]
            |((species, forces), (velocities, positions))| {
                if let Some(speeds) = open_water {
                    return course.advance_freely(speeds, forces, velocities, positions);
                }
                for ((species, force), (velocity, position)) in
                    species.iter().zip(forces).zip(velocities.iter_mut().zip(positions))
                {
                    course.advance(
                        by_species[species.index()],
                        force.0,
                        &mut velocity.0,
                        &mut position.0,
                    );
                }
            },
        );
    }
}

/// The least and the greatest speed of one species.
#[derive(Clone, Copy, Default)]
struct Speeds(f32, f32);

impl Speeds {
    fn of(rules: &FlockRules) -> Self {
        Self(rules.min_speed.min(rules.max_speed), rules.max_speed)
    }

    /// A fish that is all but still has no heading to keep, and is left as it is.
    #[inline(always)]
    fn limit(self, velocity: Vec2) -> Vec2 {
        let (Self(least, most), speed) = (self, velocity.length());
        let is_outside = (speed > most) | ((speed < least) & (speed > 1e-15));
        velocity * if is_outside { (if speed > most { most } else { least }) / speed } else { 1.0 }
    }
}

/// Everything that decides where a step ends.
struct Course<'a> {
    rules: &'a FlockRules,
    region: &'a Region,
    blocked: &'a CellMask,
}

impl Course<'_> {
    /// [`Self::advance`] for one species and no obstacles, in loops that vectorise.
    #[inline(always)]
    fn advance_freely(
        &self,
        speeds: Speeds,
        forces: &[Force],
        velocities: &mut [Velocity],
        positions: &mut [Position],
    ) {
        let dt = self.rules.dt;
        for ((position, velocity), force) in positions.iter_mut().zip(&mut *velocities).zip(forces)
        {
            velocity.0 = speeds.limit(velocity.0 + force.0 * dt);
            position.0 += velocity.0 * dt;
        }
        for (position, velocity) in positions.iter_mut().zip(velocities) {
            if !self.region.contains(position.0) {
                self.rules.boundary.apply(self.region, &mut position.0, &mut velocity.0);
            }
        }
    }

    /// A fish that is inside an obstacle does not swim; what becomes of it is up to `habitat`.
    #[inline(always)]
    fn advance(&self, speeds: Speeds, force: Vec2, velocity: &mut Vec2, position: &mut Vec2) {
        let cell = self.region.cell_at(*position);
        if self.blocked.contains(cell) {
            return;
        }
        *velocity = speeds.limit(*velocity + force * self.rules.dt);
        let to = *position + *velocity * self.rules.dt;
        if self.region.contains(to) && self.region.cell_at(to) == cell {
            *position = to;
        } else {
            (*position, *velocity) = self.step_or_slide(*position, *velocity);
        }
    }

    /// A fish that would hit an obstacle slides along it if it can, and else turns back.
    fn step_or_slide(&self, position: Vec2, velocity: Vec2) -> (Vec2, Vec2) {
        let (level, upright) = (velocity.with_y(0.0), velocity.with_x(0.0));
        let slides =
            if velocity.x.abs() >= velocity.y.abs() { [level, upright] } else { [upright, level] };
        self.step(position, velocity)
            .or_else(|| {
                slides
                    .into_iter()
                    .filter(|&slide| slide != Vec2::ZERO)
                    .find_map(|slide| self.step(position, slide))
            })
            .unwrap_or((position, -velocity))
    }

    /// The position and velocity after a step, unless something lies in the way.
    fn step(&self, from: Vec2, mut velocity: Vec2) -> Option<(Vec2, Vec2)> {
        let Self { rules, region, blocked } = self;
        let mut to = from + velocity * rules.dt;
        let is_blocked = if region.contains(to) {
            blocked.any_between(region.cell_at(from), region.cell_at(to))
        } else if blocked.is_empty() {
            rules.boundary.apply(region, &mut to, &mut velocity);
            false
        } else {
            // A path that laps the world counts as blocked, which bounds the cost of a step.
            let beyond = (to * region.cells_per_unit).floor();
            let laps = beyond.abs().cmpgt(4.0 * region.cells.as_vec2()).any();
            rules.boundary.apply(region, &mut to, &mut velocity);
            (laps && rules.boundary != Boundary::Remove)
                || cells_along(region.cell_at(from), beyond.clamp_length_max(1e6).as_ivec2())
                    .take_while(|&cell| rules.boundary != Boundary::Remove || blocked.covers(cell))
                    .any(|cell| blocked.contains(rules.boundary.fold(region, cell)))
                || (region.contains(to) && blocked.contains(region.cell_at(to)))
        };
        (!is_blocked).then_some((to, velocity))
    }
}

fn remove_strays(
    mut commands: Commands,
    region: Res<Region>,
    fish: Query<(Entity, &Position), With<FishId>>,
) {
    for (entity, position) in &fish {
        if !region.contains(position.0) {
            commands.entity(entity).despawn();
        }
    }
}
