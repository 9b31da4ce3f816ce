//! Chooses the places for a body's cells: as near to its pose as there is room.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::body::Body;
use super::displacement::{self, MoveContext};
use super::footprint::Footprint;
use super::hysteresis::{HYSTERESIS, whole_steps};
use super::pieces::{centroid_of, side_towards};
use super::pose::wrapped;
use super::shears::turned;
use super::surroundings::Surroundings;

/// One step of a body's angle is so small that its furthest cell moves about this many cells.
const TURN_STEP: f32 = 0.8;
/// If the cells are blocked and cannot follow the pose, the pose is held within this many cells of
/// them.
const MAX_POSE_LEAD: f32 = 2.0;
/// The offsets that are tried, in order, when a turned body does not fit. Its cells are rounded,
/// and so may overlap an obstacle by a cell although its pose does not.
const NUDGES: [[i32; 2]; 9] =
    [[0, 0], [0, 1], [-1, 0], [1, 0], [0, -1], [-1, 1], [1, 1], [-1, -1], [1, -1]];

/// Moves the cells of each body whose pose has got a step ahead of them.
pub(super) fn follow_poses(bodies: &mut [&mut Body], context: &mut MoveContext) {
    let mut behind: Vec<&mut Body> =
        bodies.iter_mut().map(|body| &mut **body).filter(|body| is_behind(body)).collect();
    // Bodies are moved front first, so that of two that travel together the leader makes room for
    // the other.
    let ahead = |body: &Body| body.pose.position.dot(body.motion.velocity.normalize_or_zero());
    behind.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
    for body in behind {
        let before = body.footprint.centroid;
        follow_pose(body, context);
        limit_pose_lead(body, body.footprint.centroid - before);
    }
}

fn is_behind(body: &Body) -> bool {
    next_angle(body).is_some() || next_shift(body) != IVec2::ZERO
}

/// The angle that the cells should turn to, or `None` if the pose has not yet turned far enough.
fn next_angle(body: &Body) -> Option<f32> {
    // A right angle is a whole number of steps, so that a body can lie flat on any of its sides.
    let step = FRAC_PI_2 / (FRAC_PI_2 * body.shape.radius / TURN_STEP).ceil();
    let lead = wrapped(body.pose.angle - body.footprint_angle) / step;
    let steps = (body.footprint_angle / step).round() + whole_steps(lead);
    body.roll.is_due(lead).then(|| wrapped(steps * step))
}

/// By how many cells the footprint should move along each axis to catch up with the pose.
fn next_shift(body: &Body) -> IVec2 {
    let lead = body.lead();
    let is_due = BVec2::new(lead.x.abs() > HYSTERESIS, body.heave.is_due(lead.y));
    Vec2::select(is_due, lead.map(whole_steps), Vec2::ZERO).as_ivec2()
}

/// Turns a body's cells if that is due and they fit, and otherwise slides them as far as they fit.
fn follow_pose(body: &mut Body, context: &mut MoveContext) {
    let mut around = Surroundings::read(body, context.grid, context.ground, context.owned);
    let room = around.yielding() | &around.own | &around.plants;
    let origin = around.origin;
    let fitted = |places: &[IVec2], shift: IVec2| {
        let is_free = |place: &IVec2| room.contains(place + shift - origin);
        places
            .iter()
            .all(is_free)
            .then(|| places.iter().map(|place| place + shift).collect::<Vec<_>>())
    };

    let turn = next_angle(body).and_then(|angle| {
        let offsets = turned(&body.shape.cells, angle);
        let shift =
            (body.footprint.centroid + body.lead() - centroid_of(&offsets)).round().as_ivec2();
        let places =
            NUDGES.into_iter().find_map(|nudge| fitted(&offsets, shift + IVec2::from(nudge)))?;
        Some((angle, places))
    });
    let slide = || {
        let mut shifts = shorter_shifts(next_shift(body));
        let places = shifts.find_map(|shift| fitted(&body.footprint.places, shift))?;
        Some((body.footprint_angle, places))
    };
    let moved = turn.into_iter().chain(std::iter::once_with(slide).flatten()).find_map(
        |(angle, places)| {
            let footprint = Footprint::new(places);
            displacement::move_cells(body, &footprint, angle, &mut around, context)
                .then_some((angle, footprint))
        },
    );
    let Some((angle, footprint)) = moved else { return };
    body.footprint.places.iter().for_each(|&at| context.owned.set(at, false));
    footprint.places.iter().for_each(|&at| context.owned.set(at, true));
    body.heave.note((footprint.centroid.y - body.footprint.centroid.y).round());
    body.roll.note(wrapped(angle - body.footprint_angle));
    body.footprint = footprint;
    body.footprint_angle = angle;
}

/// The shifts to try, best first: the whole shift, that shift a cell to either side of its course,
/// each axis alone, and then the same for ever shorter shifts.
fn shorter_shifts(shift: IVec2) -> impl Iterator<Item = IVec2> {
    let shortened = std::iter::successors(Some(shift), |&shift| Some(shift - shift.signum()));
    let ways = shortened.take_while(|&shift| shift != IVec2::ZERO).flat_map(|shift| {
        let aside = side_towards(shift.as_vec2()).perp().abs();
        let swerves = [shift + aside, shift - aside].into_iter();
        let swerves = swerves.filter(move |_| shift.abs().max_element() > 1);
        let off_surface =
            [shift + IVec2::Y].into_iter().filter(move |_| shift.x != 0 && shift.y >= 0);
        [shift]
            .into_iter()
            .chain(swerves)
            .chain([shift.with_x(0), shift.with_y(0)])
            .chain(off_surface)
    });
    ways.filter(|&shift| shift != IVec2::ZERO)
}

/// Pulls a pose back if it has moved too far from its cells, which have just moved by `progress`. It
/// is stopped only if they are blocked, and not if a tight place has merely held them up.
fn limit_pose_lead(body: &mut Body, progress: Vec2) {
    let twist = wrapped(body.pose.angle - body.footprint_angle);
    let most = (MAX_POSE_LEAD / body.shape.radius).min(FRAC_PI_2);
    if twist.abs() > most {
        body.pose.angle = wrapped(body.footprint_angle + most.copysign(twist));
        body.motion.spin = 0.0;
        if let Some(pin) = body.pin {
            body.pose.position = pin.at - body.arm_to(pin.on_body);
            body.motion.velocity = Vec2::ZERO;
        }
    }
    let lead = body.lead();
    if lead.length() > MAX_POSE_LEAD && body.pin.is_none() {
        let way = lead.normalize();
        body.pose.position -= lead - way * MAX_POSE_LEAD;
        if progress.dot(way) < 0.5 {
            body.motion.velocity -= way * body.motion.velocity.dot(way).max(0.0);
        }
    }
}
