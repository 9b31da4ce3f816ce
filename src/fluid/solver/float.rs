//! Minimum, maximum and clamping of floats, written so that loops over them vectorise.

use crate::fluid::MAX_SPEED;

/// Slower speeds become zero, since arithmetic on tiny floats is slow.
const NEGLIGIBLE: f32 = 1e-6;

/// A speed as it is stored. Written with comparisons, which vectorise and turn NaN into zero.
#[inline(always)]
pub(super) fn limited(speed: f32) -> f32 {
    let speed = if speed.abs() >= NEGLIGIBLE { speed } else { 0.0 };
    lesser(greater(speed, -MAX_SPEED), MAX_SPEED)
}

/// Unlike `f32::min`, this is one vector instruction, and treats zero's sign alike everywhere.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
