//! Powders that pile steeper or flatter than the classic 45°.
//!
//! A steep grain slides only off a drop of several cells. A flat one that is on the move
//! rolls on to any drop within a few cells, and keeps its way in its `vigour`.

use bevy::math::IVec2;

use super::{fall, sink};
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT, UP};
use crate::sand::{Cell, MAX_STEPS};
use crate::tick::Purpose;

pub(super) fn settle(patch: &mut Patch) {
    let slope = tangent(patch.material.repose);
    // Each grain rounds by its shade, so that a pile can take any slope and still come to rest.
    let rounded = |cells: f32| (cells + f32::from(patch.cell.shade) / 256.0).min(MAX_STEPS.into());
    let drop = if slope > 1.0 { rounded(slope) as i32 } else { 1 };
    let run = if slope < 1.0 { rounded(1.0 / slope) as u8 - 1 } else { 0 };
    if slope > 1.0 {
        pass_on_waking(patch);
    }
    if patch.is_empty(DOWN) {
        if run > 0 && patch.cell.vigour == 0 {
            let vigour = rolling(patch.sides_by_coin(HERE)[0]);
            patch.stay_as(Cell { vigour, ..patch.cell });
        }
        fall::fall_straight(patch);
    } else if sink::gives_way(patch, DOWN) {
        sink::sink(patch);
    } else if !slide(patch, drop, run) && !roll(patch, run) {
        patch.stay_as(Cell { vigour: 0, ..patch.cell.at_rest() });
    }
}

/// Bhaskara's approximation, since the last bit of a true tangent differs between platforms.
fn tangent(degrees: f32) -> f32 {
    let sine = |degrees: f32| {
        let product = degrees * (180.0 - degrees);
        4.0 * product / (40500.0 - product)
    };
    sine(degrees) / sine(90.0 - degrees)
}

/// Whether the grain can take the place of a cell.
fn is_open(patch: &Patch, offset: IVec2) -> bool {
    patch.is_empty(offset) || sink::gives_way(patch, offset)
}

/// A grain on a cliff looks far down it, so a change at the foot must wake the whole face.
fn pass_on_waking(patch: &mut Patch) {
    let is_on_face = [LEFT, RIGHT].into_iter().any(|side| is_open(patch, side));
    if is_on_face && patch.id_at(UP) == patch.cell.material {
        patch.wake_above();
    }
}

/// Returns whether the grain has a drop of that many cells beside it, or the foot of its own pile.
fn slide(patch: &mut Patch, drop: i32, run: u8) -> bool {
    let has_drop = |side: &IVec2| {
        if patch.holds_grain(HERE, DOWN + *side) {
            return false;
        }
        for depth in 1..=drop {
            if !is_open(patch, DOWN * depth + *side) {
                return false;
            }
            if patch.id_at(DOWN * depth) != patch.cell.material {
                return true;
            }
        }
        // The steepest powders stand to any height.
        drop < MAX_STEPS.into()
    };
    let Some(side) = patch.sides_by_coin(HERE).into_iter().find(has_drop) else { return false };
    step(patch, DOWN + side, if run == 0 { 0 } else { rolling(side) });
    true
}

/// The `vigour` of a grain that rolls to a side.
fn rolling(side: IVec2) -> u8 {
    if side == LEFT { 1 } else { 2 }
}

/// Returns whether the grain is still rolling, towards a drop within `run` cells.
fn roll(patch: &mut Patch, run: u8) -> bool {
    let Cell { material, vigour, .. } = patch.cell;
    let Some(side) = [LEFT, RIGHT].into_iter().find(|&side| rolling(side) == vigour) else {
        return false;
    };
    // Grains that roll the same way will make room, and so are no ground and no obstacle.
    let is_clear = |offset: IVec2| {
        let cell = patch.get(offset);
        is_open(patch, offset) || (cell.material == material && cell.vigour == vigour)
    };
    let mut way = (1..=i32::from(run) + 1).map(|cells| side * cells).take_while(|&at| is_clear(at));
    if !is_clear(DOWN) && !way.any(|at| is_clear(at + DOWN)) {
        return false;
    }
    if is_open(patch, side) {
        step(patch, side, vigour);
    } else {
        patch.stay_awake();
    }
    true
}

fn step(patch: &mut Patch, way: IVec2, vigour: u8) {
    let chance = patch.material.flow.min(patch.material.top_speed);
    if patch.chance(Purpose::Flow, chance) && (patch.is_empty(way) || !patch.has_moved(way)) {
        patch.move_as(Cell { vigour, ..patch.cell.at_rest() }, way);
    }
}
