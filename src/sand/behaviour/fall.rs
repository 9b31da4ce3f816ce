//! The fall of a powder or a liquid through empty cells: it gathers speed, and slides off whatever
//! it lands on.

use bevy::math::IVec2;

use super::sink::gives_way;
use crate::sand::cell::SPEED_ONE;
use crate::sand::context::TickContext;
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT};
use crate::sand::{Cell, MAX_STEPS, Matter};
use crate::tick::Purpose;

/// Lets the cell fall or slide. Returns whether it had somewhere to go, in which case its turn is
/// over.
#[inline(always)]
pub(super) fn fall(patch: &mut Patch) -> bool {
    if !(patch.is_empty(DOWN) | patch.is_empty(DOWN + LEFT) | patch.is_empty(DOWN + RIGHT)) {
        return false;
    }
    let cell = patch.cell;
    let material = patch.material;
    let speed = match patch.context.gravity {
        // Even without gravity a falling liquid needs some speed, or levelling would count it as
        // still.
        0 => (material.phase == Matter::Liquid).into(),
        gravity => accelerated(patch, gravity),
    };
    let steps = steps_at(speed);
    let free_fall = patch.clear_below(steps);
    let slides_freely = material.flow >= 1.0;
    let mut end = DOWN * free_fall;
    for _ in free_fall..steps {
        match step(patch, end) {
            Some(next) if end == HERE || (slides_freely && !patch.is_unscanned(next)) => end = next,
            _ => break,
        }
    }
    if end == HERE {
        return false;
    }
    let flow = if free_fall == 0 { material.flow } else { 1.0 };
    let chance_to_move = material.top_speed.min(flow);
    if chance_to_move >= 1.0 || patch.chance(Purpose::FLOW, chance_to_move) {
        patch.move_as(Cell { speed, ..cell }, end);
    }
    true
}

/// Falls into the empty cell below, and does not slide on where it lands.
pub(super) fn fall_straight(patch: &mut Patch) {
    let speed = accelerated(patch, patch.context.gravity);
    let end = DOWN * patch.clear_below(steps_at(speed));
    if patch.chance(Purpose::FLOW, patch.material.top_speed) {
        patch.move_as(Cell { speed, ..patch.cell }, end);
    }
}

/// The new speed of a cell that has nothing in its way, and how many cells it drops. `None` if it
/// is thrown or there is no gravity, so that it needs a turn of its own.
#[inline(always)]
pub(in crate::sand) fn free_fall(cell: Cell, context: &TickContext) -> Option<(i16, i32)> {
    let speed = (cell.speed + context.gravity).min(MAX_STEPS * SPEED_ONE);
    (context.gravity > 0 && cell.speed >= 0 && cell.drift == 0).then(|| (speed, steps_at(speed)))
}

/// How many cells a fall at this speed covers in a tick: the speed rounded up, and at least one.
#[inline(always)]
fn steps_at(speed: i16) -> i32 {
    i32::from((speed + SPEED_ONE - 1) / SPEED_ONE).max(1)
}

/// The cell's speed after a tick of gravity.
#[inline(always)]
pub(super) fn accelerated(patch: &Patch, gravity: i16) -> i16 {
    (patch.cell.speed + gravity).min((patch.material.top_speed * f32::from(SPEED_ONE)) as i16)
}

/// One step of a fall from the offset `from`: down if that is empty, or else to an empty lower
/// diagonal. Only powder can slip between two firm cells that touch at a corner.
#[inline(always)]
fn step(patch: &Patch, from: IVec2) -> Option<IVec2> {
    let below = from + DOWN;
    if patch.is_empty(below) {
        return Some(below);
    }
    let side = match (can_slide(patch, from, LEFT), can_slide(patch, from, RIGHT)) {
        (true, true) => patch.sides_by_coin(from)[0],
        (true, false) => LEFT,
        (false, true) => RIGHT,
        (false, false) => return None,
    };
    (!gives_way(patch, below)).then_some(below + side)
}

#[inline(always)]
fn can_slide(patch: &Patch, from: IVec2, side: IVec2) -> bool {
    patch.is_empty(from + DOWN + side)
        && match patch.material.phase {
            Matter::Powder => !patch.holds_grain(from, DOWN + side),
            _ => !patch.is_pinched(from, DOWN + side),
        }
}
