//! Finds where a body's pose touches the ground or another body, or is about to.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::body::Body;
use super::surroundings::Surroundings;
use crate::algorithms::{Bitmap, ones};

/// Cells within this distance of a point decide the slope of a surface, which smooths its steps.
const SMOOTHING: f32 = 2.5;
/// Wider gaps cannot close in one step.
const WIDEST_GAP: f32 = 1.0;
/// A contact that lies within this of the line through its neighbours adds nothing to them.
const FLATNESS: f32 = 0.04;

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    /// Which point of the outline it is.
    pub nth: u32,
    /// In the world.
    pub point: Vec2,
    /// Away from what is touched.
    pub normal: Vec2,
    /// Negative where they overlap.
    pub gap: f32,
}

pub(super) fn with_ground(body: &Body, around: &Surroundings) -> Vec<Touch> {
    let size = IVec2::new(around.ground.columns() as i32 * 64, around.ground.height() as i32);
    touches(body, &around.ground, size, around.origin.as_vec2(), Vec2::X)
}

pub(super) fn between(body: &Body, other: &Body) -> Vec<Touch> {
    let corner = other.pose.position + other.arm_to(other.shape.corner.as_vec2());
    touches(body, &other.shape.mask, other.shape.size, corner, other.pose.rotation())
}

/// Tests a body's outline against a mask of some size, whose first cell is at `corner`, and that is turned.
fn touches(
    body: &Body,
    mask: &Bitmap,
    size: IVec2,
    corner: Vec2,
    mask_rotation: Vec2,
) -> Vec<Touch> {
    let undo = mask_rotation * Vec2::new(1.0, -1.0);
    let rotation = undo.rotate(body.pose.rotation());
    let origin = undo.rotate(body.pose.position - corner) - rotation.rotate(body.mass.centre);
    let in_range = Rect::from_corners(Vec2::ZERO, size.as_vec2() - 1.0).inflate(1.0 + WIDEST_GAP);
    let touch = |(nth, &on_body): (u32, &Vec2)| {
        let point = origin + rotation.rotate(on_body);
        let (normal, gap) = probe(mask, Some(point).filter(|&point| in_range.contains(point))?)?;
        let point = corner + mask_rotation.rotate(point - normal / 2.0);
        Some(Touch { nth, point, normal: mask_rotation.rotate(normal), gap })
    };
    essential((0..).zip(&body.shape.outline).filter_map(touch).collect())
}

/// The way out from the cells of a mask near a cell's centre, and the gap between them.
#[inline]
fn probe(mask: &Bitmap, point: Vec2) -> Option<(Vec2, f32)> {
    // Moved far to the positive side, where a cast rounds down.
    let corner = (point + 1024.5).as_ivec2() - 1026;
    let rows: [u64; 5] = mask.rows_from(corner).map(|row| row & 0b11111);
    if rows == [0; 5] {
        return None;
    }
    let from_corner = point - corner.as_vec2();
    let mut outwards = Vec2::ZERO;
    let mut least_squared = f32::INFINITY;
    for (y, row) in (0..).zip(rows) {
        for x in ones(row) {
            let away = from_corner - IVec2::new(x, y).as_vec2();
            let nearness = (SMOOTHING * SMOOTHING - away.length_squared()).max(0.0);
            outwards += away * nearness * nearness;
            // The cell is a disc here, and those of the mask are squares.
            least_squared = least_squared.min((away.abs() - 0.5).max(Vec2::ZERO).length_squared());
        }
    }
    let gap = least_squared.sqrt() - 0.5;
    if gap < WIDEST_GAP { Some((outwards.try_normalize()?, gap)) } else { None }
}

/// Of the touches that face about the same way, keeps those that a straight edge could rest on: the
/// lower hull of their gaps. A plank on a floor then has two, however long it is.
fn essential(mut touches: Vec<Touch>) -> Vec<Touch> {
    if touches.len() <= 2 {
        return touches;
    }
    let way = |touch: &Touch| (touch.normal * 4.5).as_ivec2();
    let along = |touch: &Touch| way(touch).as_vec2().perp_dot(touch.point);
    touches.sort_by_cached_key(|touch| (way(touch).to_array(), FloatOrd(along(touch))));
    let mut kept: Vec<Touch> = Vec::new();
    for group in touches.chunk_by(|a, b| way(a) == way(b)) {
        let start = kept.len();
        for &next in group {
            while let [.., before, middle] = &kept[start..] {
                let share = (along(middle) - along(before)) / (along(&next) - along(before));
                if middle.gap < before.gap + (next.gap - before.gap) * share - FLATNESS {
                    break;
                }
                kept.pop();
            }
            kept.push(next);
        }
    }
    kept
}
