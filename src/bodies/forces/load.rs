//! The sum of the forces on one body, to which buoyancy and drag each add their part.

use bevy::prelude::*;

use crate::fluid::{Currents, Push};
use crate::sand::{Grid, Materials};

/// What is the same for every body in one tick.
pub(in crate::bodies) struct Conditions<'a> {
    pub grid: &'a Grid,
    pub materials: &'a Materials,
    pub currents: &'a Currents,
    /// In cells a tick, each tick.
    pub gravity: f32,
}

/// The forces on a body in one tick, and how hard it is to move.
pub(in crate::bodies) struct Load {
    pub force: Vec2,
    pub torque: f32,
    /// Its own, and that of all it must move along. Drag and the stiffness of buoyancy count here
    /// too, which makes the step implicit, and so stable for the lightest body.
    pub mass: f32,
    pub inertia: f32,
    /// Whether the surface of a liquid meets it.
    pub is_afloat: bool,
    /// What it does to the liquid in return.
    pub pushes: Vec<Push>,
}

impl Load {
    /// `arm` leads from the centre of mass to where it acts.
    pub(super) fn push(&mut self, arm: Vec2, force: Vec2) {
        self.force += force;
        self.torque += arm.perp_dot(force);
    }

    pub(super) fn add_mass(&mut self, arm: Vec2, mass: f32) {
        self.mass += mass;
        self.inertia += mass * arm.length_squared();
    }
}
