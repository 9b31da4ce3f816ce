//! A line that counts the cells which cross it in one tick.
//!
//! Most moves are short, and count if their straight path crosses the line. But a pool flows by
//! *transfers*: a cell leaves one surface and turns up at another, however far away, and the cells
//! between stay where they are. A transfer counts if the line parts the liquid between its ends.

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use bevy::math::DVec2;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::{MAX_STEPS, MaterialId};
use crate::algorithms::{Bitmap, Pieces, crossing, is_right_of};

/// A line goes on into a wall for at most this many cells.
const MAX_EXTENSION: i32 = MAX_STEPS as i32 + 8;
/// The side of the square round each end of a line in which a way round it is first looked for.
const NEAR_END: i32 = 12;

#[derive(Debug)]
pub(crate) struct Gate {
    /// The line as it was drawn, in cells.
    drawn: [DVec2; 2],
    /// The line with its ends carried on into any walls there. A move that rounds the corner of a
    /// wall would otherwise seem to pass beside it.
    extended: [DVec2; 2],
    /// The cells from which one turn could reach the line.
    surroundings: IRect,
    /// The index of the only material that counts.
    only: Option<usize>,
    /// Threads add to it in any order, which a sum of whole numbers does not show.
    count: AtomicI64,
}

/// A move of some liquid through a pool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transfer {
    pub from: IVec2,
    pub to: IVec2,
    pub material: MaterialId,
    pub cells: f32,
}

/// Liquid goes round an end of the line, so transfers cannot tell which way it has taken.
pub(crate) struct NotParted;

impl Gate {
    /// What one cell adds to a count. Currents carry fractions of a cell.
    pub(crate) const ONE_CELL: i64 = 1024;

    pub(crate) fn new(
        ends: [IVec2; 2],
        only: Option<usize>,
        is_wall: impl Fn(IVec2) -> bool,
    ) -> Self {
        let drawn @ [first, second] = ends.map(|end| end.as_dvec2());
        let along = (second - first).normalize();
        let extend = |end: DVec2, way: DVec2| {
            let is_walled = |&step: &i32| {
                cells_beside(end + way * (f64::from(step) + 0.5), along).into_iter().any(&is_wall)
            };
            end + way * (0..MAX_EXTENSION).take_while(is_walled).count() as f64
        };
        let extended = [extend(first, -along), extend(second, along)];
        let bounds = IRect::from_corners(extended[0].as_ivec2(), extended[1].as_ivec2());
        let surroundings = bounds.inflate(i32::from(MAX_STEPS) + 2);
        Self { drawn, extended, surroundings, only, count: AtomicI64::new(0) }
    }

    /// The net count so far, in units of [`Self::ONE_CELL`]. Crossings to the right of the line's
    /// direction are positive.
    pub(crate) fn count(&self) -> i64 {
        self.count.load(Relaxed)
    }

    pub(super) fn is_near(&self, area: IRect) -> bool {
        !self.surroundings.intersect(area).is_empty()
    }

    fn add(&self, material: MaterialId, cells: f64) {
        let is_counted =
            material != MaterialId::EMPTY && self.only.is_none_or(|only| only == material.index());
        if is_counted && cells != 0.0 {
            self.count.fetch_add((cells * Self::ONE_CELL as f64).round() as i64, Relaxed);
        }
    }

    pub(super) fn note_move(&self, from: IVec2, to: IVec2, material: MaterialId) {
        self.add(material, crossing(self.extended, [from, to].map(middle_of)) as f64);
    }

    /// The cells on both sides of the line.
    pub(super) fn band(&self) -> impl Iterator<Item = IVec2> {
        let [first, second] = self.extended;
        let along = (second - first).normalize();
        points_along(self.extended, 0.5).flat_map(move |(point, _)| cells_beside(point, along))
    }

    /// Counts the transfers that have gone through the line. `wet` holds every cell that they may
    /// have passed, counted from `origin`.
    pub(crate) fn count_transfers(
        &self,
        origin: IVec2,
        wet: &Bitmap,
        transfers: &[Transfer],
    ) -> Result<(), NotParted> {
        let band: Vec<_> = self.band().filter(|&at| wet.contains(at - origin)).collect();
        if band.is_empty() {
            return Ok(());
        }
        // In open water the liquid goes round close by an end, which is far quicker to find.
        for end in self.extended {
            let corner = end.as_ivec2() - NEAR_END / 2;
            let mut near = Bitmap::covering(IVec2::splat(NEAR_END));
            let places = (0..NEAR_END).flat_map(|y| (0..NEAR_END).map(move |x| IVec2::new(x, y)));
            places.filter(|&at| wet.contains(corner + at - origin)).for_each(|at| near.insert(at));
            self.part(corner, near, &band)?;
        }
        let (pieces, sides) = self.part(origin, wet.clone(), &band)?;
        let lies_right = |at: IVec2| self.has_on_its_right(at);
        let known_side = |at: IVec2| match pieces.at(at - origin) {
            None if wet.contains(at - origin) => Some(lies_right(at)),
            _ => sides.get(&pieces.at_or_beside(at - origin)?).copied(),
        };
        for &Transfer { from, to, material, cells } in transfers {
            // With neither end in liquid that touches the line, a transfer is in another pool.
            let known = [from, to].map(known_side);
            if known != [None; 2] {
                let was_right = known[0].unwrap_or_else(|| lies_right(from));
                let is_right = known[1].unwrap_or_else(|| lies_right(to));
                self.add(material, f64::from(cells) * (f64::from(is_right) - f64::from(was_right)));
            }
        }
        Ok(())
    }

    fn has_on_its_right(&self, cell: IVec2) -> bool {
        is_right_of(self.extended, middle_of(cell))
    }

    /// The pieces of some liquid once the line's `band` is cut out of it, and whether each piece that
    /// touches the band lies to the right.
    fn part(
        &self,
        origin: IVec2,
        mut wet: Bitmap,
        band: &[IVec2],
    ) -> Result<(Pieces, HashMap<usize, bool>), NotParted> {
        let band: Vec<_> = band.iter().filter(|&&at| wet.contains(at - origin)).collect();
        band.iter().for_each(|&&at| wet.remove(at - origin));
        let pieces = Pieces::of(&wet);
        let mut sides = HashMap::new();
        let ways = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
        for next in band.into_iter().flat_map(|&at| ways.map(|way| at + way)) {
            let is_right = self.has_on_its_right(next);
            if let Some(piece) = pieces.at(next - origin)
                && *sides.entry(piece).or_insert(is_right) != is_right
            {
                return Err(NotParted);
            }
        }
        Ok((pieces, sides))
    }

    /// Counts what a current carries through the line in one tick. `liquid_at` gives the material of
    /// a cell that the current carries.
    pub(crate) fn count_current(
        &self,
        liquid_at: impl Fn(IVec2) -> Option<MaterialId>,
        velocity_at: impl Fn(Vec2) -> Vec2,
    ) {
        let [first, second] = self.drawn;
        let along = (second - first).normalize();
        for (point, length) in points_along(self.drawn, 1.0) {
            let liquids = cells_beside(point, along).map(&liquid_at);
            if liquids != [None; 2] {
                let flux = -along.perp_dot(velocity_at(point.as_vec2()).as_dvec2()) * length;
                liquids.into_iter().flatten().for_each(|liquid| self.add(liquid, flux / 2.0));
            }
        }
    }
}

fn middle_of(cell: IVec2) -> DVec2 {
    cell.as_dvec2() + 0.5
}

/// The cells to the left and to the right of a point of a line that runs `along` a unit vector.
fn cells_beside(point: DVec2, along: DVec2) -> [IVec2; 2] {
    [0.5, -0.5].map(|side| (point + along.perp() * side).floor().as_ivec2())
}

/// Cuts a line into equal parts of at most a length, and gives the middle and the length of each.
fn points_along([first, second]: [DVec2; 2], longest: f64) -> impl Iterator<Item = (DVec2, f64)> {
    let length = first.distance(second);
    let parts = (length / longest).ceil();
    let middle = move |nth: u32| first + (second - first) * ((f64::from(nth) + 0.5) / parts);
    (0..parts as u32).map(move |nth| (middle(nth), length / parts))
}
