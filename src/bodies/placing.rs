//! Chooses the places for a body's cells: as near to its pose as there is room.

use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;

use super::body::Body;
use super::displacement::{self, Site};
use super::footprint::Footprint;
use super::hysteresis::{HYSTERESIS, whole_steps};
use super::pieces::centroid_of;
use super::pose::wrapped;
use super::shears::turned;
use super::surroundings::Surroundings;

/// In one step of its angle, a body's furthest cell moves about this far.
const TURN_STEP: f32 = 0.8;
/// Where cells cannot follow, the pose is held to within this many cells of them.
const TETHER: f32 = 2.0;
/// Whole cells differ from the pose by up to one, so a turned body may need a nudge to fit.
const NUDGES: [[i32; 2]; 9] =
    [[0, 0], [0, 1], [-1, 0], [1, 0], [0, -1], [-1, 1], [1, 1], [-1, -1], [1, -1]];

pub(super) fn follow_poses(bodies: &mut [&mut Body], site: &mut Site) {
    let mut behind: Vec<&mut Body> =
        bodies.iter_mut().map(|body| &mut **body).filter(|body| is_behind(body)).collect();
    // Of bodies that move together, the one in front must make room first.
    let ahead = |body: &Body| body.pose.position.dot(body.motion.velocity.normalize_or_zero());
    behind.sort_by(|a, b| ahead(b).total_cmp(&ahead(a)));
    for body in behind {
        follow_pose(body, site);
        tether(body);
    }
}

fn is_behind(body: &Body) -> bool {
    next_angle(body).is_some() || next_shift(body) != IVec2::ZERO
}

fn next_angle(body: &Body) -> Option<f32> {
    // Whole steps make a right angle, so that a body lies flat on any of its sides.
    let step = FRAC_PI_2 / (FRAC_PI_2 * body.shape.radius / TURN_STEP).ceil();
    let lead = wrapped(body.pose.angle - body.laid_angle) / step;
    let steps = (body.laid_angle / step).round() + whole_steps(lead);
    body.roll.is_due(lead).then(|| wrapped(steps * step))
}

fn next_shift(body: &Body) -> IVec2 {
    let lead = body.lead();
    let is_due = BVec2::new(lead.x.abs() > HYSTERESIS, body.heave.is_due(lead.y));
    Vec2::select(is_due, lead.map(whole_steps), Vec2::ZERO).as_ivec2()
}

fn follow_pose(body: &mut Body, site: &mut Site) {
    let mut around = Surroundings::read(body, site.grid, site.ground, site.owned);
    let room = &(&around.yielding() | &around.own) | &around.plants;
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
        Some((body.laid_angle, places))
    };
    let Some((angle, places)) = turn.or_else(slide) else { return };
    let footprint = Footprint::new(places);
    if displacement::move_cells(body, &footprint, &mut around, site) {
        body.footprint.places.iter().for_each(|&at| site.owned.set(at, false));
        footprint.places.iter().for_each(|&at| site.owned.set(at, true));
        body.heave.note((footprint.centroid.y - body.footprint.centroid.y).round());
        body.roll.note(wrapped(angle - body.laid_angle));
        body.footprint = footprint;
        body.laid_angle = angle;
    }
}

/// A shift, and then what is left of it where it does not fit: each axis alone, and less of it.
fn shorter_shifts(shift: IVec2) -> impl Iterator<Item = IVec2> {
    let shortened = std::iter::successors(Some(shift), |&shift| Some(shift - shift.signum()));
    let ways = shortened.take_while(|&shift| shift != IVec2::ZERO).flat_map(|shift| {
        let off_surface =
            [shift + IVec2::Y].into_iter().filter(move |_| shift.x != 0 && shift.y >= 0);
        [shift, shift.with_x(0), shift.with_y(0)].into_iter().chain(off_surface)
    });
    ways.filter(|&shift| shift != IVec2::ZERO)
}

/// Stops a pose that has gone where its cells cannot.
fn tether(body: &mut Body) {
    let twist = wrapped(body.pose.angle - body.laid_angle);
    let most = (TETHER / body.shape.radius).min(FRAC_PI_2);
    if twist.abs() > most {
        body.pose.angle = wrapped(body.laid_angle + most.copysign(twist));
        body.motion.spin = 0.0;
    }
    let lead = body.lead();
    if lead.length() > TETHER {
        let way = lead.normalize();
        body.pose.position -= lead - way * TETHER;
        body.motion.velocity -= way * body.motion.velocity.dot(way).max(0.0);
    }
}
