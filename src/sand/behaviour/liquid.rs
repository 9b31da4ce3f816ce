//! A liquid falls, and runs sideways after it has landed or while more liquid presses on it from
//! above.
//!
//! Friction always brings the running to an end. `levelling` then evens out the surface.

use super::{fall, flight, sink};
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT, UP};
use crate::sand::{Cell, Matter};
use crate::tick::Purpose;

/// The chance in each tick that a running cell's speed drops by one cell a tick.
const FRICTION: f32 = 0.25;

pub(super) fn flow(patch: &mut Patch) {
    let Cell { speed, drift, .. } = patch.cell;
    if patch.is_carried() && patch.material.is_runny() {
        // The fluid moves this cell, and absorbs any velocity of its own in the next tick. All that
        // is left to do here is to sink through a lighter liquid.
        if patch.cell.is_moving() {
            patch.stay_awake();
        } else {
            sink::sink(patch);
        }
    } else if speed < 0 || (drift != 0 && patch.is_empty(DOWN)) {
        flight::fly(patch);
    } else if !fall::fall(patch) && !sink::sink(patch) {
        run(patch);
    }
}

/// Moves a cell of liquid that cannot fall sideways, until it comes to a drop or runs out of speed.
fn run(patch: &mut Patch) {
    let cell = patch.cell;
    let flow = patch.material.flow;
    // Gas with liquid above it is a bubble, which is left to rise and not pushed sideways.
    let is_open = |side| match patch.phase_at(side) {
        Matter::Gas => patch.phase_at(side + UP) != Matter::Liquid,
        other => other == Matter::Empty,
    };
    let is_driven = cell.speed > 0 || patch.phase_at(UP) == Matter::Liquid;
    let onwards = RIGHT * i32::from(cell.drift.signum());
    let side;
    let sideways_speed;
    if cell.drift != 0 && is_open(onwards) {
        side = onwards;
        sideways_speed = cell.drift.abs();
    } else if is_driven && (is_open(LEFT) || is_open(RIGHT)) {
        let [first, second] = patch.sides_by_coin(HERE);
        side = if is_open(first) { first } else { second };
        sideways_speed = flow.ceil() as i8;
    } else {
        return patch.stay_as(cell.at_rest());
    }

    let mut end = side;
    while end.x.abs() < sideways_speed.into()
        && patch.is_empty(end + side)
        && !patch.is_empty(end + DOWN)
    {
        end += side;
    }
    if !patch.chance(Purpose::FLOW, flow) {
        return patch.stay_as(cell.at_rest());
    }
    let sideways_speed =
        sideways_speed - i8::from(patch.fraction(Purpose::FRICTION, HERE) < FRICTION);
    patch.move_as(Cell { speed: 0, drift: sideways_speed * side.x as i8, ..cell }, end);
}
