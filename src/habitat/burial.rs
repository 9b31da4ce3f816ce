//! Pushes a fish aside when terrain lands on it.

use bevy::prelude::*;

use super::surroundings::Surroundings;
use crate::flock::{Obstacles, Position, Survey};
use crate::sand::Matter;

/// Ways out, the preferred first. Each is along a row or column, so none slips through a corner.
const WAYS_OUT: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::Y, IVec2::NEG_Y];
/// How many cells further a fish goes to come out where it can swim.
const DETOUR: i32 = 4;

pub(super) fn push_fish_clear(
    around: Surroundings,
    obstacles: Res<Obstacles>,
    mut fish: Query<&mut Position>,
    mut survey: ResMut<Survey>,
) {
    if obstacles.cells.is_empty() {
        return;
    }
    for mut position in &mut fish {
        let cell = around.region.cell_at(position.0);
        if !obstacles.cells.contains(cell)
            || !around.material(cell).is_some_and(|material| material.is_terrain())
        {
            continue;
        }
        let mut ways = WAYS_OUT;
        if position.0.x > around.region.centre_of(cell).x {
            ways.swap(0, 1);
        }
        let (mut best, mut least) = (None, i32::MAX);
        for way in ways {
            let Some(out) = way_out(&around, cell, way, least) else { continue };
            let cost = out.manhattan_distance(cell) as i32
                + if obstacles.cells.contains(out) { DETOUR } else { 0 };
            if cost < least {
                (best, least) = (Some(out), cost);
            }
        }
        if let Some(out) = best {
            position.0 = around.region.centre_of(out);
            survey.discard();
        }
    }
}

/// The first free cell in one direction. The way may lead through powder, and through the solid
/// that was drawn or has frozen over the fish, but through no other wall.
fn way_out(around: &Surroundings, from: IVec2, way: IVec2, within: i32) -> Option<IVec2> {
    let buried_in = around.grid.get(from)?.material;
    for at in (1..within).map(|distance| from + way * distance) {
        let id = around.grid.get(at)?.material;
        let material = &around.materials[id];
        if !material.is_terrain() {
            return Some(at);
        }
        if material.phase == Matter::Solid && id != buried_in {
            return None;
        }
    }
    None
}
