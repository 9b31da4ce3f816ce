//! Liquid: falls, and runs sideways after landing or when pressed from above.
//!
//! Friction always stops the running. `levelling` then evens out the surface.

use super::{fall, flight, sink};
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT, UP};
use crate::sand::{Cell, Matter};
use crate::tick::Purpose;

/// The chance that a running cell loses one cell a tick of its speed.
const FRICTION: f32 = 0.25;

pub(super) fn flow(patch: &mut Patch) {
    let Cell { speed, drift, .. } = patch.cell;
    if patch.is_carried() && patch.material.is_runny() {
        // The flow takes up its velocity in the next tick. It still sinks through lighter liquids.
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

fn run(patch: &mut Patch) {
    let cell = patch.cell;
    let flow = patch.material.flow;
    // A bubble is left to rise, not shoved about.
    let is_open = |side| match patch.phase_at(side) {
        Matter::Gas => patch.phase_at(side + UP) != Matter::Liquid,
        other => other == Matter::Empty,
    };
    let is_driven = cell.speed > 0 || patch.phase_at(UP) == Matter::Liquid;
    let onwards = RIGHT * i32::from(cell.drift.signum());
    let side;
    let pace;
    if cell.drift != 0 && is_open(onwards) {
        side = onwards;
        pace = cell.drift.abs();
    } else if is_driven && (is_open(LEFT) || is_open(RIGHT)) {
        let [first, second] = patch.sides_by_coin(HERE);
        side = if is_open(first) { first } else { second };
        pace = flow.ceil() as i8;
    } else {
        return patch.stay_as(cell.at_rest());
    }

    let mut end = side;
    while end.x.abs() < pace.into() && patch.is_empty(end + side) && !patch.is_empty(end + DOWN) {
        end += side;
    }
    if !patch.chance(Purpose::Flow, flow) {
        return patch.stay_as(cell.at_rest());
    }
    let pace = pace - i8::from(patch.fraction(Purpose::Friction, HERE) < FRICTION);
    patch.move_as(Cell { speed: 0, drift: pace * side.x as i8, ..cell }, end);
}
