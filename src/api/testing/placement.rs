//! Runs one experiment in many placements, because a player does not draw on our grid of nodes.
//!
//! A test draws its apparatus once, as a [`Sketch`]. Each [`Placement`] shifts it, mirrors it, scales
//! it, and gives it other walls and another gravity.

use std::env;
use std::panic::{self, AssertUnwindSafe};

use bevy::prelude::*;
use rand::RngExt;

use super::{Tank, rng};
use crate::algorithms::cells_along;

/// The fluid's nodes are 4 cells wide, so shifts of 0 to 3 cells meet them in every way.
const SHIFTS: i32 = 4;
const WALLS: [i32; 3] = [1, 2, 4];
const SCALES: [f32; 2] = [1.0, 1.5];
const GRAVITIES: [f32; 2] = [0.06, 0.2];
/// How many placements a test tries by default. They have every thickness of wall between them.
const FEW: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub shift: IVec2,
    pub is_mirrored: bool,
    /// The thickness of walls, in cells.
    pub wall: i32,
    /// The cells to one unit of a sketch.
    pub scale: f32,
    pub gravity: f32,
}

/// Runs a check in a few placements that the seed chooses, and fails with those in which it panics.
///
/// `SHOAL_PLACEMENTS=20` tries that many, and `SHOAL_PLACEMENTS=all` all 384.
pub(crate) fn in_each_placement(seed: u64, check: impl Fn(Placement)) {
    let placements = match env::var("SHOAL_PLACEMENTS").as_deref() {
        Ok("all") => Placement::all(),
        Ok(count) => Placement::some(seed, count.parse().unwrap()),
        Err(_) => Placement::some(seed, FEW),
    };
    let fails = |&&placement: &&Placement| {
        panic::catch_unwind(AssertUnwindSafe(|| check(placement))).is_err()
    };
    let failed: Vec<_> = placements.iter().filter(fails).map(|it| format!("{it:?}")).collect();
    assert!(
        failed.is_empty(),
        "it fails in {} of {} placements:\n{}",
        failed.len(),
        placements.len(),
        failed.join("\n")
    );
}

impl Placement {
    pub(crate) const PLAIN: Self =
        Self { shift: IVec2::ZERO, is_mirrored: false, wall: 1, scale: 1.0, gravity: GRAVITIES[0] };

    fn all() -> Vec<Self> {
        let mut all = Vec::new();
        for (wall, scale) in WALLS.into_iter().flat_map(|wall| SCALES.map(|scale| (wall, scale))) {
            for (gravity, is_mirrored) in
                GRAVITIES.into_iter().flat_map(|it| [(it, false), (it, true)])
            {
                let shifts = (0..SHIFTS * SHIFTS).map(|nth| IVec2::new(nth % SHIFTS, nth / SHIFTS));
                all.extend(shifts.map(|shift| Self { shift, is_mirrored, wall, scale, gravity }));
            }
        }
        all
    }

    fn some(seed: u64, count: usize) -> Vec<Self> {
        let mut dice = rng(seed);
        let placement = |nth: usize| Self {
            shift: IVec2::new(dice.random_range(0..SHIFTS), dice.random_range(0..SHIFTS)),
            is_mirrored: dice.random(),
            wall: WALLS[nth % WALLS.len()],
            scale: SCALES[dice.random_range(0..SCALES.len())],
            gravity: GRAVITIES[dice.random_range(0..GRAVITIES.len())],
        };
        (0..count).map(placement).collect()
    }

    /// A length of a sketch, in cells.
    pub(crate) fn cells(self, units: i32) -> i32 {
        (units as f32 * self.scale).round() as i32
    }

    /// The ticks that match some ticks at scale 1 and a gravity of 0.06. Whatever gravity drives
    /// takes a time that grows with the root of its size over the gravity.
    pub(crate) fn ticks(self, ticks: usize) -> usize {
        (ticks as f32 * (self.scale * GRAVITIES[0] / self.gravity).sqrt()).round() as usize
    }

    /// An empty sketch of this size. Stone takes up the shift at its sides and under it.
    pub(crate) fn sketch(self, size: [i32; 2]) -> Sketch {
        let inner = IVec2::from(size.map(|side| self.cells(side)));
        let mut sketch = Sketch { placement: self, inner, entries: String::new() };
        let around = [-SHIFTS, -SHIFTS, inner.x + 2 * SHIFTS, inner.y + SHIFTS];
        sketch.paint_cells("stone", around, "").paint_cells("empty", [0, 0, inner.x, inner.y], "");
        sketch
    }
}

/// A scene in the making. Rectangles are `[x, y, width, height]` in the sketch's own units, which
/// the placement scales, unless a method says that they are in cells.
pub(crate) struct Sketch {
    placement: Placement,
    /// The size of the sketch, in cells.
    inner: IVec2,
    entries: String,
}

impl Sketch {
    pub(crate) fn paint(&mut self, material: &str, rect: [i32; 4]) -> &mut Self {
        self.paint_cells(material, self.scaled(rect), "")
    }

    /// Paints a rectangle that is given in cells from the sketch's corner, with further keys of a
    /// `[[paint]]`, such as `loose = true`.
    pub(crate) fn paint_cells(&mut self, material: &str, rect: [i32; 4], keys: &str) -> &mut Self {
        let rect = self.placed(rect);
        self.entries += &format!("[[paint]]\nmaterial = '{material}'\nrect = {rect:?}\n{keys}\n");
        self
    }

    /// Fills a rectangle, and puts a wall of stone round it but for its `open` sides.
    pub(crate) fn vessel(&mut self, filling: &str, rect: [i32; 4], open: &[IVec2]) -> &mut Self {
        let [x, y, width, height] = self.scaled(rect);
        let [left, right, below, above] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y]
            .map(|side| if open.contains(&side) { 0 } else { self.placement.wall });
        let walls = [x - left, y - below, width + left + right, height + below + above];
        self.paint_cells("stone", walls, "").paint(filling, rect)
    }

    /// Draws a full pipe through some points as a player would, with a wide square brush and then a
    /// narrow one. Its bore is in cells, and both of its ends are open.
    pub(crate) fn pipe(&mut self, filling: &str, points: &[[i32; 2]], bore: i32) -> &mut Self {
        let Placement { wall, .. } = self.placement;
        let points: Vec<_> = points
            .iter()
            .map(|point| IVec2::from(point.map(|it| self.placement.cells(it))))
            .collect();
        let path: Vec<_> = points.array_windows().flat_map(|&[a, b]| cells_along(a, b)).collect();
        let square = |at: IVec2, side: i32| [at.x - side / 2, at.y - side / 2, side, side];
        // The narrow brush goes on beyond the wide one, which opens the ends.
        let overshoot = 2 * wall as usize + 1;
        for &at in &path[overshoot..path.len() - overshoot] {
            self.paint_cells("stone", square(at, bore + 2 * wall), "");
        }
        for &at in &path {
            self.paint_cells(filling, square(at, bore), "");
        }
        self
    }

    /// Adds a pump. Its velocity is for scale 1 and a gravity of 0.06, and is scaled as a fall's is.
    pub(crate) fn pump(&mut self, rect: [i32; 4], velocity: [f32; 2]) -> &mut Self {
        let Placement { is_mirrored, scale, gravity, .. } = self.placement;
        let sign = Vec2::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0);
        let velocity = Vec2::from(velocity) * sign * (scale * gravity / GRAVITIES[0]).sqrt();
        self.entries += &format!("[[pump]]\nrect = {:?}\nvelocity = {velocity}\n", self.rect(rect));
        self
    }

    /// The world, with the fluid on and some further top-level keys.
    pub(crate) fn tank(&self, keys: &str) -> Tank {
        Tank::as_saved(&self.to_toml(&format!("fluid.enabled = true\n{keys}")))
    }

    pub(crate) fn to_toml(&self, keys: &str) -> String {
        let Placement { shift, gravity, .. } = self.placement;
        let (width, height) = (self.inner.x + SHIFTS - 1, self.inner.y + shift.y);
        let size = format!("world.width = {width}\nworld.height = {height}");
        format!("{size}\nsand.gravity = {gravity}\n{keys}\n{}", self.entries)
    }

    /// Where a rectangle of the sketch lies in the world.
    pub(crate) fn rect(&self, rect: [i32; 4]) -> [i32; 4] {
        self.placed(self.scaled(rect))
    }

    /// Where a rectangle that is given in cells from the sketch's corner lies in the world.
    pub(crate) fn placed(&self, [x, y, width, height]: [i32; 4]) -> [i32; 4] {
        let Placement { shift, is_mirrored, .. } = self.placement;
        let x = if is_mirrored { self.inner.x - x - width } else { x };
        [x + shift.x, y + shift.y, width, height]
    }

    /// A rectangle of the sketch in cells from its corner.
    pub(crate) fn scaled(&self, [x, y, width, height]: [i32; 4]) -> [i32; 4] {
        let [left, bottom, right, top] =
            [x, y, x + width, y + height].map(|units| self.placement.cells(units));
        [left, bottom, right - left, top - bottom]
    }

    /// How many cells of a material lie in a rectangle of the sketch.
    pub(crate) fn count(&self, tank: &Tank, material: &str, rect: [i32; 4]) -> usize {
        tank.count_in(material, self.rect(rect))
    }
}
