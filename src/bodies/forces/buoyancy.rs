//! Archimedes, row by row: a body is lifted by the liquid beside it, and weighed down by what it holds.
//!
//! From its first cell in a row to its last, it displaces what lies outside. So the air in a hull
//! lifts it, and stops doing so as water takes its place.

use std::ops::Range;

use bevy::prelude::*;

use super::load::{Conditions, Load};
use crate::algorithms::{Bitmap, rotation};
use crate::bodies::body::Body;
use crate::bodies::pose::wrapped;
use crate::bodies::surroundings::Surroundings;
use crate::sand::{Material, Matter};

/// The liquid beside a row is the mean of this many cells, since the nearest are disturbed.
const SAMPLED: u32 = 8;
/// The share of the displaced liquid that a body must move along with it.
const ADDED_MASS: f32 = 0.5;
/// Faster bobbing than this, at a gravity of 1, is damped no harder.
const SLOW_BOBBING: f32 = 0.3;
/// The levels on its two sides may differ by this many cells before that pushes it sideways.
const RIPPLE: f32 = 1.5;

pub(super) fn add(
    load: &mut Load,
    body: &Body,
    around: &Surroundings,
    is_wet: bool,
    conditions: &Conditions,
) {
    if around.liquid.is_empty() && around.grains.is_empty() {
        return;
    }
    let rows = Rows::new(body, around, conditions);
    let bounds = body.footprint.bounds;
    let top = bounds.max.y - around.origin.y;
    let bottom = bounds.min.y - around.origin.y;
    let outside = |y: i32, span: &Range<i32>| rows.outside(y, span).filter(|_| is_wet);

    let mut span = bounds.min.x - around.origin.x..bounds.max.x - around.origin.x;
    let mut sides = outside(top, &span).unwrap_or_default();
    // The mean density outside each row, from the one over the body downwards.
    let mut densities = vec![mean(sides)];
    let mut pressure_difference = 0.0;
    let mut waterline = Vec::new();
    for y in (bottom - 1..top).rev() {
        let mut runs = Vec::new();
        around.own.for_each_run(y, |run| runs.push(run));
        if let (Some(first), Some(last)) = (runs.first(), runs.last()) {
            span = first.start..last.end;
        }
        let density_above = mean(sides);
        sides = outside(y, &span).unwrap_or(sides);
        densities.push(mean(sides));

        let mut width = span.len() as f32;
        for [before, after] in runs.array_windows() {
            width -= rows.weigh_gap(load, y, before.end..after.start, mean(sides));
        }
        if !runs.is_empty() {
            rows.lift(load, y, &span, sides);
            pressure_difference += sides[0] - sides[1];
            let ripple = RIPPLE * sides[0].max(sides[1]);
            let pressure = pressure_difference - pressure_difference.clamp(-ripple, ripple);
            load.push(rows.arm_along(y, &span, 0.5), Vec2::X * pressure * conditions.gravity);
        }
        // A body can rise out of a surface at its top, and sink into one at its bottom.
        let least = if y < bottom { 0.0 } else { -1.0 };
        let most = if y == top - 1 { 0.0 } else { 1.0 };
        let stiffness = (mean(sides) - density_above).max(0.0) * width * conditions.gravity;
        if stiffness > 0.0 {
            waterline.extend(rows.refine_waterline(load, y, &span, stiffness, least..most));
        }
    }

    for grain in around.cargo() {
        let outside = densities[(top - grain.y).max(0) as usize];
        rows.weigh(load, grain, rows.material(grain).density, outside);
    }
    load.is_afloat = !waterline.is_empty();
    damp_bobbing(load, body, &waterline, conditions.gravity);
}

/// The water that a body displaces comes late, in whole cells, and would keep it bobbing. So slow
/// bobbing is damped. Each point of the waterline is an arm and a stiffness.
fn damp_bobbing(load: &mut Load, body: &Body, waterline: &[(Vec2, f32)], gravity: f32) {
    let stiffness: f32 = waterline.iter().map(|(_, stiffness)| stiffness).sum();
    let critical = 2.0 * (load.mass / stiffness).sqrt();
    for &(arm, stiffness) in waterline {
        let rise = body.motion.at(arm).y;
        let slowness = (SLOW_BOBBING * gravity.sqrt() / rise.abs()).min(1.0);
        let resistance = critical * stiffness * slowness;
        load.push(arm, Vec2::NEG_Y * rise * resistance);
        load.add_mass(arm, resistance);
    }
}

fn mean([left, right]: [f32; 2]) -> f32 {
    (left + right) / 2.0
}

/// One body's rows, in the coordinates of its surroundings.
struct Rows<'a> {
    around: &'a Surroundings,
    conditions: &'a Conditions<'a>,
    /// The middle of its cells, and the arm to the same point of its pose.
    centroid: Vec2,
    arm_to_centroid: Vec2,
    /// Turns the cells into the pose.
    twist: Vec2,
    height_of_pose: f32,
    /// For each row, the sum of how far right of its cells their points of the pose lie, and how
    /// many it has. Rounding would otherwise outweigh the lever that tips a plank over.
    offsets: Vec<(f32, f32)>,
}

impl<'a> Rows<'a> {
    fn new(body: &Body, around: &'a Surroundings, conditions: &'a Conditions<'a>) -> Self {
        let mut rows = Self {
            around,
            conditions,
            centroid: body.footprint.centroid - around.origin.as_vec2(),
            arm_to_centroid: body.arm_to(body.shape.centroid),
            twist: rotation(wrapped(body.pose.angle - body.laid_angle).to_degrees()),
            height_of_pose: body.pose.position.y - around.origin.y as f32,
            offsets: vec![(0.0, 0.0); around.own.height()],
        };
        let rotation = body.pose.rotation();
        for (cell, place) in body.shape.cells.iter().zip(&body.footprint.places) {
            let at = place - around.origin;
            let exact = rotation.rotate(cell.as_vec2() - body.mass.centre);
            let offset = exact.x - rows.arm_to(at.as_vec2()).x;
            let (sum, count) = &mut rows.offsets[at.y as usize];
            *sum += offset;
            *count += 1.0;
        }
        rows
    }

    fn arm_to(&self, point: Vec2) -> Vec2 {
        self.arm_to_centroid + self.twist.rotate(point - self.centroid)
    }

    /// The arm to the point that lies a share of the way along a span.
    fn arm_along(&self, y: i32, span: &Range<i32>, share: f32) -> Vec2 {
        let (sum, count) = self.offsets[y as usize];
        let x = span.start as f32 - 0.5 + share * span.len() as f32;
        self.arm_to(Vec2::new(x + sum / count.max(1.0), y as f32))
    }

    fn material(&self, at: IVec2) -> &'a Material {
        let cell = self.conditions.grid.get(self.around.origin + at);
        &self.conditions.materials[cell.unwrap_or_default().material]
    }

    /// The density to the left and to the right of a span, unless both sides are walled in.
    fn outside(&self, y: i32, span: &Range<i32>) -> Option<[f32; 2]> {
        let both_sides = |looks_past: bool| {
            let left = self.density_from(IVec2::new(span.start - 1, y), -1, looks_past);
            let right = self.density_from(IVec2::new(span.end, y), 1, looks_past);
            left.or(right).zip(right.or(left)).map(<[f32; 2]>::from)
        };
        // A row that other bodies hem in looks past them.
        both_sides(false).or_else(|| both_sides(true))
    }

    /// The mean density of the first cells of liquid or air along a row.
    fn density_from(&self, start: IVec2, step: i32, looks_past: bool) -> Option<f32> {
        // A bit for each cell along the way, the nearest lowest.
        let along = |cells: &Bitmap| match step {
            1 => cells.rows_from::<1>(start)[0],
            _ => cells.rows_from::<1>(start - IVec2::X * 63)[0].reverse_bits(),
        };
        let before_first = |cells: u64| cells.wrapping_sub(1) & !cells;
        let liquid = along(&self.around.liquid);
        let fluid = liquid | along(&self.around.empty) | along(&self.around.gas);
        let passed = if looks_past { before_first(fluid) } else { 0 };
        let walls = along(&self.around.ground) | (along(&self.around.others) & !passed);
        let sampled = fluid & before_first(walls);
        let sampled = sampled & !u64::MAX.unbounded_shl(sampled.trailing_zeros() + SAMPLED);
        let wet = sampled & liquid;
        if wet == 0 {
            return (sampled != 0).then_some(0.0);
        }
        let density = self.material(start + IVec2::X * step * wet.ilog2() as i32).density;
        Some(density * wet.count_ones() as f32 / sampled.count_ones() as f32)
    }

    /// The lift of a span, over which the density changes evenly from one side to the other.
    fn lift(&self, load: &mut Load, y: i32, span: &Range<i32>, [left, right]: [f32; 2]) {
        for (density, share) in [(left, 1.0 / 3.0), (right, 2.0 / 3.0)] {
            let displaced = density * span.len() as f32 / 2.0;
            let arm = self.arm_along(y, span, share);
            load.push(arm, Vec2::Y * displaced * self.conditions.gravity);
            load.add_mass(arm, ADDED_MASS * displaced);
        }
    }

    /// Takes back the lift of whatever is not air between two of its runs. Returns how many cells
    /// of that are liquid.
    fn weigh_gap(&self, load: &mut Load, y: i32, gap: Range<i32>, outside: f32) -> f32 {
        let cells = gap.map(|x| IVec2::new(x, y));
        let wet = cells.clone().filter(|&at| self.around.liquid.contains(at)).count();
        for at in cells.filter(|&at| !self.around.empty.contains(at)) {
            let material = self.material(at);
            let density = match material.phase {
                Matter::Liquid => material.density,
                // Cargo is weighed later, and another body presses through its contacts.
                Matter::Powder => outside,
                Matter::Solid if wet > 0 => outside,
                _ => continue,
            };
            self.weigh(load, at, density, 0.0);
        }
        wet as f32
    }

    fn weigh(&self, load: &mut Load, at: IVec2, density: f32, outside: f32) {
        let arm = self.arm_to(at.as_vec2());
        load.push(arm, Vec2::NEG_Y * (density - outside) * self.conditions.gravity);
        load.add_mass(arm, ADDED_MASS * density);
    }

    /// Adds the lift of the fraction of a cell by which the pose lies lower than the cells. Without
    /// it, a body would bob for ever between two rows.
    fn refine_waterline(
        &self,
        load: &mut Load,
        y: i32,
        span: &Range<i32>,
        stiffness: f32,
        limits: Range<f32>,
    ) -> [(Vec2, f32); 2] {
        // Gauss's two points, which give the exact torque of a load that is linear along the span.
        [0.211, 0.789].map(|share| {
            let arm = self.arm_along(y, span, share);
            let sunk = (y as f32 - self.height_of_pose - arm.y).clamp(limits.start, limits.end);
            load.push(arm, Vec2::Y * sunk * stiffness / 2.0);
            load.add_mass(arm, stiffness / 2.0);
            (arm, stiffness / 2.0)
        })
    }
}
