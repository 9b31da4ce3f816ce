//! One body of an island: how its load speeds it up, and how it then moves.
//!
//! A pinned body has its angle as its only freedom, so a pin needs no constraint and takes no
//! energy.

use bevy::prelude::*;

use super::constraints::Mover;
use crate::bodies::body::Body;
use crate::bodies::forces::Load;
use crate::bodies::pose::{MAX_SPEED, Motion, wrapped};
use crate::bodies::stress::Crack;
use crate::bodies::surroundings::Surroundings;
use crate::bodies::walls::Breach;

/// The most that the player's hand can change a body's speed in a tick, in cells a tick.
pub(super) const HAND_STRENGTH: f32 = 2.0;
/// The share of its spin that a body in a hand loses in a tick.
const GRIP_FRICTION: f32 = 0.15;
/// The torque of a pin's friction, as a share of the body's weight times its radius.
const PIN_FRICTION: f32 = 0.0012;
/// A pin is oiled: it takes at most this share of the spin in a tick, so it never sticks aslant.
const PIN_VISCOSITY: f32 = 0.003;

/// A body in an island, with the cells round it and the forces on it in this tick.
pub(in crate::bodies) struct Member<'a> {
    pub body: &'a mut Body,
    pub around: Surroundings,
    pub load: Load,
    /// Whether anything has pushed on it through a contact in this tick.
    pub is_touched: bool,
    /// The most that one impact has changed its speed in this tick, in cells a tick.
    pub jolt: f32,
    /// Where it has broken in this tick.
    pub crack: Option<Crack>,
    /// Where it has broken a fixed wall in this tick.
    pub breach: Option<Breach>,
}

impl Member<'_> {
    /// The offset from the point that the body turns about to its centre of mass.
    fn lever(&self) -> Vec2 {
        self.body.pin.map_or(Vec2::ZERO, |pin| -self.body.arm_to(pin.on_body))
    }

    pub(super) fn mover(&self) -> Mover {
        let Self { body, load, .. } = self;
        let Motion { velocity, spin } = body.motion;
        let lever = self.lever();
        let inertia = load.inertia + load.mass * lever.length_squared();
        let mass = Vec3::new(load.mass, load.mass, inertia);
        let Some(pin) = body.pin else {
            let velocity = velocity.extend(spin);
            return Mover { pivot: body.pose.position, velocity, mass, freedom: Vec3::ONE };
        };
        let angular_momentum = load.inertia * spin + load.mass * lever.perp_dot(velocity);
        Mover {
            pivot: pin.at,
            velocity: Vec3::Z * angular_momentum / inertia,
            mass,
            freedom: Vec3::Z,
        }
    }

    /// Changes the velocity of this body's mover by what its load does in `time` ticks.
    pub(super) fn accelerate(&self, mover: &mut Mover, time: f32, gravity: f32) {
        let Self { body, load, .. } = self;
        let spin = mover.velocity.z;
        let most = PIN_FRICTION * body.mass.total * gravity * body.radius() / mover.mass.z;
        let braking = body.grip.map_or(0.0, |_| GRIP_FRICTION * spin)
            + body.pin.map_or(0.0, |_| (PIN_VISCOSITY * spin).clamp(-most, most));
        let force = load.force.extend(load.torque + self.lever().perp_dot(load.force));
        mover.velocity += (force * mover.freedom / mover.mass - Vec3::Z * braking) * time;
    }

    /// The motion of the centre of mass that a mover's velocity means.
    pub(super) fn motion_of(&self, velocity: Vec3) -> Motion {
        Motion { velocity: velocity.xy() + self.lever().perp() * velocity.z, spin: velocity.z }
    }

    /// A mover's velocity, slowed so that no point of the body is faster than `top_speed`.
    pub(super) fn limited(&self, velocity: Vec3, top_speed: f32) -> Vec3 {
        velocity * (top_speed / self.body.top_speed(self.motion_of(velocity))).min(1.0)
    }

    /// A mover's velocity within the limit on the speed of all bodies.
    pub(super) fn capped(&self, velocity: Vec3) -> Vec3 {
        if self.body.pin.is_some() {
            return self.limited(velocity, MAX_SPEED);
        }
        let motion = self.motion_of(velocity).limited(MAX_SPEED, self.body.radius());
        motion.velocity.extend(motion.spin)
    }

    /// The greatest speed that any point could have after `time` ticks, if nothing hit the body.
    pub(super) fn coming_speed(&self, time: f32, gravity: f32) -> f32 {
        let mut mover = self.mover();
        let speed = |mover: &Mover| self.body.top_speed(self.motion_of(mover.velocity));
        let now = speed(&mover);
        self.accelerate(&mut mover, time, gravity);
        (now.max(speed(&mover)) + self.body.grip.map_or(0.0, |_| HAND_STRENGTH)).min(MAX_SPEED)
    }

    /// Moves and turns the pose.
    pub(super) fn shift(&mut self, by: Vec3) {
        self.body.pose.angle = wrapped(self.body.pose.angle + by.z);
        self.body.pose.position = match self.body.pin {
            Some(pin) => pin.at + self.lever(),
            None => self.body.pose.position + by.xy(),
        };
    }

    /// Whether nothing but its weight, and perhaps a pin, acts on the body from afar.
    pub(in crate::bodies) fn bears_only_its_weight(&self) -> bool {
        self.load.mass == self.body.mass.total
            && !self.load.is_pressed
            && self.body.grip.is_none()
            && self.body.ties.is_empty()
    }
}
