//! Gathers what each body of an island has borne in a step, and asks whether that breaks it or the
//! fixed wall that it presses on.

use bevy::prelude::*;

use super::impacts::Blow;
use super::member::Member;
use super::step::Step;
use super::touching::Contact;
use crate::bodies::contacts::{self, ContactPoint};
use crate::bodies::forces::Conditions;
use crate::bodies::pieces::{SIDES, side_towards};
use crate::bodies::stress::{Burden, Force, SMALLEST_PIECE, TOUGHNESS};
use crate::bodies::walls::{Breach, Wall};

/// A load is steady if no contact that bears it closes faster than gravity makes it in this many
/// ticks.
const STEADY: f32 = 0.1;
/// A blow breaks nothing unless it is faster than this, in cells a tick at a gravity of 1. That is a
/// fall of three cells, so a cup can be set down.
const SLOWEST_BREAKING: f32 = 2.5;
/// A body could lean on anything that is within this many cells of it.
const PROP_GAP: f32 = 0.3;

impl Step<'_, '_> {
    /// Marks the bodies and the walls that one of the `blows`, or a steady load, breaks.
    pub(super) fn break_overloaded(&mut self, blows: &[Blow]) {
        let slowest = SLOWEST_BREAKING * self.conditions.gravity.sqrt();
        let blows: Vec<_> =
            blows.iter().filter(|it| self.contacts[it.contact].approach > slowest).collect();
        let weighs = self.conditions.weighs_loads && self.is_steady();
        if !self.conditions.has_room_for_pieces || (blows.is_empty() && !weighs) {
            return;
        }
        let mut energies = vec![0.0; self.movers.len()];
        for blow in &blows {
            self.contacts[blow.contact].pair.iter().for_each(|&nth| energies[nth] += blow.energy);
        }
        let mut overloads = vec![1.0_f32; self.members.len()];
        for (nth, &energy) in energies[..self.members.len()].iter().enumerate() {
            let member = &self.members[nth];
            let swelling =
                if weighs && energy == 0.0 { self.swelling_of(member) } else { Vec::new() };
            let is_loaded =
                weighs && (member.is_touched || member.body.pin.is_some() || !swelling.is_empty());
            if (energy > 0.0 || is_loaded) && member.body.shape.cells.len() >= 2 * SMALLEST_PIECE {
                let burden = Burden {
                    forces: [self.forces_on(nth), swelling].concat(),
                    blow: (energy > 0.0).then_some(energy),
                };
                let crack = burden.crack(member.body, self.conditions, || self.props_of(nth));
                overloads[nth] =
                    crack.filter(|_| energy > 0.0).map_or(1.0, |it| it.overload.max(1.0));
                self.members[nth].crack = crack;
            }
        }
        let ground = self.members.len();
        let mut blow_on_ground = vec![0.0; ground];
        for blow in blows.iter().filter(|blow| self.contacts[blow.contact].pair[1] == ground) {
            blow_on_ground[self.contacts[blow.contact].pair[0]] += blow.energy;
        }
        for contact in self.contacts.iter().filter(|it| it.pair[1] == ground && it.impulse.x > 0.0)
        {
            let nth = contact.pair[0];
            let force = if weighs { contact.impulse.x / self.time } else { 0.0 };
            let energy =
                if contact.is_impact(self.conditions.gravity) { blow_on_ground[nth] } else { 0.0 };
            if let Some((breach, by_blow)) = self.breach_at(contact, force, energy) {
                self.members[nth].breach = Some(breach);
                overloads[nth] = overloads[nth].max(by_blow);
            }
        }
        self.keep_spare_energy(overloads);
    }

    /// What breaks takes only as much of a blow's energy as it can bear. The bodies that press on it
    /// keep the rest, so a ball goes on through a plank, and the pieces of a hard fall break again.
    fn keep_spare_energy(&mut self, mut overloads: Vec<f32>) {
        let pressing = self.contacts.iter().filter(|it| it.impulse.x > 0.0).map(|it| it.pair);
        let pairs: Vec<_> = pressing.filter(|pair| pair[1] < overloads.len()).collect();
        while let Some(&[a, b]) = pairs.iter().find(|&&[a, b]| overloads[a] != overloads[b]) {
            let higher = overloads[a].max(overloads[b]);
            [overloads[a], overloads[b]] = [higher; 2];
        }
        for ((mover, before), overload) in self.movers.iter_mut().zip(&self.before).zip(overloads) {
            if overload > 1.0 {
                mover.velocity +=
                    (before.velocity - mover.velocity) * (1.0 - overload.recip()).sqrt();
            }
        }
    }

    /// The hole that a steady force or the energy of a blow makes in the fixed wall at a contact, if
    /// any, and that energy as a multiple of what the wall takes up.
    fn breach_at(&self, contact: &Contact, force: f32, energy: f32) -> Option<(Breach, f32)> {
        let Conditions { grid, ground, materials, .. } = *self.conditions;
        let member = &self.members[contact.pair[0]];
        let start = member.around.nearest(&member.around.ground, contact.touch.point)?;
        let wall = Wall::at(start, side_towards(-contact.touch.normal), grid, ground, materials)?;
        let [left, right] = wall.arms(grid, materials);
        let (thickness, strength) =
            (wall.thickness as f32, self.conditions.force_of(wall.strength));
        // The wall is a beam that is clamped at both ends. A load bends it by half as much as it would
        // one that only lay on them, and strains a ninth of it fully. A short one shears instead.
        let bending = force * left * right / (left + right) / 2.0;
        let by_force = (6.0 * bending / thickness).max(force) / strength;
        let by_blow = energy / (TOUGHNESS * strength * ((left + right) / 9.0).max(thickness));
        let breach = wall.breach(member.body.pose.position, 2.0 * member.body.radius());
        (by_force.max(by_blow) > 1.0).then_some((breach, by_blow))
    }

    /// Whether the contacts only bear weight. One that stops a body within a step has a force that
    /// depends on the length of the step, and a hand can press with any force.
    fn is_steady(&self) -> bool {
        let slowest = STEADY * self.conditions.gravity;
        self.members.iter().all(|member| member.body.grip.is_none())
            && self.contacts.iter().all(|it| it.impulse.x == 0.0 || it.approach < slowest)
    }

    /// The forces of the contacts and the pin on one member.
    fn forces_on(&self, nth: usize) -> Vec<Force> {
        let member = &self.members[nth];
        let mut forces = Vec::new();
        for contact in
            self.contacts.iter().filter(|it| it.pair.contains(&nth) && it.impulse.x > 0.0)
        {
            let sign = if contact.pair[0] == nth { 1.0 } else { -1.0 };
            let force = contact.touch.normal.rotate(contact.impulse) * sign / self.time;
            forces.push(Force { at: contact.touch.point, force });
        }
        if let Some(pin) = member.body.pin {
            let change =
                member.motion_of(self.movers[nth].velocity).velocity - member.body.motion.velocity;
            let others: Vec2 = forces.iter().map(|it| it.force).sum();
            let force = change * member.load.mass / self.time - member.load.force - others;
            forces.push(Force { at: pin.at, force });
        }
        forces
    }

    /// The forces of compressed air on the walls of a member's hollows. Liquid in a hollow passes the
    /// pressure on, so it acts on all of them.
    fn swelling_of(&self, member: &Member) -> Vec<Force> {
        let Member { body, around, load, .. } = member;
        let rotation = body.pose.rotation();
        let mut forces = Vec::new();
        for (cells, places) in body.shape.hollows.cells.iter().zip(&around.hollows) {
            let pockets = places.iter().filter_map(|&at| self.conditions.pockets.at(at));
            let pressure =
                pockets.map(|it| it.pressure - load.ambient_pressure).fold(0.0, f32::max);
            if pressure == 0.0 {
                continue;
            }
            let edges = cells.iter().flat_map(|&cell| SIDES.map(|side| (cell + side, side)));
            forces.extend(edges.filter(|&(wall, _)| body.shape.contains(wall)).map(
                |(wall, side)| Force {
                    at: body.pose.position + body.arm_to(wall.as_vec2()),
                    force: rotation.rotate(side.as_vec2()) * self.conditions.force_of(pressure),
                },
            ));
        }
        forces
    }

    /// Every point at which something lies against one member, with the direction of its push. The
    /// ground and each other body have a list of their own, since one cannot take over another's push.
    fn props_of(&self, nth: usize) -> Vec<Vec<Force>> {
        let member = &self.members[nth];
        let pairs = self.pairs.iter().filter(|pair| pair.contains(&nth));
        let others = pairs.map(|pair| &self.members[pair[0] + pair[1] - nth]);
        let props = |touches: Vec<ContactPoint>| {
            let near = touches.into_iter().filter(|touch| touch.gap < PROP_GAP);
            near.map(|touch| Force { at: touch.point, force: touch.normal }).collect()
        };
        let with_others = others.map(|other| contacts::between(member.body, other.body));
        with_others.chain([contacts::with_ground(member.body, &member.around)]).map(props).collect()
    }
}
