//! Reynolds's *seek*, with which a hunter goes for its prey and a hungry fish for its food.

use bevy::prelude::*;

/// The unit vector along which to steer so as to swim towards `offset` at top speed: the wanted
/// velocity less the present one. Steering straight at the target would end in an orbit round it.
pub(crate) fn seek(offset: Vec2, velocity: Vec2, top_speed: f32) -> Vec2 {
    (offset.normalize_or_zero() * top_speed - velocity).normalize_or_zero()
}
