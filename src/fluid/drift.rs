//! Lets a current or the wind carry grains and gas along, and lift grains from where they lie.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::rules::{Conditions, WATER};
use super::solver::Nodes;
use crate::algorithms::{Bitmap, cells_along};
use crate::sand::{Grid, GridWriter, Material, MaterialId, Matter};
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
/// How many cells one thread plans the moves of at a time.
const CELLS_PER_JOB: usize = 1024;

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

/// Works out how the solved flow of one area moves grains and gas. Places count from the cell
/// `origin` of the world.
pub(super) struct Carrier<'a> {
    pub medium: Medium,
    pub origin: IVec2,
    pub grid: &'a Grid,
    /// The cells that the flow covers.
    pub open: &'a Bitmap,
    pub nodes: &'a Nodes,
    pub conditions: &'a Conditions<'a>,
}

/// The moves that a [`Carrier`] has planned, in the order in which they are to be made.
pub(super) struct Drift {
    medium: Medium,
    origin: IVec2,
    moves: Vec<Move>,
}

struct Move {
    from: IVec2,
    material: MaterialId,
    offset: IVec2,
    /// How many cells to the right it then goes, if it has got anywhere.
    onwards: i32,
}

impl Carrier<'_> {
    /// Plans the moves of the cells that are `adrift` in the flow, and lifts some of those on the top
    /// of the `bed` into it.
    pub(super) fn plan(&self, adrift: &Bitmap, bed: &Bitmap) -> Drift {
        let cores = self.nodes.cores;
        let mut moves = cores.filter_map(
            &self.in_turn(adrift),
            CELLS_PER_JOB,
            #[inline(always)]
            |&at| self.drift(at, packing(adrift, at)),
        );
        let bed = self.in_turn(bed);
        if !bed.is_empty() {
            // No flow is faster than one with the top speed along both axes. The factor is √2, rounded up.
            let fastest = 1.5 * self.nodes.top_speed();
            moves.extend(cores.filter_map(
                &bed,
                CELLS_PER_JOB,
                #[inline(always)]
                |&at| self.lift(at, fastest),
            ));
        }
        Drift { medium: self.medium, origin: self.origin, moves }
    }

    /// The cells of a bitmap in the order in which to move them, which matters because they get in
    /// each other's way. The lowest go first, so that a heap can sink as one. The order within a
    /// row is reversed in every other tick, so that it favours no side.
    fn in_turn(&self, cells: &Bitmap) -> Vec<IVec2> {
        let mut cells = cells.cells();
        if self.conditions.clock.tick.is_multiple_of(2) {
            cells.chunk_by_mut(|a, b| a.y == b.y).for_each(<[IVec2]>::reverse);
        }
        cells
    }

    #[inline(always)]
    fn material_at(&self, at: IVec2) -> MaterialId {
        self.grid.get(self.origin + at).unwrap_or_default().material
    }

    #[inline(always)]
    fn roll(&self, nth: usize, at: IVec2) -> f32 {
        self.conditions.dice.reroll(nth).fraction_at(Purpose::DRIFT, self.origin + at)
    }

    #[inline(always)]
    fn drift(&self, at: IVec2, packing: f32) -> Option<Move> {
        let id = self.material_at(at);
        let material = &self.conditions.materials[id];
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
        let offset = (velocity + dither).floor().as_ivec2();
        (offset != IVec2::ZERO).then_some(Move { from: at, material: id, offset, onwards: 0 })
    }

    /// No flow is faster than `fastest`.
    #[inline(always)]
    fn lift(&self, at: IVec2, fastest: f32) -> Option<Move> {
        let material = self.material_at(at);
        let lifting_speed =
            self.medium.lifting_speed(&self.conditions.materials[material], self.conditions);
        let chance_at =
            |speed: f32| (LIFT_CHANCE * (speed / lifting_speed - 1.0)).min(MAX_LIFT_CHANCE);
        // Most grains stay whatever the flow above them is, which then need not be read.
        let roll = self.roll(0, at);
        if roll >= chance_at(fastest) {
            return None;
        }
        // The flow a node further up counts too: in a real stream, eddies bring it down to the bed.
        let above = (1..=FELT_HEIGHT).map(|height| at + IVec2::Y * height);
        let top = above.take_while(|&cell| self.open.contains(cell)).last()?;
        let [low, high] = [at + IVec2::Y, top].map(|cell| self.nodes.velocity_at(cell));
        let flow = if low.length_squared() > high.length_squared() { low } else { high };
        (roll < chance_at(flow.length())).then(|| {
            let onwards = (flow.x + self.roll(1, at)).floor() as i32;
            let hop = 2.0 + self.roll(2, at) * (HOP * flow.length()).min(MAX_HOP);
            Move { from: at, material, offset: IVec2::Y * hop as i32, onwards }
        })
    }
}

impl Drift {
    /// Makes each move for as far as its way is clear and `open`, by swapping the cell with the liquid
    /// or air there.
    pub(super) fn carry_out(&self, grid: &mut GridWriter, open: &Bitmap, conditions: &Conditions) {
        let Self { medium, origin, .. } = *self;
        let shift = |grid: &mut GridWriter, from: IVec2, offset: IVec2| {
            let is_clear = |&at: &IVec2| {
                open.contains(at)
                    && medium.gives_way(&conditions.materials[grid.get(origin + at).material])
            };
            let to = cells_along(from, from + offset).skip(1).take_while(is_clear).last()?;
            grid.swap(origin + from, origin + to);
            Some(to)
        };
        for &Move { from, material, offset, onwards } in &self.moves {
            // Liquid has moved since the plan was made, and may have taken the cell's place.
            if grid.get(origin + from).material == material
                && let Some(reached) = shift(grid, from, offset)
            {
                shift(grid, reached, IVec2::X * onwards);
            }
        }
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
