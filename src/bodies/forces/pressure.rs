//! The push of closed pockets of air on the faces that border them.
//!
//! Only differences between bodies of air count. The one that a body borders most is taken to press
//! on its wet and covered faces too, so a box in a tank of compressed air is not pressed to the floor.

use bevy::prelude::*;

use super::load::{Conditions, Load};
use crate::algorithms::{Bitmap, rotation};
use crate::bodies::body::Body;
use crate::bodies::depth::pressure_in_liquid;
use crate::bodies::pieces::{SIDES, side_towards};
use crate::bodies::pose::wrapped;
use crate::bodies::surroundings::Surroundings;
use crate::sand::{Air, Pocket};

/// Within a tick, a piston is taken to squeeze a pocket to no less than this share of its volume.
const TIGHTEST_SQUEEZE: f32 = 0.25;
/// A pocket's pressure is uncertain by what this many cells of its volume make.
const ROUNDING: f32 = 5.0;

/// The edges of a body's cells that border one body of air.
struct Border {
    air: Air,
    edges: u32,
    /// The sum of their outward normals, and of those normals' torques about the centre of mass.
    area: Vec2,
    torque: f32,
    /// Whether the air beside every one of them lies between two of the body's cells in its row.
    is_cupped: bool,
}

/// Adds the force of the air round a body to its load, which must already have its buoyancy.
pub(super) fn add(load: &mut Load, body: &Body, around: &Surroundings, conditions: &Conditions) {
    let mut borders = borders_of(body, around, conditions);
    // The air in an upturned cup lifts it by the liquid that it displaces, which buoyancy has counted.
    let displaces_liquid = load.displaces_liquid;
    for cupped in
        borders.extract_if(.., |it| it.is_cupped && displaces_liquid && it.air != Air::Open)
    {
        if around.has_ground {
            break_seal(load, body, &cupped, conditions);
        }
    }
    let Some(widest) = borders.iter().max_by_key(|border| border.edges) else { return };
    load.ambient_pressure = conditions.pockets.get(widest.air).map_or(0.0, |it| it.pressure);
    for border in borders.iter().filter(|border| border.air != widest.air) {
        // What the one side of the body takes from this air, its other side gives to the widest.
        let sides = [(border.air, 1.0), (widest.air, -1.0)];
        let pockets =
            sides.into_iter().filter_map(|(air, sign)| Some((conditions.pockets.get(air)?, sign)));
        let mut pressure: f32 = pockets.clone().map(|(pocket, sign)| sign * pocket.pressure).sum();
        let stiffness: f32 = pockets.clone().map(|(pocket, _)| pocket.stiffness).sum();
        if is_piston(around, border.area) {
            // The pocket is a spring. It is squeezed by the pose as that will be after this tick, and
            // not only by whole cells, so that the piston can come to rest between two rows.
            let squeezed = border.area.dot(body.lead() + body.motion.velocity);
            pressure +=
                pockets.map(|(pocket, sign)| sign * rise_in(pocket, sign * squeezed)).sum::<f32>();
            load.mass += conditions.force_of(stiffness) * border.area.length_squared();
        } else {
            // Bodies that lie against each other shut in air by chance, and rounding them to cells
            // squeezes it by up to a cell along their border. That must not throw them about.
            let rounding = stiffness * border.edges as f32;
            pressure -= pressure.clamp(-rounding, rounding);
        }
        load.force -= border.area * conditions.force_of(pressure);
        load.torque -= border.torque * conditions.force_of(pressure);
        load.is_pressed |= pressure != 0.0;
    }
}

/// A cup that stands on a floor shuts its air in. If that presses harder than the liquid outside, it
/// lifts the cup far enough to let some liquid out.
fn break_seal(load: &mut Load, body: &Body, border: &Border, conditions: &Conditions) {
    let Conditions { grid, materials, pockets, .. } = *conditions;
    let Some(pocket) = pockets.get(border.air).filter(|_| border.area.y < 0.0) else { return };
    let bounds = body.footprint.bounds;
    let beside = [bounds.min.x - 1, bounds.max.x].map(|x| IVec2::new(x, bounds.min.y));
    let outside = beside.map(|at| pressure_in_liquid(at, grid, materials, pockets));
    let excess = pocket.pressure - outside[0].max(outside[1]) - ROUNDING * pocket.stiffness;
    let lift = conditions.force_of(excess) * -border.area.y;
    load.force.y += lift.clamp(0.0, 2.0 * body.mass.total * conditions.gravity);
}

/// How much a pocket's pressure rises if it loses some cells of volume (Boyle's law).
fn rise_in(pocket: &Pocket, lost: f32) -> f32 {
    let volume = pocket.volume as f32;
    pocket.stiffness * volume * (volume / (volume - lost).max(TIGHTEST_SQUEEZE * volume) - 1.0)
}

/// Whether a body slides between two walls when it moves along a direction, and so keeps its seal.
fn is_piston(around: &Surroundings, way: Vec2) -> bool {
    let firm = &around.ground | &around.others;
    let across = side_towards(way).perp();
    [across, -across].into_iter().all(|side| !beside(&around.own, side, &firm).is_empty())
}

/// The cells of `among` that lie on one side of a cell of `own`.
fn beside(own: &Bitmap, side: IVec2, among: &Bitmap) -> Bitmap {
    own.select(among, |it| match side {
        IVec2::X => it.left,
        IVec2::NEG_X => it.right,
        IVec2::Y => it.below,
        _ => it.above,
    })
}

/// The borders of a body with the air outside it.
fn borders_of(body: &Body, around: &Surroundings, conditions: &Conditions) -> Vec<Border> {
    let airy = (&around.empty | &around.gas) - &around.sealed();
    let twist = rotation(wrapped(body.pose.angle - body.footprint_angle).to_degrees());
    let to_centre = twist.with_y(-twist.y).rotate(body.arm_to(body.shape.centroid));
    let mut borders: Vec<Border> = Vec::new();
    for side in SIDES {
        for at in beside(&around.own, side, &airy).cells() {
            let place = around.origin + at;
            let Some(air) = conditions.pockets.air_at(place).filter(|&air| air != Air::Gap) else {
                continue;
            };
            let index =
                borders.iter().position(|border| border.air == air).unwrap_or(borders.len());
            if index == borders.len() {
                borders.push(Border {
                    air,
                    edges: 0,
                    area: Vec2::ZERO,
                    torque: 0.0,
                    is_cupped: true,
                });
            }
            let border = &mut borders[index];
            let arm = to_centre + place.as_vec2() - body.footprint.centroid;
            border.edges += 1;
            border.area += side.as_vec2();
            border.torque += arm.perp_dot(side.as_vec2());
            border.is_cupped =
                border.is_cupped && around.span(at.y).is_some_and(|span| span.contains(&at.x));
        }
    }
    borders
}
