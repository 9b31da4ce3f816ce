//! Moves the poses of an island of bodies through one tick, by sequential impulses.
//!
//! Each contact and each joint in turn gets the impulse that corrects its own relative velocity,
//! and that is repeated until the corrections are small. The poses then move by the resulting
//! velocities.

use bevy::prelude::*;

use super::body::{Attachment, Body, ContactForce};
use super::contacts::{self, ContactPoint};
use super::forces::Load;
use super::islands::Island;
use super::pose::{MAX_SPEED, Motion, wrapped};
use super::surroundings::Surroundings;
use crate::algorithms::Workers;

/// The furthest that a point moves between two searches for contacts, in cells. It is under one, so
/// that nothing can cross a thin wall.
const LONGEST_STEP: f32 = 0.9;
const MAX_ITERATIONS: usize = 60;
/// The most iterations for an island that neither stands on the ground nor is held. Its contacts
/// bear no great weight, so a few are enough.
const ITERATIONS_ADRIFT: usize = 6;
/// The iterations end once none changes a speed by more than this, in cells a tick.
const TOLERANCE: f32 = 3e-4;
const PAIRS_A_JOB: usize = 16;
/// A contact that closes faster than this, in cells a tick, is an impact and not a resting contact.
const SLOWEST_IMPACT: f32 = 0.15;
/// The coefficient of friction between any two surfaces.
const FRICTION: f32 = 0.55;
/// Outlines are stepped, so they may overlap by this many cells before they are pushed apart.
const SLOP: f32 = 0.15;
/// The share of any overlap beyond [`SLOP`] that is undone in a tick (Baumgarte stabilisation).
const BAUMGARTE: f32 = 0.15;
/// The share of the way to the pointer that a held body goes in a tick.
const PULL: f32 = 0.35;
/// The most that the player's hand can change a body's speed in a tick, in cells a tick.
const STRENGTH: f32 = 2.0;
// These are the shares of its spin that a body loses in a tick, when it is in a hand and when it is
// on a pin.
const GRIP_FRICTION: f32 = 0.15;
const PIN_FRICTION: f32 = 0.003;

/// A body in an island, with the cells round it and the forces on it in this tick.
pub(super) struct Member<'a> {
    pub body: &'a mut Body,
    pub around: Surroundings,
    pub load: Load,
}

/// The velocity and the inverse mass of a body, which are all that an impulse needs. The default
/// has infinite mass, and stands for the ground.
#[derive(Clone, Copy, Default)]
struct SolverBody {
    motion: Motion,
    inverse_mass: f32,
    inverse_inertia: f32,
}

impl SolverBody {
    fn apply(&mut self, arm: Vec2, impulse: Vec2) {
        self.motion.velocity += impulse * self.inverse_mass;
        self.motion.spin += arm.perp_dot(impulse) * self.inverse_inertia;
    }

    /// How much an impulse at the point `arm` changes the velocity of that same point.
    fn response(&self, arm: Vec2, impulse: Vec2) -> Vec2 {
        impulse * self.inverse_mass + arm.perp() * arm.perp_dot(impulse) * self.inverse_inertia
    }
}

/// Moves an island through one tick, in as many steps as its fastest point needs.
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

/// Moves an island through one step, which lasts `time` ticks.
fn step(members: &mut [Member], pairs: &[[usize; 2]], time: f32, workers: Workers) {
    let mover = |member: &Member| SolverBody {
        motion: member.motion_after(time),
        inverse_mass: member.load.mass.recip(),
        inverse_inertia: member.load.inertia.recip(),
    };
    let mut movers: Vec<SolverBody> =
        members.iter().map(mover).chain([SolverBody::default()]).collect();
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
    members.iter_mut().for_each(|member| member.body.contact_forces.clear());
    for contact in contacts.iter().filter(|contact| contact.impulse.x > 0.0 && !contact.is_impact) {
        let contact_force = ContactForce { point: contact.point, force: contact.impulse / time };
        members[contact.movers[0]].body.contact_forces.push(contact_force);
    }
    for (Member { body, .. }, mover) in members.iter_mut().zip(movers) {
        body.motion = mover.motion.limited(MAX_SPEED.min(LONGEST_STEP / time), body.radius());
        body.pose.position += body.motion.velocity * time;
        body.pose.angle = wrapped(body.pose.angle + body.motion.spin * time);
    }
}

/// A constraint that keeps two touching points from closing in on each other, and by Coulomb
/// friction from sliding while they press together.
struct Contact {
    movers: [usize; 2],
    /// Names the point of the first body, as in [`ContactForce`].
    point: (u32, bool),
    /// Whether the two are colliding. The impulse of a collision is no good guess for the next
    /// step, so it is not kept.
    is_impact: bool,
    arms: [Vec2; 2],
    normal: Vec2,
    /// The least speed at which the two must part, in cells a tick. It is negative while there is
    /// still a gap to close.
    least_speed: f32,
    /// The change in relative speed for a unit of impulse. Like `impulse`, it has the value along
    /// the normal as x, and that across it as y.
    response: Vec2,
    impulse: Vec2,
}

/// Finds the contacts of an island, each starting from the force that it bore in the last step.
fn contacts_of(
    members: &[Member],
    pairs: &[[usize; 2]],
    movers: &[SolverBody],
    time: f32,
    workers: Workers,
) -> Vec<Contact> {
    let ground = members.len();
    let contact =
        |pair: [usize; 2], overlap: f32, ContactPoint { nth, point, normal, gap }: ContactPoint| {
            let arms = pair
                .map(|nth| members.get(nth).map_or(Vec2::ZERO, |it| point - it.body.pose.position));
            let response = |way: Vec2| {
                let of = |end: usize| movers[pair[end]].response(arms[end], way).dot(way);
                of(0) + of(1)
            };
            let velocity = |end: usize| {
                members.get(pair[end]).map_or(Vec2::ZERO, |it| it.body.motion.at(arms[end]))
            };
            let point = (nth, pair[1] == ground);
            let contact_force =
                members[pair[0]].body.contact_forces.iter().find(|it| it.point == point);
            Contact {
                point,
                is_impact: (velocity(1) - velocity(0)).dot(normal) > SLOWEST_IMPACT,
                movers: pair,
                arms,
                normal,
                least_speed: BAUMGARTE * (-gap - overlap).max(0.0) - gap.max(0.0) / time,
                response: Vec2::new(response(normal), response(normal.perp())),
                impulse: contact_force.map_or(Vec2::ZERO, |it| it.force * time),
            }
        };
    let near_ground = (0..ground).filter(|&nth| members[nth].around.has_ground);
    // Contacts with the ground come last, so that each iteration ends with nothing sinking into it.
    let all_pairs: Vec<_> =
        pairs.iter().copied().chain(near_ground.map(|nth| [nth, ground])).collect();
    let add_contacts = |mut pair: [usize; 2], found: &mut Vec<Contact>| {
        let Member { body, around, .. } = &members[pair[0]];
        let (touches, overlap) = if pair[1] == ground {
            // A bed of powder fills every gap round a body, so pushing the body out of overlaps
            // would work it up out of the bed.
            (contacts::with_ground(body, around), if around.has_bed { f32::INFINITY } else { SLOP })
        } else {
            // The smaller body has fewer points to test, and the larger one the smoother surface.
            pair.sort_by_key(|&nth| members[nth].body.shape.outline.len());
            (contacts::between(members[pair[0]].body, members[pair[1]].body), SLOP)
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
    fn start(&self, movers: &mut [SolverBody]) {
        self.apply(self.normal.rotate(self.impulse), movers);
    }

    /// Corrects this contact's impulse once. Returns by how much that has changed the relative
    /// speed.
    fn solve(&mut self, movers: &mut [SolverBody]) -> f32 {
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

    fn speed_along(&self, way: Vec2, movers: &[SolverBody]) -> f32 {
        let velocity = |end: usize| movers[self.movers[end]].motion.at(self.arms[end]);
        (velocity(0) - velocity(1)).dot(way)
    }

    fn apply(&self, impulse: Vec2, movers: &mut [SolverBody]) {
        movers[self.movers[0]].apply(self.arms[0], impulse);
        movers[self.movers[1]].apply(self.arms[1], -impulse);
    }
}

/// A constraint of a pin or a hand, which gives one point of a body a velocity. Its impulse is
/// limited to `strength`.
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
        let joint = |attachment: Attachment, pull: f32, strength: f32| {
            let arm = body.arm_to(attachment.on_body);
            let velocity =
                ((attachment.at - body.pose.position - arm) * pull).clamp_length_max(MAX_SPEED);
            Joint { mover, arm, velocity, strength, impulse: Vec2::ZERO }
        };
        joints.extend(body.grip.map(|grip| joint(grip, PULL, STRENGTH * load.mass * time)));
        joints.extend(body.pin.map(|pin| joint(pin, 0.8 / time, f32::INFINITY)));
    }
    joints
}

impl Joint {
    /// Corrects this joint's impulse once. Returns by how much that has changed the point's speed.
    fn solve(&mut self, movers: &mut [SolverBody]) -> f32 {
        let mover = &mut movers[self.mover];
        let shortfall = self.velocity - mover.motion.at(self.arm);
        // A push along the arm only moves the body, but one across it also turns it. The two
        // directions therefore need different impulses, and are solved apart.
        let along = self.arm.normalize_or(Vec2::X);
        let needed = |way: Vec2| way * shortfall.dot(way) / mover.response(self.arm, way).dot(way);
        let impulse =
            (self.impulse + needed(along) + needed(along.perp())).clamp_length_max(self.strength);
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        mover.apply(self.arm, change);
        mover.response(self.arm, change).length()
    }
}
