//! Finds the cells that `view.awake` marks, and those that `view.velocities` gives an arrow.

use bevy::prelude::*;

use crate::sand::{Grid, Materials, Matter, TILE};

/// The colour of the marks on awake cells. No material has it, so they stand out.
pub(crate) const AWAKE_COLOUR: [u8; 3] = [255, 90, 220];
pub(crate) const AWAKE_OPACITY: f32 = 0.4;
pub(crate) const VELOCITY_COLOUR: [u8; 3] = [150, 230, 255];
/// The most squares across the picture that are marked awake.
const AWAKE_ACROSS: f32 = 200.0;
const ARROWS_ACROSS: f32 = 44.0;

/// The squares to mark in the part of the world that is seen.
pub(crate) fn awake_marks(grid: &Grid, seen: Rect) -> impl Iterator<Item = IRect> {
    awake_squares(grid, seen, AWAKE_ACROSS)
}

/// The place and the velocity of each cell that gets an arrow.
pub(crate) fn moving_cells(
    grid: &Grid,
    materials: &Materials,
    seen: Rect,
) -> impl Iterator<Item = (IVec2, Vec2)> {
    // A cell that is asleep is at rest, so only awake squares are read.
    awake_squares(grid, seen, ARROWS_ACROSS).filter_map(|square| fastest(grid, materials, square))
}

/// The squares in sight that hold an awake cell. They grow as the view widens.
fn awake_squares(grid: &Grid, seen: Rect, across: f32) -> impl Iterator<Item = IRect> {
    let side = ((seen.size().max_element() / across).ceil() as usize).next_power_of_two().min(TILE);
    let low = seen.min.as_ivec2().max(IVec2::ZERO) / side as i32 * side as i32;
    let high = seen.max.ceil().as_ivec2().min(grid.size());
    places(low, high, side)
        .filter(move |&corner| grid.is_awake(corner, side))
        .map(move |corner| IRect::from_corners(corner, corner + side as i32))
}

/// The place and the velocity of the fastest of a sample of a square's cells.
fn fastest(grid: &Grid, materials: &Materials, square: IRect) -> Option<(IVec2, Vec2)> {
    places(square.min, square.max, (square.width() as usize).div_ceil(8))
        .filter_map(|at| Some((at, grid.get(at)?)))
        // A plant keeps its lean where other cells keep their velocity.
        .filter(|(_, cell)| materials[cell.material].phase != Matter::Solid)
        .map(|(at, cell)| (at, cell.velocity()))
        .filter(|(_, velocity)| velocity.length() > 0.01)
        .max_by(|(_, a), (_, b)| a.length_squared().total_cmp(&b.length_squared()))
}

fn places(low: IVec2, high: IVec2, stride: usize) -> impl Iterator<Item = IVec2> {
    let row = move |y| (low.x..high.x).step_by(stride).map(move |x| IVec2::new(x, y));
    (low.y..high.y).step_by(stride).flat_map(row)
}
