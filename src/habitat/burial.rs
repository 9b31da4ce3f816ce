//! Pushes a fish aside when terrain lands on it.

use bevy::prelude::*;

use crate::flock::{Obstacles, Position, Region, Survey};
use crate::sand::{Grid, Materials};

/// Ways out, the preferred first. Each is along a row or column, so none slips through a corner.
const WAYS_OUT: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::Y, IVec2::NEG_Y];

pub(super) fn push_fish_clear(
    grid: Res<Grid>,
    materials: Res<Materials>,
    obstacles: Res<Obstacles>,
    region: Res<Region>,
    mut fish: Query<&mut Position>,
    mut survey: ResMut<Survey>,
) {
    if obstacles.is_empty() {
        return;
    }
    for mut position in &mut fish {
        let cell = region.cell_at(position.0);
        if !obstacles.blocks(cell) {
            continue;
        }
        let mut ways = WAYS_OUT;
        if position.0.x > region.centre_of(cell).x {
            ways.swap(0, 1);
        }
        if let Some(free) = nearest_way_out(&grid, &materials, &obstacles, cell, ways) {
            position.0 = region.centre_of(free);
            survey.discard();
        }
    }
}

/// A buried fish goes through loose cells only. One that a wall was drawn over goes through any.
fn nearest_way_out(
    grid: &Grid,
    materials: &Materials,
    obstacles: &Obstacles,
    from: IVec2,
    ways: [IVec2; 4],
) -> Option<IVec2> {
    let is_fixed = |at| grid.get(at).map(|cell| materials[cell.material].is_fixed());
    let walled_in = is_fixed(from)?;
    let mut ways = ways.map(Some);
    for distance in 1.. {
        for way in &mut ways {
            let Some(at) = way.map(|way| from + way * distance) else { continue };
            if is_fixed(at).is_none_or(|fixed| fixed && !walled_in) {
                *way = None;
            } else if !obstacles.blocks(at) {
                return Some(at);
            }
        }
        if ways == [None; 4] {
            break;
        }
    }
    None
}
