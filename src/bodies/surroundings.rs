//! Reads the cells round one body into bitmaps, one for each kind of cell.

use std::ops::Range;

use bevy::math::FloatOrd;
use bevy::prelude::*;

use super::body::Body;
use super::ground::Ground;
use crate::algorithms::{Bitmap, CellMask, bits_within};
use crate::sand::{Flag, Grid, TILE};

/// The bitmaps reach at least this many cells beyond the body, which is further than it moves or
/// looks in a tick.
const MARGIN: i32 = 8;
/// The distance in cells within which [`Surroundings::nearest`] looks.
const SEARCHED: i32 = 2;

/// The cells round a body, by kind. Places in the bitmaps count from the cell `origin` of the
/// world.
#[derive(Clone)]
pub(super) struct Surroundings {
    pub origin: IVec2,
    pub own: Bitmap,
    /// The cells of other bodies.
    pub others: Bitmap,
    /// The cells that the body cannot push aside: fixed cells, the world's edge, and powder that
    /// lies on those or on another body.
    pub ground: Bitmap,
    /// The powder that is not ground, and that the body can therefore push aside.
    pub grains: Bitmap,
    pub liquid: Bitmap,
    pub gas: Bitmap,
    pub empty: Bitmap,
    pub plants: Bitmap,
    /// The places in the world of each of the body's hollows.
    pub hollows: Vec<Vec<IVec2>>,
    /// Whether any ground is near enough to be touched in this tick, and whether any of that is
    /// powder.
    pub has_ground: bool,
    pub has_bed: bool,
}

impl Surroundings {
    pub(super) fn read(body: &Body, grid: &Grid, ground: &Ground, owned: &CellMask) -> Self {
        // A wide body displaces more liquid, which needs room, and carries a higher heap.
        let bounds = body.footprint.bounds;
        let wide = MARGIN.max(bounds.width() / 2 + 4);
        let low = bounds.min - IVec2::new(wide, MARGIN);
        let high = bounds.max + wide;
        let origin = low.with_x(low.x.div_euclid(TILE as i32) * TILE as i32);
        let blank = Bitmap::covering(high - origin);
        let mut own = blank.clone();
        body.footprint.places.iter().for_each(|place| own.insert(place - origin));
        let mut it = Self {
            origin,
            own,
            others: blank.clone(),
            ground: blank.clone(),
            grains: blank.clone(),
            liquid: blank.clone(),
            gas: blank.clone(),
            empty: blank.clone(),
            plants: blank,
            hollows: body.hollows_in(&body.footprint, body.footprint_angle),
            has_ground: false,
            has_bed: false,
        };
        for column in 0..it.own.columns() {
            let left = origin.x + (column * TILE) as i32;
            let in_world = bits_within(left, 0..grid.size().x);
            let in_reach = bits_within(left, low.x..high.x) & in_world;
            let near = bits_within(left, bounds.min.x - MARGIN..bounds.max.x + MARGIN);
            // The rows below these are not read, so powder in the lowest row is assumed to lie on
            // something firm.
            let mut bears = u64::MAX;
            for y in 0..it.own.height() {
                let start = IVec2::new(left, origin.y + y as i32);
                let Some(bits) = grid.row_bits(start) else {
                    *it.ground.word_mut(column, y) = u64::MAX;
                    it.has_ground = true;
                    continue;
                };
                let fixed = ground.fixed.word(start);
                let of_bodies = owned.word(start);
                let others = of_bodies & !it.own.word(column, y);
                let bed = bits.powders() & bears;
                bears = fixed | bed | others;
                it.has_ground |= (fixed | bed | !in_world) & near != 0;
                it.has_bed |= bed & near != 0;
                *it.others.word_mut(column, y) = others;
                *it.ground.word_mut(column, y) = fixed | bed | !in_world;
                *it.grains.word_mut(column, y) = bits.powders() & !bed & in_reach;
                *it.liquid.word_mut(column, y) = bits.liquids() & in_reach;
                *it.gas.word_mut(column, y) = bits.gases() & in_reach;
                *it.empty.word_mut(column, y) = !bits.cells(Flag::Filled) & in_reach;
                *it.plants.word_mut(column, y) = bits.solids() & !fixed & !of_bodies & in_reach;
            }
        }
        it
    }

    /// The places near the body that are empty, or hold something that it can push aside.
    pub(super) fn yielding(&self) -> Bitmap {
        &self.grains | &self.liquid | &self.gas | &self.empty
    }

    /// The places in the body's hollows.
    pub(super) fn sealed(&self) -> Bitmap {
        let mut sealed = self.own.cleared();
        self.hollows.iter().flatten().for_each(|at| sealed.insert(at - self.origin));
        sealed
    }

    /// The x from the first of the body's cells in a row to the last, if it has any there.
    pub(super) fn span(&self, y: i32) -> Option<Range<i32>> {
        let mut span: Option<Range<i32>> = None;
        self.own.for_each_run(y, |run| span = Some(span.as_ref().unwrap_or(&run).start..run.end));
        span
    }

    /// Each body of air that the body holds under liquid, as an upturned cup does: one that is not
    /// sealed in, but lies wholly between the body's cells in its rows.
    pub(super) fn cupped_air(&self) -> Vec<Bitmap> {
        let mut between = self.own.cleared();
        for y in 0..self.own.height() as i32 {
            let Some(span) = self.span(y) else { continue };
            for column in 0..between.columns() {
                *between.word_mut(column, y as usize) =
                    bits_within((column * TILE) as i32, span.clone());
            }
        }
        let airy = (&self.empty | &self.gas) - &self.sealed();
        let mut seeds = self.liquid.select(&(&airy & &between), |it| it.below);
        let mut cupped = Vec::new();
        while let Some(seed) = seeds.first() {
            let air = airy.flooded_from(seed);
            seeds = &seeds - &air;
            if (&air - &between).is_empty() {
                cupped.push(air);
            }
        }
        cupped
    }

    /// These surroundings as if some places that yield were part of the body.
    pub(super) fn with_own(&self, places: &Bitmap) -> Self {
        Self {
            own: &self.own | places,
            grains: &self.grains - places,
            liquid: &self.liquid - places,
            gas: &self.gas - places,
            empty: &self.empty - places,
            ..self.clone()
        }
    }

    /// The cell of one of these bitmaps that is nearest to a point, if any is near it. Both are in
    /// the world's coordinates.
    pub(super) fn nearest(&self, kind: &Bitmap, point: Vec2) -> Option<IVec2> {
        let middle = point.round().as_ivec2();
        let steps = || -SEARCHED..=SEARCHED;
        let near = steps().flat_map(|y| steps().map(move |x| middle + IVec2::new(x, y)));
        near.filter(|at| kind.contains(at - self.origin))
            .min_by_key(|at| FloatOrd(at.as_vec2().distance_squared(point)))
    }

    /// The grains that the body carries: those that lie on it, or on other such grains.
    pub(super) fn cargo(&self) -> Vec<IVec2> {
        if self.grains.is_empty() {
            return Vec::new();
        }
        let mut cargo = self.own.cleared();
        for column in 0..cargo.columns() {
            for y in 1..cargo.height() {
                let bears = self.own.word(column, y - 1) | cargo.word(column, y - 1);
                *cargo.word_mut(column, y) = self.grains.word(column, y) & bears;
            }
        }
        cargo.cells()
    }
}
