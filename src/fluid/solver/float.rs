//! Minimum, maximum and clamping of floats, written so that loops over them vectorise.

use crate::fluid::MAX_SPEED;

/// A speed below this is set to zero, since arithmetic on subnormal floats is slow.
const NEGLIGIBLE: f32 = 1e-6;

/// Clamps a speed to ±[`MAX_SPEED`], and turns a negligible one or NaN into zero. It uses
/// comparisons, which vectorise.
#[inline(always)]
pub(super) fn limited(speed: f32) -> f32 {
    let speed = if speed.abs() >= NEGLIGIBLE { speed } else { 0.0 };
    lesser(greater(speed, -MAX_SPEED), MAX_SPEED)
}

/// The lower of two numbers. Unlike `f32::min`, it is one vector instruction, and treats the sign
/// of zero alike on every platform.
#[inline(always)]
pub(super) fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
