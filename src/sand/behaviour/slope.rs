//! Powders that pile steeper or flatter than the classic 45°.
//!
//! A grain of a steep powder slides only off a drop of tan(repose) cells. A grain of a flat powder,
//! once it is moving, rolls on to any drop within 1 / tan(repose) cells. It remembers the side that
//! it rolls to in its `vigour`.

use bevy::math::IVec2;

use super::{fall, sink};
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT, UP};
use crate::sand::{Cell, MAX_STEPS};
use crate::tick::Purpose;

/// The whole turn of a grain that is not in flight: it falls, sinks, slides, rolls or comes to
/// rest.
pub(super) fn settle(patch: &mut Patch) {
    let slope = tangent(patch.material.repose);
    // These distances must be whole cells. Each grain rounds them by its shade, which is random but
    // never changes, so that a pile can take any slope and still come to rest.
    let rounded = |cells: f32| (cells + f32::from(patch.cell.shade) / 256.0).min(MAX_STEPS.into());
    let drop = if slope > 1.0 { rounded(slope) as i32 } else { 1 };
    let run = if slope < 1.0 { rounded(1.0 / slope) as u8 - 1 } else { 0 };
    if slope > 1.0 {
        wake_cliff_face(patch);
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

/// The tangent of an angle, from Bhaskara's approximation of the sine. The last bit of `f32::tan`
/// differs between platforms.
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

/// Wakes the grain above if this one is on the face of a cliff. Such grains look several cells
/// down, so a change at the foot must wake the whole face.
fn wake_cliff_face(patch: &mut Patch) {
    let is_on_face = [LEFT, RIGHT].into_iter().any(|side| is_open(patch, side));
    if is_on_face && patch.id_at(UP) == patch.cell.material {
        patch.wake_above();
    }
}

/// Slides the grain off to a side that falls away by `drop` cells, or down to the foot of its pile.
/// Returns whether there was such a side.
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
        // A powder whose drop is at the limit never slides here, so it can stand as a wall of any
        // height.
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

/// Rolls a moving grain on towards a drop within `run` cells. Returns false if it is not rolling,
/// or finds no such drop.
fn roll(patch: &mut Patch, run: u8) -> bool {
    let Cell { material, vigour, .. } = patch.cell;
    let Some(side) = [LEFT, RIGHT].into_iter().find(|&side| rolling(side) == vigour) else {
        return false;
    };
    // Grains that roll the same way will soon make room, so they count neither as ground nor as an
    // obstacle.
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
    if patch.chance(Purpose::FLOW, chance) && (patch.is_empty(way) || !patch.has_moved(way)) {
        patch.move_as(Cell { vigour, ..patch.cell.at_rest() }, way);
    }
}
