//! Finds where a body's pose touches the ground or another body, or is about to.

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::body::Body;
use super::pieces::side_towards;
use super::surroundings::Surroundings;
use crate::algorithms::{Bitmap, ones};

/// The normal of a stepped surface is averaged over the cells within this distance of a contact, so
/// that a slope made of steps acts like a smooth one.
const SMOOTHING: f32 = 2.5;
/// The widest gap that counts as a contact, in cells. A wider one cannot close in one step.
const WIDEST_GAP: f32 = 1.0;
/// A contact is dropped unless it stands out by this many cells from the line between its
/// neighbours.
const FLATNESS: f32 = 0.04;

/// A point of a body's outline that touches something, or is about to.
#[derive(Clone, Copy, Debug)]
pub(super) struct ContactPoint {
    /// The index of the touching point in the body's outline.
    pub nth: u32,
    /// Where the two touch, in the world's coordinates.
    pub point: Vec2,
    /// The unit vector that points out of the thing that is touched.
    pub normal: Vec2,
    /// The distance between the two surfaces, in cells. It is negative where they overlap.
    pub gap: f32,
}

/// The points at which a body touches the ground round it.
pub(super) fn with_ground(body: &Body, around: &Surroundings) -> Vec<ContactPoint> {
    let size = IVec2::new(around.ground.columns() as i32 * 64, around.ground.height() as i32);
    touches(body, &around.ground, size, around.origin.as_vec2(), Vec2::X)
}

/// The points at which the outline of `body` touches `other`.
pub(super) fn between(body: &Body, other: &Body) -> Vec<ContactPoint> {
    let corner = other.pose.position + other.arm_to(other.shape.corner.as_vec2());
    touches(body, &other.shape.mask, other.shape.size, corner, other.pose.rotation())
}

/// Finds where a body's outline touches the cells of a mask. The mask's first cell lies at `corner`
/// in the world, and the mask is turned about that by `mask_rotation`.
fn touches(
    body: &Body,
    mask: &Bitmap,
    size: IVec2,
    corner: Vec2,
    mask_rotation: Vec2,
) -> Vec<ContactPoint> {
    let undo = mask_rotation * Vec2::new(1.0, -1.0);
    let rotation = undo.rotate(body.pose.rotation());
    let origin = undo.rotate(body.pose.position - corner) - rotation.rotate(body.mass.centre);
    let in_range = Rect::from_corners(Vec2::ZERO, size.as_vec2() - 1.0).inflate(1.0 + WIDEST_GAP);
    let touch = |(nth, &on_body): (u32, &Vec2)| {
        let point = origin + rotation.rotate(on_body);
        let (normal, gap) = probe(mask, Some(point).filter(|&point| in_range.contains(point))?)?;
        let point = corner + mask_rotation.rotate(point - normal / 2.0);
        Some(ContactPoint { nth, point, normal: mask_rotation.rotate(normal), gap })
    };
    (0..).zip(&body.shape.outline).filter_map(touch).collect()
}

/// The outward normal of the mask's cells near a point, and the gap between them and a cell centred
/// on that point. `None` if they are too far away to touch.
#[inline]
fn probe(mask: &Bitmap, point: Vec2) -> Option<(Vec2, f32)> {
    // A cast rounds towards zero, so the point is first moved to where that means rounding down.
    let corner = (point + 1024.5).as_ivec2() - 1026;
    let mut rows: [u64; 5] = mask.rows_from(corner);
    rows.iter_mut().for_each(|row| *row &= 0b11111);
    if rows == [0; 5] {
        return None;
    }
    let from_corner = point - corner.as_vec2();
    let mut outwards = Vec2::ZERO;
    let mut least_squared = f32::INFINITY;
    let mut nearest = IVec2::ZERO;
    for (y, row) in (0..).zip(rows) {
        for x in ones(row) {
            let away = from_corner - IVec2::new(x, y).as_vec2();
            let nearness = (SMOOTHING * SMOOTHING - away.length_squared()).max(0.0);
            outwards += away * nearness * nearness;
            // The body's cell counts as a disc, which is alike at any angle. The mask's cells are
            // squares.
            let squared = from_square(away).length_squared();
            if squared < least_squared {
                least_squared = squared;
                nearest = corner + IVec2::new(x, y);
            }
        }
    }
    let gap = least_squared.sqrt() - 0.5;
    if gap >= WIDEST_GAP {
        return None;
    }
    // An average would round off the corners of a block, and another would rock on it as on a dome.
    let exact = from_square(point - nearest.as_vec2());
    let is_exact = exact != Vec2::ZERO && !is_stepped(mask, nearest, side_towards(exact));
    Some((if is_exact { exact } else { outwards }.try_normalize()?, gap))
}

/// The offset to a point from the nearest point of a cell, given that from the cell's centre.
#[inline]
fn from_square(from_centre: Vec2) -> Vec2 {
    from_centre - from_centre.clamp(Vec2::splat(-0.5), Vec2::splat(0.5))
}

/// Whether one side of a cell is part of a slope or a curve, and not of a flat face. It is if the
/// surface steps by a single cell nearby, or if it is itself such a step in a steep slope.
fn is_stepped(mask: &Bitmap, cell: IVec2, side: IVec2) -> bool {
    // This gives the surface's height beside the cell, where ±2 stands for a wall or a cliff.
    let height = |distance: i32| {
        let is_filled = |height: i32| mask.contains(cell + side.perp() * distance + side * height);
        if is_filled(1) {
            1 + i32::from(is_filled(2))
        } else {
            [0, -1].into_iter().find(|&height| is_filled(height)).unwrap_or(-2)
        }
    };
    let [left, right] = [-1, 1].map(height);
    let steps = |next: i32, way: i32| (if next == 0 { height(2 * way) } else { next }).abs() == 1;
    left * right < 0 || steps(left, -1) || steps(right, 1)
}

/// Of the contacts that face about the same way, keeps only those that a straight edge could rest
/// on: the lower convex hull of their gaps. A plank on a floor then has two, however long it is.
pub(super) fn reduced(mut touches: Vec<ContactPoint>) -> Vec<ContactPoint> {
    if touches.len() <= 2 {
        return touches;
    }
    let way = |touch: &ContactPoint| (touch.normal * 4.5).as_ivec2();
    let along = |touch: &ContactPoint| way(touch).as_vec2().perp_dot(touch.point);
    touches.sort_by_cached_key(|touch| (way(touch).to_array(), FloatOrd(along(touch))));
    let mut kept: Vec<ContactPoint> = Vec::new();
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
