//! Lets a current or the wind carry grains and gas along, and lift grains from where they lie.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::rules::{Conditions, WATER};
use super::solver::Nodes;
use crate::algorithms::{Bitmap, cells_along};
use crate::sand::{GridWriter, Material, Matter};
use crate::tick::Purpose;

/// A material with at most this density moves as fast as the wind. Snow does, and ash nearly does.
const BLOWN_FREELY: f32 = 400.0;
/// The chance that a grain is lifted in a tick by a flow of twice its lifting speed. A faster flow
/// raises the chance up to [`MAX_LIFT_CHANCE`].
const LIFT_CHANCE: f32 = 0.12;
const MAX_LIFT_CHANCE: f32 = 0.5;
/// The flow up to this many cells above the bed counts towards lifting its grains.
const FELT_HEIGHT: i32 = 6;
/// A lifted grain may hop this many cells higher for each cell a tick of the flow's speed, up to
/// [`MAX_HOP`] cells.
const HOP: f32 = 4.0;
const MAX_HOP: f32 = 8.0;
/// The random vertical speed of a drifting grain, as a share of its speed along the flow. It stands
/// for eddies that are too small for the nodes.
const SCATTER: f32 = 0.5;
/// How fast those eddies raise a grain in a flow of twice its lifting speed, in cells a tick.
const UPDRAUGHT: f32 = 0.3;

/// What it is that flows, and carries cells along.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Medium {
    Liquid,
    Air,
}

impl Medium {
    /// The share of the flow's velocity that a cell takes on.
    fn grip_on(self, material: &Material) -> f32 {
        match self {
            Self::Liquid => (WATER / material.density).min(1.0),
            Self::Air => (BLOWN_FREELY / material.density).min(1.0).squared(),
        }
    }

    /// The least speed of flow that lifts a grain from the bed, in cells a tick. In a liquid it
    /// grows with the square root of the grain's submerged weight, as Shields found.
    fn lifting_speed(self, material: &Material, conditions: &Conditions) -> f32 {
        let at_gravity_one = match self {
            Self::Liquid => 2.2 * (material.density / WATER - 1.0).max(0.02).sqrt(),
            Self::Air => material.density.max(100.0) / 150.0,
        };
        // A bed of thick liquid holds together, so it takes twice the speed to lift.
        let cohesion = if material.phase == Matter::Liquid { 2.0 } else { 1.0 };
        at_gravity_one * cohesion * conditions.ripple_speed()
    }

    /// The fastest that eddies raise a grain, in cells a tick. In a liquid that is faster than sand
    /// sinks, so a torrent keeps its sand aloft.
    fn max_updraught(self) -> f32 {
        match self {
            Self::Liquid => 2.0 * UPDRAUGHT,
            Self::Air => UPDRAUGHT,
        }
    }

    /// Whether a cell that is carried can take the place of this material.
    fn gives_way(self, material: &Material) -> bool {
        match self {
            Self::Liquid => material.is_runny() || material.phase == Matter::Empty,
            Self::Air => material.phase == Matter::Empty,
        }
    }
}

/// Moves grains and gas by the solved flow of one area. Places count from the cell `origin` of the
/// world.
pub(super) struct Carrier<'a> {
    pub medium: Medium,
    pub origin: IVec2,
    /// The cells that the flow covers.
    pub open: &'a Bitmap,
    pub nodes: &'a Nodes,
    pub conditions: &'a Conditions<'a>,
}

impl Carrier<'_> {
    /// Moves the cells that are `adrift` in the flow, and lifts some of those on the top of the
    /// `bed` into it.
    #[inline(always)]
    pub(super) fn carry(&self, grid: &mut GridWriter, adrift: &Bitmap, bed: &Bitmap) {
        for at in self.in_turn(adrift) {
            self.drift(grid, at, packing(adrift, at));
        }
        if bed.is_empty() {
            return;
        }
        // No flow is faster than one with the top speed along both axes. The factor is √2, rounded up.
        let fastest = 1.5 * self.nodes.top_speed();
        for at in self.in_turn(bed) {
            let lifting_speed =
                self.medium.lifting_speed(self.material_at(grid, at), self.conditions);
            if lifting_speed < fastest {
                self.lift(grid, at, lifting_speed);
            }
        }
    }

    /// The cells of a bitmap in the order in which to move them, which matters because they get in
    /// each other's way. The lowest go first, so that a heap can sink as one. The order within a
    /// row is reversed in every other tick, so that it favours no side.
    #[inline(always)]
    fn in_turn(&self, cells: &Bitmap) -> Vec<IVec2> {
        let mut cells = cells.cells();
        if self.conditions.clock.tick.is_multiple_of(2) {
            cells.chunk_by_mut(|a, b| a.y == b.y).for_each(<[IVec2]>::reverse);
        }
        cells
    }

    #[inline(always)]
    fn material_at(&self, grid: &GridWriter, at: IVec2) -> &Material {
        &self.conditions.materials[grid.get(self.origin + at).material]
    }

    #[inline(always)]
    fn roll(&self, nth: usize, at: IVec2) -> f32 {
        self.conditions.dice.reroll(nth).fraction_at(Purpose::DRIFT, self.origin + at)
    }

    #[inline(always)]
    fn drift(&self, grid: &mut GridWriter, at: IVec2, packing: f32) {
        let material = self.material_at(grid, at);
        if self.medium.gives_way(material) {
            return;
        }
        let flow = self.nodes.velocity_at(at);
        // In a liquid, a heap is part of the flow. Only a lone grain lags behind it and is tossed about.
        let packing = if self.medium == Medium::Liquid { packing } else { 0.0 };
        let mut velocity = flow * self.medium.grip_on(material).lerp(1.0, packing);
        if material.phase != Matter::Gas {
            let speed = flow.length();
            let excess = speed / self.medium.lifting_speed(material, self.conditions) - 1.0;
            let updraught = (UPDRAUGHT * excess).clamp(0.0, self.medium.max_updraught());
            let scatter = SCATTER * velocity.length() * (self.roll(2, at) - 0.5);
            velocity.y += (updraught + scatter) * (1.0 - packing);
        }
        let dither = Vec2::new(self.roll(0, at), self.roll(1, at));
        self.shift(grid, at, (velocity + dither).floor().as_ivec2());
    }

    #[inline(always)]
    fn lift(&self, grid: &mut GridWriter, at: IVec2, lifting_speed: f32) {
        // The flow a node further up counts too: in a real stream, eddies bring it down to the bed.
        let above = (1..=FELT_HEIGHT).map(|height| at + IVec2::Y * height);
        let Some(top) = above.take_while(|&cell| self.open.contains(cell)).last() else { return };
        let [low, high] = [at + IVec2::Y, top].map(|cell| self.nodes.velocity_at(cell));
        let flow = if low.length_squared() > high.length_squared() { low } else { high };
        let chance = (LIFT_CHANCE * (flow.length() / lifting_speed - 1.0)).min(MAX_LIFT_CHANCE);
        if chance > 0.0 && self.roll(0, at) < chance {
            let downstream = (flow.x + self.roll(1, at)).floor() as i32;
            let hop = 2.0 + self.roll(2, at) * (HOP * flow.length()).min(MAX_HOP);
            let raised = self.shift(grid, at, IVec2::Y * hop as i32);
            if raised != at {
                self.shift(grid, raised, IVec2::X * downstream);
            }
        }
    }

    /// Moves a cell along an offset for as far as the way is clear, by swapping it with the liquid
    /// or air there. Returns the place where it ends.
    #[inline(always)]
    fn shift(&self, grid: &mut GridWriter, from: IVec2, offset: IVec2) -> IVec2 {
        let is_clear = |at: &IVec2| {
            self.open.contains(*at) && self.medium.gives_way(self.material_at(grid, *at))
        };
        let to = cells_along(from, from + offset).skip(1).take_while(is_clear).last();
        to.inspect(|&to| grid.swap(self.origin + from, self.origin + to)).unwrap_or(from)
    }
}

/// How tightly a cell is packed among others: from 0 if it is alone or nearly so, to 1 if it is
/// inside a heap.
#[inline(always)]
pub(super) fn packing(cells: &Bitmap, at: IVec2) -> f32 {
    (cells.count_around(at).saturating_sub(2) as f32 / 4.0).min(1.0)
}

/// The *bed*: the grains that lie on a wall, or on other grains that do. A wall is any cell that is
/// not in `unwalled`.
#[inline(always)]
pub(super) fn lying_on(unwalled: &Bitmap, grains: &Bitmap) -> Bitmap {
    let mut bed = grains.clone();
    for y in 1..grains.height() {
        for column in 0..grains.columns() {
            let support = !unwalled.word(column, y - 1) | bed.word(column, y - 1);
            *bed.word_mut(column, y) &= support;
        }
    }
    bed
}

/// The cells that lie under something outside `unwalled`, or under other such cells.
#[inline(always)]
pub(super) fn lying_under(unwalled: &Bitmap, cells: &Bitmap) -> Bitmap {
    let mut caught = cells.clone();
    for y in (0..cells.height() - 1).rev() {
        for column in 0..cells.columns() {
            let lid = !unwalled.word(column, y + 1) | caught.word(column, y + 1);
            *caught.word_mut(column, y) &= lid;
        }
    }
    caught
}
