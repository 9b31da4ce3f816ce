//! Buoyancy, by Archimedes' principle for each row of a body's cells.
//!
//! From its first cell in a row to its last, a body displaces the liquid that lies beside it, and
//! is weighed down by whatever it holds in between. So the air in a hull lifts it, and stops doing
//! so as water takes the air's place.

use std::ops::Range;

use bevy::prelude::*;

use super::load::{Conditions, Load};
use crate::algorithms::{Bitmap, rotation};
use crate::bodies::body::Body;
use crate::bodies::pose::wrapped;
use crate::bodies::surroundings::Surroundings;
use crate::sand::{Material, Matter};

/// The density beside a row is the mean over this many cells, because the body disturbs the nearest
/// ones.
const SAMPLED: u32 = 8;
/// The added mass: the share of the displaced liquid that a body has to accelerate along with
/// itself.
const ADDED_MASS: f32 = 0.5;
/// The damping of bobbing grows with its speed only up to this, in cells a tick at a gravity of 1.
const SLOW_BOBBING: f32 = 0.3;
/// The levels on a body's two sides may differ by this many cells before the pressure pushes it
/// sideways.
const RIPPLE: f32 = 1.5;

/// Adds a body's buoyancy and the weight of its cargo to its load. `is_wet` says whether any liquid
/// touches the body.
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
    // This collects the mean density beside each row, from the row above the body downwards.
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
        // These limit how far the pose counts as lying below its cells in this row. The edge above
        // the top row only loses lift as the body rises, and that below the bottom row only gains
        // it.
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

/// Damps slow bobbing critically. Displaced water moves late and in whole cells, which would
/// otherwise keep a body bobbing. Each point of `waterline` is an arm and the stiffness of buoyancy
/// there.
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

/// Works out the forces on the rows of one body, in the coordinates of its surroundings.
struct Rows<'a> {
    around: &'a Surroundings,
    conditions: &'a Conditions<'a>,
    /// The middle of the body's cells in the grid, and the arm from the centre of mass to the same
    /// point of the pose.
    centroid: Vec2,
    arm_to_centroid: Vec2,
    /// The rotation from the angle of the cells in the grid to that of the pose.
    twist: Vec2,
    height_of_pose: f32,
    /// For each row, the sum of the distances by which the pose lies to the right of the row's
    /// cells, and the number of those cells. Without this correction, the error of rounding to
    /// whole cells would be larger than the lever that tips an upright plank over.
    offsets: Vec<(f32, f32)>,
}

impl<'a> Rows<'a> {
    fn new(body: &Body, around: &'a Surroundings, conditions: &'a Conditions<'a>) -> Self {
        let mut rows = Self {
            around,
            conditions,
            centroid: body.footprint.centroid - around.origin.as_vec2(),
            arm_to_centroid: body.arm_to(body.shape.centroid),
            twist: rotation(wrapped(body.pose.angle - body.footprint_angle).to_degrees()),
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

    /// The arm from the centre of mass to the point that lies `share` of the way along a span of a
    /// row.
    fn arm_along(&self, y: i32, span: &Range<i32>, share: f32) -> Vec2 {
        let (sum, count) = self.offsets[y as usize];
        let x = span.start as f32 - 0.5 + share * span.len() as f32;
        self.arm_to(Vec2::new(x + sum / count.max(1.0), y as f32))
    }

    fn material(&self, at: IVec2) -> &'a Material {
        let cell = self.conditions.grid.get(self.around.origin + at);
        &self.conditions.materials[cell.unwrap_or_default().material]
    }

    /// The densities to the left and to the right of a span. If one side is walled in, it gets the
    /// other's density, and if both are, there is no answer.
    fn outside(&self, y: i32, span: &Range<i32>) -> Option<[f32; 2]> {
        let both_sides = |looks_past: bool| {
            let left = self.density_from(IVec2::new(span.start - 1, y), -1, looks_past);
            let right = self.density_from(IVec2::new(span.end, y), 1, looks_past);
            left.or(right).zip(right.or(left)).map(<[f32; 2]>::from)
        };
        // If other bodies hem a row in on both sides, the liquid beyond them is sampled.
        both_sides(false).or_else(|| both_sides(true))
    }

    /// The mean density of the first [`SAMPLED`] cells of liquid or air along a row from `start`,
    /// or `None` if a wall comes first. With `looks_past`, other bodies before those cells are no
    /// wall.
    fn density_from(&self, start: IVec2, step: i32, looks_past: bool) -> Option<f32> {
        // This gives a bit for each of the next 64 cells along the way, with the nearest as the
        // lowest bit.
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

    /// Adds the lift of a span, taking the density to change evenly from its left side to its
    /// right.
    fn lift(&self, load: &mut Load, y: i32, span: &Range<i32>, [left, right]: [f32; 2]) {
        for (density, share) in [(left, 1.0 / 3.0), (right, 2.0 / 3.0)] {
            let displaced = density * span.len() as f32 / 2.0;
            let arm = self.arm_along(y, span, share);
            load.push(arm, Vec2::Y * displaced * self.conditions.gravity);
            load.add_mass(arm, ADDED_MASS * displaced);
        }
    }

    /// Adds the weight of what lies in a gap between two of the body's runs, since the whole span
    /// was lifted as if it held air. Returns how many cells of the gap are liquid.
    fn weigh_gap(&self, load: &mut Load, y: i32, gap: Range<i32>, outside: f32) -> f32 {
        let cells = gap.map(|x| IVec2::new(x, y));
        let wet = cells.clone().filter(|&at| self.around.liquid.contains(at)).count();
        for at in cells.filter(|&at| !self.around.empty.contains(at)) {
            let material = self.material(at);
            let density = match material.phase {
                Matter::Liquid => material.density,
                // Cargo is weighed later, and another body presses through its contacts, so here
                // both only cancel their lift.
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
    /// it, a body would bob for ever between two rows. Returns two points of the waterline, each as
    /// an arm and a stiffness.
    fn refine_waterline(
        &self,
        load: &mut Load,
        y: i32,
        span: &Range<i32>,
        stiffness: f32,
        limits: Range<f32>,
    ) -> [(Vec2, f32); 2] {
        // These are the points of two-point Gauss quadrature, which give the exact torque of a load
        // that is linear along the span.
        [0.211, 0.789].map(|share| {
            let arm = self.arm_along(y, span, share);
            let sunk = (y as f32 - self.height_of_pose - arm.y).clamp(limits.start, limits.end);
            load.push(arm, Vec2::Y * sunk * stiffness / 2.0);
            load.add_mass(arm, stiffness / 2.0);
            (arm, stiffness / 2.0)
        })
    }
}
