//! Powder: falls, gathers speed and slides off to either side.

use bevy::math::IVec2;

use super::Cell;
use super::cell::{MAX_STEPS, SPEED_ONE};
use super::patch::Patch;
use crate::sim::Purpose;

#[inline(always)]
pub(super) fn fall(patch: Patch) {
    let grain = patch.cell;
    let speed = match patch.laws.gravity {
        0 => 0,
        gravity => (grain.speed + gravity).min(MAX_STEPS * SPEED_ONE),
    };
    let steps = i32::from(speed.div_ceil(SPEED_ONE).max(1));
    let free_fall = patch.clear_below(steps);
    let mut end = IVec2::NEG_Y * free_fall;
    for _ in free_fall..steps {
        match step(&patch, end) {
            Some(next) if end == IVec2::ZERO || !patch.lags_behind(next) => end = next,
            _ => break,
        }
    }
    if end == IVec2::ZERO {
        patch.stay_as(Cell { speed: 0, ..grain });
    } else {
        patch.move_as(Cell { speed, ..grain }, end);
    }
}

/// Down if that is empty, else to an empty lower diagonal.
#[inline(always)]
fn step(patch: &Patch, from: IVec2) -> Option<IVec2> {
    let below = from - IVec2::Y;
    if patch.get(below).is_empty() {
        return Some(below);
    }
    let (left, right) = (below - IVec2::X, below + IVec2::X);
    match (patch.get(left).is_empty(), patch.get(right).is_empty()) {
        (true, true) => Some(if patch.coin(Purpose::Slide, from) { left } else { right }),
        (true, false) => Some(left),
        (false, true) => Some(right),
        (false, false) => None,
    }
}
