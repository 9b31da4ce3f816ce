//! Turns force into speed and speed into motion, within the edge and round obstacles.

use bevy::prelude::*;

use super::columns::{BATCH, Compute, tables};
use super::{Boundary, FishId, FlockRules, Force, Obstacles, Position, Region, Velocity};
use crate::sim::{Phase, Tick, cells_along};

pub(super) fn plugin(app: &mut App) {
    let removes = |rules: Res<FlockRules>| rules.boundary == Boundary::Remove;
    app.add_systems(Tick, (swim, remove_strays.run_if(removes)).chain().in_set(Phase::Swim));
}

fn swim(
    rules: Res<FlockRules>,
    region: Res<Region>,
    obstacles: Res<Obstacles>,
    compute: Compute,
    mut fish: Query<(&Force, &mut Velocity, &mut Position)>,
) {
    let course = Course { rules: &rules, region: &region, obstacles: &obstacles };
    for (forces, mut velocities, mut positions) in tables(fish.contiguous_iter_mut()) {
        let jobs =
            forces.chunks(BATCH).zip(velocities.chunks_mut(BATCH)).zip(positions.chunks_mut(BATCH));
        compute.for_each(
            jobs,
            #[inline(always)]
            |((forces, velocities), positions)| {
                accelerate(course.rules, forces, velocities);
                course.advance(velocities, positions);
            },
        );
    }
}

#[inline(always)]
fn accelerate(rules: &FlockRules, forces: &[Force], velocities: &mut [Velocity]) {
    let FlockRules { dt, max_speed, .. } = *rules;
    for (velocity, force) in velocities.iter_mut().zip(forces) {
        let wanted = velocity.0 + force.0 * dt;
        let speed = wanted.length();
        velocity.0 = wanted * if speed > max_speed { max_speed / speed } else { 1.0 };
    }
}

/// Everything that decides where a step ends.
struct Course<'a> {
    rules: &'a FlockRules,
    region: &'a Region,
    obstacles: &'a Obstacles,
}

impl Course<'_> {
    #[inline(always)]
    fn advance(&self, velocities: &mut [Velocity], positions: &mut [Position]) {
        if !self.obstacles.is_empty() {
            for (position, velocity) in positions.iter_mut().zip(velocities) {
                (position.0, velocity.0) = self.step_or_slide(position.0, velocity.0);
            }
            return;
        }
        let dt = self.rules.dt;
        for (position, velocity) in positions.iter_mut().zip(&*velocities) {
            position.0 += velocity.0 * dt;
        }
        for (position, velocity) in positions.iter_mut().zip(velocities) {
            if !self.region.contains(position.0) {
                self.rules.boundary.apply(self.region, &mut position.0, &mut velocity.0);
            }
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
        let Self { rules, region, obstacles } = self;
        let mut to = from + velocity * rules.dt;
        let is_blocked = if region.contains(to) {
            cells_along(region.cell_at(from), region.cell_at(to)).any(|cell| obstacles.blocks(cell))
        } else {
            // A path that laps the world counts as blocked, which bounds the cost of a step.
            let beyond = (to * region.cells_per_unit).floor();
            let laps = beyond.abs().cmpgt(4.0 * region.cells.as_vec2()).any();
            rules.boundary.apply(region, &mut to, &mut velocity);
            (laps && rules.boundary != Boundary::Remove)
                || cells_along(region.cell_at(from), beyond.clamp_length_max(1e6).as_ivec2())
                    .take_while(|&cell| {
                        rules.boundary != Boundary::Remove || obstacles.covers(cell)
                    })
                    .any(|cell| obstacles.blocks(rules.boundary.fold(region, cell)))
                || (region.contains(to) && obstacles.blocks(region.cell_at(to)))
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
