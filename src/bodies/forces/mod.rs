//! The forces on a body other than its contacts: its weight, buoyancy, cargo, drag, the
//! pressure of pockets of air, motors and blasts.

mod blasts;
mod buoyancy;
mod drag;
mod load;
mod pressure;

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
        displaces_liquid: false,
        is_pressed: false,
        ambient_pressure: 0.0,
        pushes: Vec::new(),
    };
    let is_wet = !around.own.grown(&around.liquid).is_empty();
    buoyancy::add(&mut load, body, around, is_wet, conditions);
    if is_wet || !conditions.currents.air.is_still() {
        drag::add(&mut load, body, conditions);
    }
    if conditions.pockets.any_near(body.footprint.bounds.inflate(1)) {
        pressure::add(&mut load, body, around, conditions);
    }
    for drive in conditions.drives.of(body) {
        load.torque += drive.torque;
        load.inertia += drive.inertia;
    }
    load
}
