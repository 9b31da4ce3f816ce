//! The strokes from which landscapes are drawn: ground, rocks, trees, corals and water plants.
//!
//! A place is given in shares of the world's width and height. The size of a thing is in `unit`s, so
//! that a tree keeps its shape in a world of any shape.

use std::ops::Range;

use bevy::math::vec2;
use bevy::prelude::*;

use crate::algorithms::{Noise, rotation};
use crate::sand::{Ink, Materials};
use crate::scene::Shape;
use crate::tick::{Dice, Purpose};

const LANDSCAPE: Purpose = Purpose::named("landscape");
/// An outline has a corner in every other column, but no more than this many.
const MOST_CORNERS: f32 = 640.0;

pub(super) struct Sketch<'a> {
    pub strokes: Vec<(Shape, Ink)>,
    materials: &'a Materials,
    size: Vec2,
    /// In cells: the world's height, or less if it is narrow.
    unit: f32,
    is_mirrored: bool,
    dice: Dice,
    rolls: u64,
}

impl<'a> Sketch<'a> {
    pub(super) fn new(size: IVec2, materials: &'a Materials, dice: Dice) -> Self {
        let size = size.as_vec2();
        let is_mirrored = dice.fraction(LANDSCAPE, 0) < 0.5;
        Self {
            strokes: Vec::new(),
            materials,
            size,
            unit: size.y.min(size.x * 0.6),
            is_mirrored,
            dice,
            rolls: 0,
        }
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        self.rolls += 1;
        low + (high - low) * self.dice.fraction(LANDSCAPE, self.rolls)
    }

    /// A new rough curve from -1 to 1, with about this many humps across the world.
    pub(super) fn roughness(&mut self, humps: f32) -> impl Fn(f32) -> f32 + Copy + use<> {
        self.rolls += 1;
        let noise = Noise::new(self.dice.roll(LANDSCAPE, self.rolls));
        move |x| 2.0 * noise.rough(x * humps, 4) - 1.0
    }

    /// Places within a stretch, at uneven distances of about `gap` units.
    pub(super) fn scattered(&mut self, stretch: Range<f32>, gap: f32) -> Vec<f32> {
        let gap = (gap * self.unit / self.size.x).max(0.004);
        // Even a stretch that is shorter than the gap has one place.
        let mut x = stretch.start + gap.min(stretch.end - stretch.start) * self.between(0.0, 0.6);
        let mut places = Vec::new();
        while x < stretch.end {
            places.push(x);
            x += gap * self.between(0.5, 1.5);
        }
        places
    }

    fn in_cells(&self, place: Vec2) -> Vec2 {
        vec2(if self.is_mirrored { 1.0 - place.x } else { place.x }, place.y) * self.size
    }

    /// With `over`, it paints only over that material. What the scene has no material for is left out.
    fn paint(&mut self, shape: Shape, material: &str, density: f32, over: Option<&str>) {
        let over = match over.map(|name| self.materials.named(name)) {
            Some(None) => return,
            over => over.flatten(),
        };
        let ink =
            self.materials.named(material).map(|material| Ink::Cells { material, density, over });
        self.strokes.extend(ink.map(|ink| (shape, ink)));
    }

    fn outline(&self, stretch: &Range<f32>, height: impl Fn(f32) -> f32) -> Vec<IVec2> {
        let width = stretch.end - stretch.start;
        let corners = (width * self.size.x / 2.0).clamp(1.0, MOST_CORNERS) as u32;
        let places = (0..=corners).map(|nth| stretch.start + width * nth as f32 / corners as f32);
        places.map(|x| self.in_cells(vec2(x, height(x))).round().as_ivec2()).collect()
    }

    fn band(
        &self,
        stretch: &Range<f32>,
        low: impl Fn(f32) -> f32,
        high: impl Fn(f32) -> f32,
    ) -> Shape {
        let lower = self.outline(stretch, |x| low(x).min(high(x)));
        Shape::Polygon(
            self.outline(stretch, high).into_iter().chain(lower.into_iter().rev()).collect(),
        )
    }

    /// Fills what lies between two curves, wherever `high` is the higher one.
    pub(super) fn layer(
        &mut self,
        material: &str,
        stretch: Range<f32>,
        low: impl Fn(f32) -> f32,
        high: impl Fn(f32) -> f32,
    ) {
        self.paint(self.band(&stretch, low, high), material, 1.0, None);
    }

    /// Fills the empty cells of a stretch up to a level.
    pub(super) fn pool(&mut self, liquid: &str, stretch: Range<f32>, level: f32) {
        self.paint(self.band(&stretch, |_| 0.0, |_| level), liquid, 1.0, Some("empty"));
    }

    /// A block with its lower middle at a place. Its size is in cells of a world of 640 by 360, and grows with the world.
    pub(super) fn block(&mut self, material: &str, place: Vec2, size: Vec2) {
        let cells = (size * self.size / vec2(640.0, 360.0)).ceil().as_ivec2().max(IVec2::splat(2));
        let corner = self.in_cells(place).round().as_ivec2() - IVec2::X * (cells.x / 2);
        self.paint(Shape::Rect(IRect::from_corners(corner, corner + cells)), material, 1.0, None);
    }

    /// Plants that take root along the ground, in this share of the cells. `medium` is what they grow in.
    pub(super) fn sow(
        &mut self,
        plant: &str,
        medium: &str,
        stretch: Range<f32>,
        ground: impl Fn(f32) -> f32,
        density: f32,
    ) {
        self.paint(Shape::Line(self.outline(&stretch, ground)), plant, density, Some(medium));
    }

    /// A lumpy round shape, whose centre and radii are in cells.
    fn lump(&mut self, centre: Vec2, radii: Vec2, corners: u32) -> Shape {
        let mut corner = |nth: u32| {
            let way = rotation(360.0 * nth as f32 / corners as f32 - 180.0);
            (centre + way * radii * self.between(0.82, 1.1)).round().as_ivec2()
        };
        Shape::Polygon((0..corners).map(&mut corner).collect())
    }

    pub(super) fn rock(&mut self, material: &str, place: Vec2, radius: f32) {
        let radii = vec2(self.between(1.0, 1.5), 1.0) * radius * self.unit;
        let shape = self.lump(self.in_cells(place), radii, 11);
        self.paint(shape, material, 1.0, None);
    }

    /// A straight branch between two places in cells, which narrows to `width` cells.
    fn branch(&mut self, material: &str, [from, to]: [Vec2; 2], width: f32) {
        let aside = (to - from).normalize_or(Vec2::Y).perp() * width / 2.0;
        let corners = [from - 1.4 * aside, from + 1.4 * aside, to + aside, to - aside];
        self.paint(
            Shape::Polygon(corners.map(|it| it.round().as_ivec2()).into()),
            material,
            1.0,
            None,
        );
        self.paint(
            Shape::Line([from, to].map(|it| it.floor().as_ivec2()).into()),
            material,
            1.0,
            None,
        );
    }

    /// Branches that fork `forks` times. Returns their tips, in cells.
    fn branches(
        &mut self,
        material: &str,
        from: Vec2,
        reach: Vec2,
        width: f32,
        forks: u32,
    ) -> Vec<Vec2> {
        let to = from + reach;
        self.branch(material, [from, to], width);
        if forks == 0 {
            return vec![to];
        }
        let mut fork = |side: f32| {
            let reach =
                reach.rotate(rotation(side * self.between(16.0, 38.0))) * self.between(0.55, 0.8);
            self.branches(material, to, reach, width * 0.62, forks - 1)
        };
        [fork(-1.0), fork(1.0)].concat()
    }

    /// A slab of rock that juts out to the right from a place, so that water falls clear of what is below.
    pub(super) fn ledge(&mut self, root: Vec2, length: f32) {
        let underside = |x: f32| root.y - 0.04 + 0.03 * (x - root.x) / length;
        self.layer("stone", root.x..root.x + length, underside, |_| root.y);
    }

    /// A spring under the tip of a ledge. It is this share of the world's width wide.
    pub(super) fn spring(&mut self, root: Vec2, length: f32, width: f32) {
        self.ledge(root, length);
        self.block(
            "source",
            root + vec2(length - width / 2.0 - 0.002, -0.022),
            vec2(width * 640.0, 2.0),
        );
        self.layer("turf", root.x..root.x + length, |_| root.y - 0.008, |_| root.y);
    }

    pub(super) fn tree(&mut self, root: Vec2) {
        let height = self.between(0.05, 0.085) * self.unit;
        let trunk = vec2(self.between(-0.12, 0.12), 1.0) * height;
        for tip in
            self.branches("wood", self.in_cells(root) - Vec2::Y * 3.0, trunk, 0.011 * self.unit, 2)
        {
            let radii = vec2(0.5, 0.36) * height * self.between(0.8, 1.15);
            let crown = self.lump(tip, radii, 14);
            self.paint(crown, "leaves", 0.94, None);
        }
    }

    pub(super) fn coral(&mut self, root: Vec2) {
        let stem = vec2(self.between(-0.25, 0.25), 1.0) * self.between(0.028, 0.046) * self.unit;
        self.branches("coral", self.in_cells(root) - Vec2::Y * 2.0, stem, 0.008 * self.unit, 3);
    }

    /// Furnishes the bed of some water with rocks, kelp and a vent of bubbles, and perhaps with corals.
    pub(super) fn furnish(
        &mut self,
        stretch: Range<f32>,
        bed: impl Fn(f32) -> f32 + Copy,
        has_corals: bool,
    ) {
        for x in self.scattered(stretch.clone(), 0.27) {
            let radius = self.between(0.018, 0.05);
            self.rock("stone", vec2(x, bed(x)), radius);
            if has_corals {
                self.coral(vec2(x, bed(x) + 0.8 * radius * self.unit / self.size.y));
            }
        }
        for x in self.scattered(stretch.clone(), 0.33) {
            let end = (x + self.between(0.03, 0.07)).min(stretch.end);
            self.sow("kelp", "water", x..end, bed, 0.16);
        }
        let x = self.between(stretch.start, stretch.end);
        self.block("vent", vec2(x, bed(x)) - Vec2::Y * 2.0 / self.size, vec2(5.0, 3.0));
    }
}
