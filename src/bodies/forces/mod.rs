//! The forces on a body other than its contacts: its weight, buoyancy, cargo, drag and blasts.

mod blasts;
mod buoyancy;
mod drag;
mod load;

use bevy::prelude::*;

use super::body::Body;
use super::surroundings::Surroundings;
pub(super) use blasts::apply_blasts;
pub(super) use load::{Conditions, Load};

/// Sums the forces on a body for this tick.
pub(super) fn load_on(body: &Body, around: &Surroundings, conditions: &Conditions) -> Load {
    let mut load = Load {
        force: Vec2::NEG_Y * body.mass.total * conditions.gravity,
        torque: 0.0,
        mass: body.mass.total,
        inertia: body.mass.inertia,
        is_afloat: false,
        pushes: Vec::new(),
    };
    let is_wet = !around.own.grown(&around.liquid).is_empty();
    buoyancy::add(&mut load, body, around, is_wet, conditions);
    if is_wet || !conditions.currents.air.is_still() {
        drag::add(&mut load, body, conditions);
    }
    load
}
