//! The flight of a thrown powder or liquid. It follows an arc along cells that share edges, so it
//! cannot pass a wall.

use bevy::math::IVec2;

use super::fall::accelerated;
use crate::algorithms::cells_along;
use crate::sand::cell::SPEED_ONE;
use crate::sand::patch::{HERE, Patch};
use crate::sand::{Cell, Matter};
use crate::tick::Purpose;

/// The least gravity for a thrown cell, so that it comes down even in a scene whose gravity is 0.
const MIN_GRAVITY: i16 = SPEED_ONE / 16;
/// The chance in each tick that a flying cell's sideways speed drops by one cell a tick.
const DRAG: f32 = 0.12;
/// The [`DRAG`] of liquid while the fluid is on. It is lower, so that spray keeps up with the wave
/// that threw it.
const SPRAY_DRAG: f32 = 0.03;

pub(super) fn fly(patch: &mut Patch) {
    let gravity = patch.context.gravity.max(MIN_GRAVITY);
    let mut cell = Cell { speed: accelerated(patch, gravity), ..patch.cell };
    let rise = -(f32::from(cell.speed) / f32::from(SPEED_ONE)).ceil() as i32;
    let mut end = HERE;
    for next in cells_along(HERE, IVec2::new(cell.drift.into(), rise)).skip(1) {
        if patch.phase_at(next).is_airy() {
            end = next;
        } else {
            collide(patch, &mut cell, next, next - end);
            break;
        }
    }
    let is_spray = patch.context.has_flow && patch.material.phase == Matter::Liquid;
    if patch.chance(Purpose::FRICTION, if is_spray { SPRAY_DRAG } else { DRAG }) {
        cell.drift -= cell.drift.signum();
    }
    patch.move_as(cell, end);
}

/// Changes the velocity of a flying cell whose `step` has hit the cell at the offset `with`.
fn collide(patch: &mut Patch, cell: &mut Cell, with: IVec2, step: IVec2) {
    if cell.speed < 0 && patch.phase_at(with).is_loose() {
        // A rising cell passes its speed on to a loose cell that it hits, so a buried charge lifts
        // the ground above it.
        let other = patch.get(with);
        let speed = cell.speed - cell.speed / 16;
        if speed < other.speed {
            patch.disturb(with, Cell { speed, drift: cell.drift, ..other });
        }
    } else if step.y == 0 {
        cell.drift /= -2;
    } else if step.y > 0 {
        cell.speed = 0;
    } else if patch.material.phase == Matter::Powder {
        cell.drift = 0;
    }
}
