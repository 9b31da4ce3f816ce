//! Lets bodies that have collided in a step rebound, each by its material.

use bevy::prelude::*;

use super::constraints::{Mover, kinetic_energy};
use super::step::Step;
use super::touching::{Contact, SLOWEST_IMPACT};
use crate::sand::{Material, Matter};

/// The contacts whose gaps are under this many cells take part in a collision.
const TOUCHING: f32 = 0.15;

/// An impact on something hard.
pub(super) struct Blow {
    /// The index of its contact.
    pub contact: usize,
    /// The kinetic energy that it takes to stop the two from closing in.
    pub energy: f32,
}

impl Step<'_, '_> {
    /// Makes the bodies that have met in this step part at a share of the speed at which they met
    /// (Newton's law of restitution). The step itself has only slowed them enough to close the gap.
    pub(super) fn rebound(&mut self) -> Vec<Blow> {
        let gravity = self.conditions.gravity;
        if !self.contacts.iter().any(|it| it.is_impact(gravity) && it.impulse.x > 0.0) {
            return Vec::new();
        }
        let mut constraints = Vec::new();
        let mut colliding = Vec::new();
        for (nth, contact) in self.contacts.iter().enumerate() {
            if contact.touch.gap < TOUCHING {
                let bounce = contact.is_impact(gravity).then(|| self.bounce_at(contact)).flatten();
                // A hop that would be too low to see is left out, so that bouncing comes to an end.
                let parting = bounce.unwrap_or(0.0) * contact.approach;
                let is_seen = parting > SLOWEST_IMPACT * gravity.sqrt();
                let stopping =
                    if contact.is_impact(gravity) { 0.0 } else { contact.meeting_speed(self.time) };
                constraints.extend(
                    contact.constraints(&self.movers, if is_seen { parting } else { stopping }),
                );
                colliding.push((nth, bounce));
            }
        }
        let stopped = self.movers.clone();
        self.solve(&mut constraints);
        let share = affordable_share(&self.before, &stopped, &self.movers);
        for (mover, stopped) in self.movers.iter_mut().zip(stopped) {
            mover.velocity = stopped.velocity + (mover.velocity - stopped.velocity) * share;
        }

        let mut blows = Vec::new();
        for ((nth, bounce), pair) in colliding.into_iter().zip(constraints.chunks(2)) {
            let contact = &mut self.contacts[nth];
            contact.impulse += Vec2::new(pair[0].impulse, pair[1].impulse) * share;
            let energy = |bounce: f32| contact.impulse.x / (1.0 + bounce) * contact.approach / 2.0;
            blows.extend(bounce.map(|bounce| Blow { contact: nth, energy: energy(bounce) }));
        }
        blows
    }

    pub(super) fn note_jolts(&mut self) {
        for contact in self.contacts.iter().filter(|it| it.is_impact(self.conditions.gravity)) {
            for nth in contact.pair {
                if let Some(member) = self.members.get_mut(nth) {
                    member.jolt = member.jolt.max(contact.impulse.x / member.load.mass);
                }
            }
        }
    }

    /// The higher `bounce` of the two materials at a contact, or `None` if one is a bed of powder,
    /// which cushions a blow.
    fn bounce_at(&self, contact: &Contact) -> Option<f32> {
        let [first, second] = [0, 1].map(|end| self.material_at(contact, end));
        let is_cushioned = second.is_some_and(|it| it.phase == Matter::Powder);
        let bounce = |material: Option<&Material>| material.map_or(0.0, |it| it.bounce);
        (!is_cushioned).then(|| bounce(first).max(bounce(second)))
    }

    /// What one end of a contact is made of. The world's edge is made of nothing.
    fn material_at(&self, contact: &Contact, end: usize) -> Option<&Material> {
        let point = contact.touch.point;
        let place = match self.members.get(contact.pair[end]) {
            Some(member) => member.around.nearest(&member.around.own, member.body.place_of(point)),
            None => {
                let around = &self.members[contact.pair[0]].around;
                around.nearest(&around.ground, point)
            }
        };
        Some(&self.conditions.materials[self.conditions.grid.get(place?)?.material])
    }
}

/// How much of the change of velocities from `stopped` to `parting` can be made without more kinetic
/// energy than there was `before`. With friction or several contacts, Newton's law can ask for more.
fn affordable_share(before: &[Mover], stopped: &[Mover], parting: &[Mover]) -> f32 {
    // Twice the energy is that when stopped, plus 2 · linear · share, plus square · share².
    let [mut linear, mut square] = [0.0; 2];
    for (stopped, parting) in stopped.iter().zip(parting) {
        let product = |a: Vec3, b: Vec3| (a.as_dvec3() * b.as_dvec3()).dot(stopped.mass.as_dvec3());
        let change = parting.velocity - stopped.velocity;
        linear += product(stopped.velocity, change);
        square += product(change, change);
    }
    let spare = 2.0 * (kinetic_energy(before) - kinetic_energy(stopped)).max(0.0);
    if 2.0 * linear + square <= spare {
        return 1.0;
    }
    (((linear * linear + square * spare).sqrt() - linear) / square) as f32
}
