//! Pushes a fish aside when terrain lands on it.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;

use super::ForFish;
use super::masks::Masks;
use super::surroundings::Surroundings;
use crate::algorithms::lock;
use crate::flock::{BATCH, Compute, Obstacles, Position, for_each_outside, tables};
use crate::sand::Matter;

/// The directions in which a fish may be pushed out, with the preferred first. None is diagonal, so
/// that no fish slips through a corner.
const WAYS_OUT: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::Y, IVec2::NEG_Y];
/// A fish goes up to this many cells further to come out where it can swim, and not into the air.
const DETOUR: i32 = 4;

/// Moves each fish that is inside terrain to the nearest free cell in its row or column.
pub(super) fn push_fish_clear(
    around: Surroundings,
    obstacles: Res<Obstacles>,
    masks: Res<Masks>,
    compute: Compute,
    mut fish: Query<(Entity, &mut Position)>,
) {
    if obstacles.cells.is_empty() {
        return;
    }
    let open = obstacles.open_heights(&around.region, 0.0);
    let pushed = Mutex::new(Vec::new());
    for (entities, positions) in tables(fish.contiguous_iter()) {
        compute.for_each_in_runs(
            entities.chunks(BATCH).zip(positions.chunks(BATCH)),
            #[inline(always)]
            |(entities, positions)| {
                for_each_outside(&open, positions, |row| {
                    if let Some(out) = place_clear(&around, &obstacles, &masks, positions[row].0) {
                        let mut pushed = lock(&pushed);
                        pushed.push((entities[row], out));
                    }
                });
            },
        );
    }
    for (entity, out) in pushed.into_inner().unwrap_or_else(PoisonError::into_inner) {
        if let Ok((_, mut position)) = fish.get_mut(entity) {
            position.0 = out;
        }
    }
}

/// The position that a buried fish is pushed to. `None` if it is not buried, or cannot get out.
fn place_clear(
    around: &Surroundings,
    obstacles: &Obstacles,
    masks: &Masks,
    position: Vec2,
) -> Option<Vec2> {
    let cell = around.region.cell_at(position);
    if !obstacles.cells.contains(cell) || !around.material(cell)?.is_terrain() {
        return None;
    }
    let mut ways = WAYS_OUT;
    if position.x > around.region.centre_of(cell).x {
        ways.swap(0, 1);
    }
    let mut best = None;
    let mut least = i32::MAX;
    for way in ways {
        let Some(out) = way_out(around, masks, cell, way, least) else { continue };
        let cost = out.manhattan_distance(cell) as i32
            + if obstacles.cells.contains(out) { DETOUR } else { 0 };
        if cost < least {
            best = Some(out);
            least = cost;
        }
    }
    best.map(|out| around.region.centre_of(out))
}

/// The first free cell in one direction. The way may lead through powder, and through the solid
/// that has just been drawn or frozen over the fish, but through no wall that stood before.
fn way_out(
    around: &Surroundings,
    masks: &Masks,
    from: IVec2,
    way: IVec2,
    within: i32,
) -> Option<IVec2> {
    for at in (1..within).map(|distance| from + way * distance) {
        let material = around.material(at)?;
        if !material.is_terrain() {
            return Some(at);
        }
        if material.phase == Matter::Solid && !masks.is_new_obstacle(at) {
            return None;
        }
    }
    None
}
