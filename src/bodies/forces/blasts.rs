//! Gives an impulse to each body near a blast, on the faces that are turned towards it. Fixed
//! walls shield a body, and those round the blast drive it through the openings that they leave.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::algorithms::{CellMask, cells_along, rotation};
use crate::bodies::BodyRules;
use crate::bodies::body::{Body, SleepState};
use crate::bodies::collection::Bodies;
use crate::bodies::ground::Ground;
use crate::bodies::pose::MAX_SPEED;
use crate::fluid::{Currents, GUST_TICKS, gravity_of};
use crate::sand::{Disturbances, SandRules};

/// A blast reaches bodies within this many times its radius.
const REACH: f32 = 2.0;
/// The impulse on one cell of a face at the centre of a blast, for each cell of the blast's radius,
/// at a gravity of 1.
const IMPULSE: f32 = 750.0;
/// Walls are looked for in this many directions, and up to this many times a blast's radius away.
const RAYS: usize = 16;
const CONFINING_REACH: f32 = 8.0;
/// The most times that walls can make a blast reach further. Its strength grows by the square of that.
const MAX_CONFINEMENT: f32 = 4.0;
/// Blasts within one square of this side, in cells, count as confined alike.
const SHARED_SQUARE: i32 = 4;

/// Changes the velocity and the spin of each body that one of this tick's blasts reaches, and wakes
/// it.
pub(in crate::bodies) fn apply_blasts(
    mut bodies: ResMut<Bodies>,
    rules: Res<BodyRules>,
    disturbances: Res<Disturbances>,
    currents: Res<Currents>,
    ground: Res<Ground>,
    sand: Res<SandRules>,
) {
    if !rules.enabled || bodies.list.is_empty() {
        return;
    }
    // The blasts of one heap share their confinement, which is slow to work out.
    let mut confinements = BTreeMap::new();
    let mut push = |bodies: &mut Bodies, centre: [i32; 2], radius: u8, share_of: fn(f32) -> f32| {
        let centre = IVec2::from(centre);
        let furthest = REACH * MAX_CONFINEMENT * f32::from(radius);
        if bodies.list.iter().any(|body| is_within(furthest, centre, body)) {
            let confinement = *confinements
                .entry(((centre / SHARED_SQUARE).to_array(), radius))
                .or_insert_with(|| confinement(&ground.fixed, centre, radius));
            let radius = f32::from(radius) * confinement;
            let strength =
                share_of(confinement) * confinement * IMPULSE * radius * gravity_of(*sand).sqrt();
            Blast { centre, reach: REACH * radius, strength }.push(&mut bodies.list, &ground.fixed);
        }
    };
    for (centre, radius) in disturbances.blasts() {
        push(&mut bodies, centre, radius, |_| 1.0);
    }
    // Gas that walls hold in goes on pushing as it expands, which carries a ball over the steps of
    // a slanted barrel.
    for gust in &currents.gusts {
        push(&mut bodies, gust.at, gust.radius, |confinement| {
            (confinement - 1.0) / f32::from(GUST_TICKS)
        });
    }
}

fn is_within(reach: f32, centre: IVec2, body: &Body) -> bool {
    centre.as_vec2().distance(body.pose.position) <= reach + body.radius()
}

struct Blast {
    centre: IVec2,
    reach: f32,
    /// The impulse on one cell of a face at its centre.
    strength: f32,
}

impl Blast {
    fn push(&self, bodies: &mut [Body], fixed: &CellMask) {
        let Self { centre, reach, strength } = *self;
        for body in bodies.iter_mut().filter(|it| strength > 0.0 && is_within(reach, centre, it)) {
            let to_blast = centre.as_vec2() - body.pose.position;
            let turn = body.pose.rotation();
            for face in &body.shape.faces {
                let arm = turn.rotate(face.point - body.mass.centre);
                let away = (arm - to_blast).normalize_or_zero();
                let facing = -away.dot(turn.rotate(face.outwards));
                let nearness = 1.0 - arm.distance(to_blast) / reach;
                let place = (body.pose.position + arm).round().as_ivec2();
                if facing > 0.0 && nearness > 0.0 && is_clear(fixed, centre, place) {
                    let impulse = away * strength * facing * nearness * face.length;
                    body.motion.velocity += impulse / body.mass.total;
                    body.motion.spin += arm.perp_dot(impulse) / body.mass.inertia;
                    body.sleep = SleepState::default();
                }
            }
            body.motion = body.motion.limited(MAX_SPEED, body.radius());
        }
    }
}

/// How many times further a blast reaches than one that can spread through a quarter turn or more.
fn confinement(fixed: &CellMask, centre: IVec2, radius: u8) -> f32 {
    let is_open = |&ray: &usize| {
        let way = rotation((ray as f32 + 0.5) * 360.0 / RAYS as f32 - 180.0);
        is_clear(fixed, centre, centre + (way * CONFINING_REACH * f32::from(radius)).as_ivec2())
    };
    let open = (0..RAYS).filter(is_open).count();
    (RAYS as f32 / 4.0 / open as f32).clamp(1.0, MAX_CONFINEMENT)
}

/// Whether no fixed cell lies on the line between two places, apart from its ends.
fn is_clear(fixed: &CellMask, from: IVec2, to: IVec2) -> bool {
    cells_along(from, to).skip(1).all(|at| at == to || !fixed.contains(at))
}
