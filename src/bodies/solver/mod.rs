//! Moves the poses of an island of bodies through one tick.
//!
//! A `step` finds the contacts (`touching`), gives the bodies the velocities that their loads and
//! those contacts allow (`constraints`, and `direct` where that is slow to settle), and moves each
//! `member`. Bodies that have collided then rebound (`impacts`), and those that have borne too much
//! are marked for `breaking`.

mod breaking;
mod constraints;
mod direct;
mod envelope;
mod impacts;
mod member;
mod step;
mod touching;

use super::forces::Conditions;
use super::islands::Island;
use crate::algorithms::Workers;
use constraints::Mover;
pub(super) use member::Member;
use step::Step;

/// The furthest that a point moves between two searches for contacts, in cells. It is under one, so
/// that nothing can cross a thin wall.
const LONGEST_STEP: f32 = 0.9;

/// Moves an island through one tick, in as many steps as its fastest point needs. If anything breaks,
/// the island waits for the next tick, in which the pieces are bodies.
pub(super) fn advance(island: &mut Island<Member>, conditions: &Conditions, workers: Workers) {
    let mut time_left = 1.0;
    while time_left > 0.0
        && island.members.iter().all(|member| member.crack.is_none() && member.breach.is_none())
    {
        let speeds = island.members.iter().map(|it| it.coming_speed(time_left, conditions.gravity));
        let steps = (speeds.fold(0.0, f32::max) * time_left / LONGEST_STEP).ceil().max(1.0);
        let time = time_left / steps;
        time_left -= time;
        let Island { members, pairs } = island;
        let contacts = touching::contacts_of(members, pairs, workers);
        let before: Vec<_> = members.iter().map(Member::mover).chain([Mover::GROUND]).collect();
        let movers = before.clone();
        Step { members, pairs, contacts, before, movers, time, conditions }.take();
    }
}

impl Step<'_, '_> {
    fn take(mut self) {
        let mut coasts: Vec<bool> =
            self.members.iter().map(Member::bears_only_its_weight).collect();
        coasts.push(false);
        self.contacts.iter().flat_map(|it| it.pair).for_each(|nth| coasts[nth] = false);
        // A body that coasts gets half of its acceleration before it moves and half after (velocity
        // Verlet), which keeps the energy of a flight or a swing whatever the lengths of the steps.
        let Self { time, conditions: &Conditions { gravity, .. }, .. } = self;
        for (nth, member) in self.members.iter().enumerate() {
            let time = if coasts[nth] { time / 2.0 } else { time };
            member.accelerate(&mut self.movers[nth], time, gravity);
        }
        self.resolve_contacts();
        for (nth, member) in self.members.iter_mut().enumerate() {
            let mover = &mut self.movers[nth];
            mover.velocity = member.limited(member.capped(mover.velocity), LONGEST_STEP / time);
            member.shift(mover.velocity * time);
            if coasts[nth] {
                member.accelerate(mover, time / 2.0, gravity);
            }
        }
        for contact in &mut self.contacts {
            contact.touch.gap +=
                contact.constraints(&self.movers, 0.0)[0].speed(&self.movers) * time;
        }
        self.keep_contact_forces();
        self.separate();
        let blows = self.rebound();
        self.note_jolts();
        self.break_overloaded(&blows);
        for (member, mover) in self.members.iter_mut().zip(self.movers) {
            member.body.motion = member.motion_of(member.capped(mover.velocity));
        }
    }
}
