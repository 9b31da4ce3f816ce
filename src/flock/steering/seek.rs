//! Reynolds's *seek*, with which a hunter goes for its prey and a hungry fish for its food.

use bevy::prelude::*;

/// The way to steer to reach a point at top speed. Steering straight at it would end in an orbit.
pub(crate) fn seek(offset: Vec2, velocity: Vec2, top_speed: f32) -> Vec2 {
    (offset.normalize_or_zero() * top_speed - velocity).normalize_or_zero()
}
