//! Gives an impulse to each body near a blast, on the faces that are turned towards it.

use bevy::prelude::*;

use crate::bodies::BodyRules;
use crate::bodies::body::SleepState;
use crate::bodies::collection::Bodies;
use crate::bodies::pose::MAX_SPEED;
use crate::fluid::gravity_of;
use crate::sand::{Disturbances, SandRules};

/// A blast reaches bodies within this many times its radius.
const REACH: f32 = 2.0;
/// The impulse on one cell of a face at the centre of a blast, for each cell of the blast's radius,
/// at a gravity of 1.
const IMPULSE: f32 = 1500.0;

/// Changes the velocity and the spin of each body that one of this tick's blasts reaches, and wakes
/// it.
pub(in crate::bodies) fn apply_blasts(
    mut bodies: ResMut<Bodies>,
    rules: Res<BodyRules>,
    disturbances: Res<Disturbances>,
    sand: Res<SandRules>,
) {
    if !rules.enabled {
        return;
    }
    for (centre, radius) in disturbances.blasts() {
        let reach = REACH * f32::from(radius);
        let strength = IMPULSE * f32::from(radius) * gravity_of(*sand).sqrt();
        for body in &mut bodies.list {
            let to_blast = IVec2::from(centre).as_vec2() - body.pose.position;
            if to_blast.length() > reach + body.radius() {
                continue;
            }
            let rotation = body.pose.rotation();
            for face in &body.shape.faces {
                let arm = rotation.rotate(face.point - body.mass.centre);
                let away = (arm - to_blast).normalize_or_zero();
                let facing = -away.dot(rotation.rotate(face.outwards));
                let nearness = 1.0 - arm.distance(to_blast) / reach;
                if facing > 0.0 && nearness > 0.0 {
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
