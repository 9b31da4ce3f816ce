//! Buoyancy, by Archimedes' principle.
//!
//! Each cell of a body displaces the liquid that lies beside the body at its height. It does so
//! where the smooth pose has it, so that the lift has a potential, and rounding to whole cells cannot
//! drive the body. The gaps between its cells in a row displace that liquid too, and are weighed
//! down by whatever they hold. So the air in a hull lifts it, and stops doing so as water takes the
//! air's place.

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
/// The densities are sampled for this many rows above and below a body's cells, since its pose may
/// be that far from them.
const SPARE_ROWS: i32 = 2;
/// The levels on a body's two sides may differ by this many cells before the difference pushes it
/// sideways or tilts it.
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
    let rows = Rows::new(body, around, is_wet, conditions);
    let mut waterline = Vec::with_capacity(2 * body.shape.outline.len());
    if is_wet {
        rows.lift_cells(load, &mut waterline);
        rows.push_sideways(load);
    }
    let sealed = around.sealed();
    for (y, gap) in rows.gaps() {
        let wet = rows.weigh_gap(load, y, gap.clone());
        if !sealed.contains(IVec2::new(gap.start, y)) {
            rows.lift_gap(load, y, gap, wet, &mut waterline);
        }
    }
    for grain in around.cargo() {
        let outside = mean(rows.beside(grain.y));
        let density = rows.material(grain).density;
        rows.weigh(load, grain, density - outside, density - ADDED_MASS * outside);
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

/// The liquid and air on one side of a row.
#[derive(Clone, Copy)]
struct Sample {
    cells: f32,
    wet_cells: f32,
    /// The furthest of the wet cells, whose liquid stands for them all.
    last_wet: Option<IVec2>,
    /// Whether other bodies lie between the row and these cells.
    is_beyond_bodies: bool,
}

/// Works out the forces on the rows of one body, in the coordinates of its surroundings.
struct Rows<'a> {
    body: &'a Body,
    around: &'a Surroundings,
    conditions: &'a Conditions<'a>,
    /// The bounds of the body's cells.
    bounds: IRect,
    /// The middle of the body's cells in the grid, and the arm from the centre of mass to the same
    /// point of the pose.
    centroid: Vec2,
    arm_to_centroid: Vec2,
    /// The rotation from the angle of the cells in the grid to that of the pose.
    twist: Vec2,
    /// The centre of mass of the pose.
    centre: Vec2,
    /// The densities to the left and to the right of each row, from the top down.
    densities: Vec<[f32; 2]>,
    /// The share of the difference between the two sides that is more than a ripple.
    slant: f32,
}

impl<'a> Rows<'a> {
    fn new(
        body: &'a Body,
        around: &'a Surroundings,
        is_wet: bool,
        conditions: &'a Conditions<'a>,
    ) -> Self {
        let IRect { min, max } = body.footprint.bounds;
        let mut rows = Self {
            body,
            around,
            conditions,
            bounds: IRect { min: min - around.origin, max: max - around.origin },
            centroid: body.footprint.centroid - around.origin.as_vec2(),
            arm_to_centroid: body.arm_to(body.shape.centroid),
            twist: rotation(wrapped(body.pose.angle - body.footprint_angle).to_degrees()),
            centre: body.pose.position - around.origin.as_vec2(),
            densities: vec![[0.0; 2]],
            slant: 0.0,
        };
        if is_wet {
            rows.densities = rows.sample_densities();
            let difference: f32 = rows.densities.iter().map(|[left, right]| left - right).sum();
            let densest = rows.densities.as_flattened().iter().copied().fold(0.0, f32::max);
            rows.slant = (1.0 - RIPPLE * densest / difference.abs()).max(0.0);
        }
        rows
    }

    /// The gaps between the runs of the body's cells, each with its row, from the top down.
    fn gaps(&self) -> Vec<(i32, Range<i32>)> {
        let mut gaps = Vec::new();
        for y in (self.bounds.min.y..self.bounds.max.y).rev() {
            let mut last_end = None;
            self.around.own.for_each_run(y, |run| {
                gaps.extend(last_end.replace(run.end).map(|end| (y, end..run.start)))
            });
        }
        gaps
    }

    /// A row that is walled in on both sides gets the densities of the row above it.
    fn sample_densities(&self) -> Vec<[f32; 2]> {
        let IRect { min, max } = self.bounds;
        let mut span = min.x..max.x;
        let mut sides = [0.0; 2];
        let sample = |y: i32| {
            span = self.around.span(y).unwrap_or(span.clone());
            sides = self.outside(y, &span).unwrap_or(sides);
            sides
        };
        (min.y - SPARE_ROWS..max.y + SPARE_ROWS).rev().map(sample).collect()
    }

    /// The densities to the left and to the right of a row.
    fn beside(&self, y: i32) -> [f32; 2] {
        let from_top = (self.bounds.max.y + SPARE_ROWS - 1 - y).max(0) as usize;
        self.densities[from_top.min(self.densities.len() - 1)]
    }

    /// The density that the body displaces at a point of a row. It changes evenly from side to side.
    #[inline(always)]
    fn displaced(&self, x: f32, y: i32) -> f32 {
        let [left, right] = self.beside(y);
        let across = (x + 0.5 - self.bounds.min.x as f32) / self.bounds.width() as f32 - 0.5;
        mean([left, right]) + (right - left) * self.slant * across.clamp(-0.5, 0.5)
    }

    fn arm_to(&self, point: Vec2) -> Vec2 {
        self.arm_to_centroid + self.twist.rotate(point - self.centroid)
    }

    fn material(&self, at: IVec2) -> &'a Material {
        let material = self.conditions.grid.material_at(self.around.origin + at);
        &self.conditions.materials[material.unwrap_or_default()]
    }

    /// The densities to the left and to the right of a span. If one side is walled in, it gets the
    /// other's density, and if both are, there is no answer.
    fn outside(&self, y: i32, span: &Range<i32>) -> Option<[f32; 2]> {
        let left = self.sample_from(IVec2::new(span.start - 1, y), -1);
        let right = self.sample_from(IVec2::new(span.end, y), 1);
        // If other bodies hem a row in on both sides, the liquid beyond them counts.
        let looks_past = [left, right].iter().flatten().all(|sample| sample.is_beyond_bodies);
        let density = |sample: Option<Sample>| {
            let Sample { cells, wet_cells, last_wet, .. } =
                sample.filter(|sample| looks_past || !sample.is_beyond_bodies)?;
            Some(last_wet.map_or(0.0, |at| self.material(at).density * wet_cells / cells))
        };
        let (left, right) = (density(left), density(right));
        left.or(right).zip(right.or(left)).map(<[f32; 2]>::from)
    }

    /// The first [`SAMPLED`] cells of liquid or air along a row from `start`, or `None` if a wall comes
    /// first.
    #[inline(always)]
    fn sample_from(&self, start: IVec2, step: i32) -> Option<Sample> {
        // This gives a bit for each of the next 64 cells along the way, with the nearest as the
        // lowest bit.
        let along = |cells: &Bitmap| match step {
            1 => cells.rows_from::<1>(start)[0],
            _ => cells.rows_from::<1>(start - IVec2::X * 63)[0].reverse_bits(),
        };
        let before_first = |cells: u64| cells.wrapping_sub(1) & !cells;
        let liquid = along(&self.around.liquid);
        let fluid = liquid | along(&self.around.empty) | along(&self.around.gas);
        // A slit of one or two cells between bodies fills and empties by chance, and says nothing of
        // the level. Other bodies before the first wider stretch are passed.
        let narrow = before_first(fluid & fluid >> 1 & fluid >> 2);
        let (ground, others) = (along(&self.around.ground), along(&self.around.others));
        let is_beyond_bodies = others & narrow & before_first(ground) != 0;
        let passed = if is_beyond_bodies { narrow } else { 0 };
        let sampled = fluid & !passed & before_first(ground | (others & !passed));
        let sampled = sampled & !u64::MAX.unbounded_shl(sampled.trailing_zeros() + SAMPLED);
        let wet = sampled & liquid;
        (sampled != 0).then(|| Sample {
            cells: sampled.count_ones() as f32,
            wet_cells: wet.count_ones() as f32,
            last_wet: wet.checked_ilog2().map(|far| start + IVec2::X * step * far as i32),
            is_beyond_bodies,
        })
    }

    /// Adds the lift of the body's own cells and of the hollows that they seal, and notes those that
    /// cross the surface as points of the `waterline`.
    fn lift_cells(&self, load: &mut Load, waterline: &mut Vec<(Vec2, f32)>) {
        let Self { body, around, conditions, .. } = self;
        let hollows = body.shape.hollows.cells.iter().zip(&around.hollows);
        let sealed = hollows.filter(|(_, places)| !places.is_empty()).flat_map(|(cells, _)| cells);
        let rotation = body.pose.rotation();
        // The sums are in double precision, or their rounding would be a torque on a large body.
        let mut displaced = 0.0;
        let mut moment = 0.0;
        for cell in body.shape.cells.iter().chain(sealed) {
            let arm = rotation.rotate(cell.as_vec2() - body.mass.centre);
            let at = self.centre + arm;
            let row = at.y as i32;
            let [below, above] = [row, row + 1].map(|y| self.displaced(at.x, y));
            let density = below.lerp(above, at.y - row as f32);
            let stiffness = (below - above).max(0.0) * conditions.gravity;
            displaced += f64::from(density);
            moment += f64::from(density * arm.x);
            load.add_mass(arm, ADDED_MASS * density + stiffness);
            waterline.extend((stiffness > 0.0).then_some((arm, stiffness)));
        }
        load.displaces_liquid = displaced > 0.0;
        load.force.y += displaced as f32 * conditions.gravity;
        load.torque += moment as f32 * conditions.gravity;
    }

    /// Adds the push of liquid that stands higher on one side of the body than on the other.
    fn push_sideways(&self, load: &mut Load) {
        let mut difference = 0.0;
        for y in (self.bounds.min.y..self.bounds.max.y).rev() {
            let Some(span) = self.around.span(y) else { continue };
            let [left, right] = self.beside(y);
            difference += left - right;
            let ripple = RIPPLE * left.max(right);
            let pressure = difference - difference.clamp(-ripple, ripple);
            let middle = Vec2::new((span.start + span.end - 1) as f32 / 2.0, y as f32);
            load.push(self.arm_to(middle), Vec2::X * pressure * self.conditions.gravity);
        }
    }

    /// Adds the lift of a gap between two of the body's runs, of whose cells `wet` are liquid.
    fn lift_gap(
        &self,
        load: &mut Load,
        y: i32,
        gap: Range<i32>,
        wet: usize,
        waterline: &mut Vec<(Vec2, f32)>,
    ) {
        let gravity = self.conditions.gravity;
        let width = gap.len() as f32;
        let step = (mean(self.beside(y)) - mean(self.beside(y + 1))).max(0.0);
        let stiffness = step * (gap.len() - wet) as f32 / 2.0 * gravity;
        // These are the points of two-point Gauss quadrature, which give the exact torque of a load
        // that is linear along the gap.
        for share in [0.211_325, 0.788_675] {
            let x = gap.start as f32 - 0.5 + share * width;
            let arm = self.arm_to(Vec2::new(x, y as f32));
            let displaced = self.displaced(x, y) * width / 2.0;
            // At the surface, the fraction of a cell by which the pose lies lower than the cells
            // lifts too. Without it, a hull would bob for ever between two rows.
            let sunk = (y as f32 - self.centre.y - arm.y).clamp(-1.0, 1.0);
            load.push(arm, Vec2::Y * (displaced * gravity + sunk * stiffness));
            load.add_mass(arm, ADDED_MASS * displaced + stiffness);
            waterline.extend((stiffness > 0.0).then_some((arm, stiffness)));
        }
    }

    /// Adds the weight of what lies in a gap between two of the body's runs, since the gap is lifted
    /// as if it held air. Returns how many of its cells are liquid.
    fn weigh_gap(&self, load: &mut Load, y: i32, gap: Range<i32>) -> usize {
        let outside = mean(self.beside(y));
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
            self.weigh(load, at, density, density - ADDED_MASS * outside);
        }
        wet
    }

    /// Adds the weight of a cell that the body carries, and the mass that the body must move along
    /// for it. Out of the water the two are the same, so a loaded crate falls as an empty one does.
    fn weigh(&self, load: &mut Load, at: IVec2, weight: f32, mass: f32) {
        let arm = self.arm_to(at.as_vec2());
        load.push(arm, Vec2::NEG_Y * weight * self.conditions.gravity);
        load.add_mass(arm, mass.max(0.0));
    }
}
