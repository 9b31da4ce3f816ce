//! Moves the poses of a group of bodies through one tick, by sequential impulses.

use bevy::prelude::*;

use super::body::{Bearing, Body, Tie};
use super::contacts::{self, Touch};
use super::forces::Load;
use super::islands::Island;
use super::pose::{MAX_SPEED, Motion, wrapped};
use super::surroundings::Surroundings;
use crate::algorithms::Workers;

/// No point moves further between two searches for contacts, so none can cross a thin wall.
const LONGEST_STEP: f32 = 0.9;
const MAX_ITERATIONS: usize = 60;
/// Bodies that stand on nothing bear no great weight, and need fewer.
const ITERATIONS_ADRIFT: usize = 6;
/// The iterations end once none changes a speed by more than this, in cells a tick.
const TOLERANCE: f32 = 3e-4;
const PAIRS_A_JOB: usize = 16;
/// In cells a tick.
const SLOWEST_IMPACT: f32 = 0.15;
const FRICTION: f32 = 0.55;
/// Stepped outlines may overlap by this many cells before they are pushed apart.
const OVERLAP: f32 = 0.15;
/// The share of any further overlap that is undone in a tick.
const SEPARATION: f32 = 0.15;
/// The share of the way to the pointer that a held body goes in a tick.
const PULL: f32 = 0.35;
/// The most that a hand changes a body's speed in a tick.
const STRENGTH: f32 = 2.0;
// The shares of its spin that a body loses in a tick, in a hand and on a pin.
const GRIP_FRICTION: f32 = 0.15;
const PIN_FRICTION: f32 = 0.003;

/// A body with all that acts on it.
pub(super) struct Member<'a> {
    pub body: &'a mut Body,
    pub around: Surroundings,
    pub load: Load,
}

/// A body as the impulses see it. The default is the ground, which nothing moves.
#[derive(Clone, Copy, Default)]
struct Mover {
    motion: Motion,
    inverse_mass: f32,
    inverse_inertia: f32,
}

impl Mover {
    fn apply(&mut self, arm: Vec2, impulse: Vec2) {
        self.motion.velocity += impulse * self.inverse_mass;
        self.motion.spin += arm.perp_dot(impulse) * self.inverse_inertia;
    }

    /// The change in a point's velocity that an impulse on it makes.
    fn response(&self, arm: Vec2, impulse: Vec2) -> Vec2 {
        impulse * self.inverse_mass + arm.perp() * arm.perp_dot(impulse) * self.inverse_inertia
    }
}

pub(super) fn advance(Island { members, pairs }: &mut Island<Member>, workers: Workers) {
    let fastest = members.iter().map(Member::coming_speed).fold(0.0, f32::max);
    let steps = (fastest / LONGEST_STEP).ceil().max(1.0);
    for _ in 0..steps as usize {
        step(members, pairs, steps.recip(), workers);
    }
}

impl Member<'_> {
    fn motion_after(&self, time: f32) -> Motion {
        let Self { body, load, .. } = self;
        let friction =
            body.grip.map_or(0.0, |_| GRIP_FRICTION) + body.pin.map_or(0.0, |_| PIN_FRICTION);
        Motion {
            velocity: body.motion.velocity + load.force / load.mass * time,
            spin: body.motion.spin * (1.0 - friction * time) + load.torque / load.inertia * time,
        }
    }

    fn coming_speed(&self) -> f32 {
        let pull = self.body.grip.map_or(0.0, |_| STRENGTH);
        (self.motion_after(1.0).top_speed(self.body.radius()) + pull).min(MAX_SPEED)
    }
}

fn step(members: &mut [Member], pairs: &[[usize; 2]], time: f32, workers: Workers) {
    let mover = |member: &Member| Mover {
        motion: member.motion_after(time),
        inverse_mass: member.load.mass.recip(),
        inverse_inertia: member.load.inertia.recip(),
    };
    let mut movers: Vec<Mover> = members.iter().map(mover).chain([Mover::default()]).collect();
    let mut joints = joints_of(members, time);
    let mut contacts = contacts_of(members, pairs, &movers, time, workers);
    let is_held = !joints.is_empty()
        || contacts.iter().any(|contact| contact.point.1 && contact.normal.y > 0.5);
    let iterations = if is_held { MAX_ITERATIONS } else { ITERATIONS_ADRIFT };
    contacts.iter().for_each(|contact| contact.start(&mut movers));
    for _ in 0..iterations {
        let by_joints = joints.iter_mut().map(|it| it.solve(&mut movers)).fold(0.0, f32::max);
        let by_contacts = contacts.iter_mut().map(|it| it.solve(&mut movers)).fold(0.0, f32::max);
        if by_joints.max(by_contacts) < TOLERANCE {
            break;
        }
    }
    members.iter_mut().for_each(|member| member.body.bearings.clear());
    for contact in contacts.iter().filter(|contact| contact.impulse.x > 0.0 && !contact.is_impact) {
        let bearing = Bearing { point: contact.point, force: contact.impulse / time };
        members[contact.movers[0]].body.bearings.push(bearing);
    }
    for (Member { body, .. }, mover) in members.iter_mut().zip(movers) {
        body.motion = mover.motion.limited(MAX_SPEED.min(LONGEST_STEP / time), body.radius());
        body.pose.position += body.motion.velocity * time;
        body.pose.angle = wrapped(body.pose.angle + body.motion.spin * time);
    }
}

/// Keeps two points from closing in on each other, and from sliding while they press.
struct Contact {
    movers: [usize; 2],
    /// As in a [`Bearing`] of the first.
    point: (u32, bool),
    /// Whether they were moving, so that its impulse is no guide to the next.
    is_impact: bool,
    arms: [Vec2; 2],
    normal: Vec2,
    /// The least speed at which they must part. It is negative while there is a gap to close.
    least_speed: f32,
    /// These two have a value along the normal, as x, and one across it.
    response: Vec2,
    impulse: Vec2,
}

fn contacts_of(
    members: &[Member],
    pairs: &[[usize; 2]],
    movers: &[Mover],
    time: f32,
    workers: Workers,
) -> Vec<Contact> {
    let ground = members.len();
    let contact = |pair: [usize; 2], overlap: f32, Touch { nth, point, normal, gap }: Touch| {
        let arms =
            pair.map(|nth| members.get(nth).map_or(Vec2::ZERO, |it| point - it.body.pose.position));
        let response = |way: Vec2| {
            let of = |end: usize| movers[pair[end]].response(arms[end], way).dot(way);
            of(0) + of(1)
        };
        let velocity = |end: usize| {
            members.get(pair[end]).map_or(Vec2::ZERO, |it| it.body.motion.at(arms[end]))
        };
        let point = (nth, pair[1] == ground);
        let bearing = members[pair[0]].body.bearings.iter().find(|it| it.point == point);
        Contact {
            point,
            is_impact: (velocity(1) - velocity(0)).dot(normal) > SLOWEST_IMPACT,
            movers: pair,
            arms,
            normal,
            least_speed: SEPARATION * (-gap - overlap).max(0.0) - gap.max(0.0) / time,
            response: Vec2::new(response(normal), response(normal.perp())),
            impulse: bearing.map_or(Vec2::ZERO, |it| it.force * time),
        }
    };
    let near_ground = (0..ground).filter(|&nth| members[nth].around.has_ground);
    // The ground has the last word in each iteration.
    let all_pairs: Vec<_> =
        pairs.iter().copied().chain(near_ground.map(|nth| [nth, ground])).collect();
    let add_contacts = |mut pair: [usize; 2], found: &mut Vec<Contact>| {
        let Member { body, around, .. } = &members[pair[0]];
        let (touches, overlap) = if pair[1] == ground {
            // Powder fills every gap, and pushing off from it would work a body up out of its bed.
            (
                contacts::with_ground(body, around),
                if around.has_bed { f32::INFINITY } else { OVERLAP },
            )
        } else {
            // The smaller body has fewer points to test, and the larger one the smoother surface.
            pair.sort_by_key(|&nth| members[nth].body.shape.outline.len());
            (contacts::between(members[pair[0]].body, members[pair[1]].body), OVERLAP)
        };
        found.extend(touches.into_iter().map(|touch| contact(pair, overlap, touch)));
    };
    let found = workers.map(all_pairs.chunks(PAIRS_A_JOB).collect(), |pairs| {
        let mut found = Vec::new();
        pairs.iter().for_each(|&pair| add_contacts(pair, &mut found));
        found
    });
    found.into_iter().flatten().collect()
}

impl Contact {
    fn start(&self, movers: &mut [Mover]) {
        self.apply(self.normal.rotate(self.impulse), movers);
    }

    /// Returns by how much it has changed a speed.
    fn solve(&mut self, movers: &mut [Mover]) -> f32 {
        let before = self.impulse;
        let shortfall = self.least_speed - self.speed_along(self.normal, movers);
        self.impulse.x = (before.x + shortfall / self.response.x).max(0.0);
        if self.impulse.x == 0.0 && before == Vec2::ZERO {
            return 0.0;
        }
        self.apply(self.normal * (self.impulse.x - before.x), movers);

        let slip = self.speed_along(self.normal.perp(), movers);
        let grip = FRICTION * self.impulse.x;
        self.impulse.y = (before.y - slip / self.response.y).max(-grip).min(grip);
        self.apply(self.normal.perp() * (self.impulse.y - before.y), movers);
        ((self.impulse - before) * self.response).length()
    }

    fn speed_along(&self, way: Vec2, movers: &[Mover]) -> f32 {
        let velocity = |end: usize| movers[self.movers[end]].motion.at(self.arms[end]);
        (velocity(0) - velocity(1)).dot(way)
    }

    fn apply(&self, impulse: Vec2, movers: &mut [Mover]) {
        movers[self.movers[0]].apply(self.arms[0], impulse);
        movers[self.movers[1]].apply(self.arms[1], -impulse);
    }
}

/// Gives one point of a body a velocity, as far as its strength allows.
struct Joint {
    mover: usize,
    arm: Vec2,
    velocity: Vec2,
    strength: f32,
    impulse: Vec2,
}

fn joints_of(members: &[Member], time: f32) -> Vec<Joint> {
    let mut joints = Vec::new();
    for (mover, Member { body, load, .. }) in members.iter().enumerate() {
        let joint = |tie: Tie, pull: f32, strength: f32| {
            let arm = body.arm_to(tie.on_body);
            let velocity = ((tie.at - body.pose.position - arm) * pull).clamp_length_max(MAX_SPEED);
            Joint { mover, arm, velocity, strength, impulse: Vec2::ZERO }
        };
        joints.extend(body.grip.map(|grip| joint(grip, PULL, STRENGTH * load.mass * time)));
        joints.extend(body.pin.map(|pin| joint(pin, 0.8 / time, f32::INFINITY)));
    }
    joints
}

impl Joint {
    /// Returns by how much it has changed a speed.
    fn solve(&mut self, movers: &mut [Mover]) -> f32 {
        let mover = &mut movers[self.mover];
        let shortfall = self.velocity - mover.motion.at(self.arm);
        // A point gives along its arm by the mass alone, and across it by turning too.
        let along = self.arm.normalize_or(Vec2::X);
        let needed = |way: Vec2| way * shortfall.dot(way) / mover.response(self.arm, way).dot(way);
        let impulse =
            (self.impulse + needed(along) + needed(along.perp())).clamp_length_max(self.strength);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        mover.apply(self.arm, change);
        mover.response(self.arm, change).length()
    }
}
