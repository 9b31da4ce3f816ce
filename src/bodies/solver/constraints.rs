//! Constraints on the velocities of an island's bodies, and their solution by sequential impulses.
//!
//! Each constraint in turn gets the impulse that corrects its own relative velocity, and that is
//! repeated until the corrections are small.

use bevy::prelude::*;

/// The coefficient of friction between any two surfaces.
const FRICTION: f32 = 0.55;

/// A body as the solver sees it. Each vector has the two directions as x and y, and turning as z.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    /// The point that the body turns about: its pin, or else its centre of mass.
    pub pivot: Vec2,
    pub velocity: Vec3,
    pub mass: Vec3,
    /// This is 1 for each way in which the body can move, and 0 for the others.
    pub freedom: Vec3,
}

impl Mover {
    pub(super) const GROUND: Self =
        Self { pivot: Vec2::ZERO, velocity: Vec3::ZERO, mass: Vec3::ONE, freedom: Vec3::ZERO };
}

pub(super) fn kinetic_energy(movers: &[Mover]) -> f64 {
    movers.iter().map(|it| f64::from((it.velocity * it.velocity).dot(it.mass)) / 2.0).sum()
}

/// The impulses that a constraint can give.
#[derive(Clone, Copy)]
pub(super) enum Limit {
    /// A contact pushes, and never pulls.
    Pushes,
    /// Coulomb friction is bounded by the push of its contact, which is the constraint before it.
    Friction,
    AtMost(f32),
}

/// Holds the speed of one body relative to another, at one point and along one direction, at a
/// target for as long as the impulse that this takes is within a limit.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub movers: [usize; 2],
    /// The relative speed is the sum of each of these times its mover's velocity.
    pub jacobian: [Vec3; 2],
    /// In cells a tick.
    pub target: f32,
    pub impulse: f32,
    limit: Limit,
    /// The change in each mover's velocity for a unit of impulse.
    kicks: [Vec3; 2],
    /// The change in the relative speed for a unit of impulse.
    response: f32,
}

impl Constraint {
    /// A positive impulse pushes the first of the `pair` along `way`, and the second against it.
    pub(super) fn new(
        movers: &[Mover],
        pair: [usize; 2],
        point: Vec2,
        way: Vec2,
        limit: Limit,
    ) -> Self {
        let jacobian = [(pair[0], way), (pair[1], -way)].map(|(nth, way)| {
            way.extend((point - movers[nth].pivot).perp_dot(way)) * movers[nth].freedom
        });
        let kicks = [0, 1].map(|end| jacobian[end] / movers[pair[end]].mass);
        let response = jacobian[0].dot(kicks[0]) + jacobian[1].dot(kicks[1]);
        Self { movers: pair, jacobian, target: 0.0, impulse: 0.0, limit, kicks, response }
    }

    pub(super) fn speed(&self, movers: &[Mover]) -> f32 {
        let of = |end: usize| self.jacobian[end].dot(movers[self.movers[end]].velocity);
        of(0) + of(1)
    }

    /// The least and the greatest impulse, given the impulse of the constraint before this one.
    pub(super) fn bounds(&self, impulse_before: f32) -> [f32; 2] {
        match self.limit {
            Limit::Pushes => [0.0, f32::INFINITY],
            Limit::Friction => [-FRICTION * impulse_before, FRICTION * impulse_before],
            Limit::AtMost(most) => [-most, most],
        }
    }

    pub(super) fn apply(&self, impulse: f32, movers: &mut [Mover]) {
        movers[self.movers[0]].velocity += self.kicks[0] * impulse;
        movers[self.movers[1]].velocity += self.kicks[1] * impulse;
    }
}

/// Corrects every constraint in turn, at most `sweeps` times. Returns whether it got so far that no
/// correction changed a speed by `tolerance`.
pub(super) fn relax(
    constraints: &mut [Constraint],
    movers: &mut [Mover],
    sweeps: usize,
    tolerance: f32,
) -> bool {
    (0..sweeps).any(|_| sweep(constraints, movers) < tolerance)
}

/// Corrects every constraint once, and returns the greatest change of a relative speed.
fn sweep(constraints: &mut [Constraint], movers: &mut [Mover]) -> f32 {
    let mut greatest = 0.0_f32;
    let mut impulse_before = 0.0;
    for constraint in constraints {
        let [least, most] = constraint.bounds(impulse_before);
        // A push straight at a pin moves nothing, so it has no response to divide by.
        if constraint.response > f32::MIN_POSITIVE && (most > 0.0 || constraint.impulse != 0.0) {
            let needed = (constraint.target - constraint.speed(movers)) / constraint.response;
            let impulse = (constraint.impulse + needed).max(least).min(most);
            let change = impulse - std::mem::replace(&mut constraint.impulse, impulse);
            constraint.apply(change, movers);
            greatest = greatest.max(change.abs() * constraint.response);
        }
        impulse_before = constraint.impulse;
    }
    greatest
}
