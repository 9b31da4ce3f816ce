//! Finds new places for the cells that are in a body's way.
//!
//! Each such cell stays in its own pool or heap, and so on its own side of a hull, and takes the
//! lowest free place there. A hole that the body leaves in a pool is filled from the top of that
//! pool.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::prelude::*;

use super::pieces::SIDES;
use super::surroundings::Surroundings;
use crate::algorithms::Bitmap;

/// A plan of where each displaced cell goes. Places count from the origin of the [`Surroundings`].
pub(super) struct DisplacementPlan {
    /// The old and the new place of each cell that moves.
    pub moves: Vec<[IVec2; 2]>,
    /// The places that held no wall, and no part of the body, before it moved.
    unwalled: Bitmap,
    /// The places whose present cells have to leave.
    evicted: Bitmap,
    /// The evicted places whose cells are already provided for, so that levelling their pool skips
    /// them.
    carried: Bitmap,
    /// The places that the body or an evicted cell leaves, and that the body does not cover.
    vacated: Bitmap,
    /// The places that will be empty unless a cell is sent there.
    free: Bitmap,
    /// The evicted cells that have found no place on their own side of the body.
    pub trapped: Vec<IVec2>,
    /// Of two places at one height, the one nearer to this x is taken first.
    middle: i32,
}

impl DisplacementPlan {
    /// Starts a plan for a body that ends up in the places `covered`, and passes through those
    /// `swept`.
    pub(super) fn new(
        around: &Surroundings,
        covered: &Bitmap,
        swept: &Bitmap,
        middle: i32,
    ) -> Self {
        let unwalled = around.yielding();
        let evicted = swept & &unwalled;
        let vacated = (&around.own | &evicted) - covered;
        let free = (&around.empty - covered) | &vacated;
        let carried = covered.cleared();
        Self {
            moves: Vec::new(),
            unwalled,
            evicted,
            carried,
            vacated,
            free,
            trapped: Vec::new(),
            middle,
        }
    }

    /// The places that held a cell before the move, and that the plan leaves empty.
    pub(super) fn holes(&self) -> Vec<IVec2> {
        (&self.vacated & &self.free).cells()
    }

    fn send(&mut self, from: IVec2, to: IVec2) {
        self.moves.push([from, to]);
        if self.free.contains(to) {
            self.free.remove(to);
        } else {
            self.evicted.insert(to);
        }
    }

    /// Takes the cell out of a place that the body does not enter, so that it can fill a hole
    /// elsewhere.
    fn vacate(&mut self, at: IVec2) {
        self.evicted.insert(at);
        self.carried.insert(at);
        self.vacated.insert(at);
        self.free.insert(at);
    }

    /// The places that a cell can be sent to: the free ones, and those of `lighter` cells, which
    /// are then evicted in their turn.
    fn open(&self, lighter: &Bitmap) -> Bitmap {
        &self.free | &(lighter - &self.evicted)
    }

    /// Lifts and lowers each column of grains with the body under it, so that a heap keeps its form.
    pub(super) fn carry_by_columns(&mut self, grains: &Bitmap, lighter: &Bitmap) {
        let mut heap = grains - &self.evicted;
        let top_from = |heap: &Bitmap, at: IVec2| {
            (1..).map(|height| at + IVec2::Y * height).take_while(|&at| heap.contains(at)).last()
        };
        for hole in heap.select(&self.vacated, |it| it.above).cells() {
            if let Some(top) = top_from(&heap, hole) {
                heap.remove(top);
                self.vacate(top);
                self.send(top, hole);
            }
        }
        let mut open = &self.open(lighter) - &self.vacated;
        let mut piled = grains - &self.carried;
        for grain in (&piled & &self.evicted).cells() {
            let above = top_from(&piled, grain).unwrap_or(grain) + IVec2::Y;
            if open.contains(above) {
                open.remove(above);
                piled.insert(above);
                self.carried.insert(grain);
                self.send(grain, above);
            }
        }
    }

    /// Plans the moves in each pool or heap of one `kind` of cell that the body disturbs. Those
    /// cells may push out `lighter` ones. With `fills_holes`, they also flow into the places that
    /// the body leaves.
    pub(super) fn make_room(&mut self, kind: &Bitmap, lighter: &Bitmap, fills_holes: bool) {
        if kind.is_empty() {
            return;
        }
        let mut touched = &(kind & &self.evicted) - &self.carried;
        if fills_holes {
            touched = &touched | &self.vacated.grown(kind);
        }
        while let Some(seed) = touched.first() {
            let pool = kind.flooded_from(seed);
            touched = &touched - &pool;
            let left_over = self.level(&pool, lighter, fills_holes);
            if !left_over.is_empty() {
                self.scatter(left_over, seed, lighter);
            }
        }
    }

    /// Sends a pool's evicted cells to the lowest open places beside it, and fills holes from its
    /// surface. Returns the evicted cells for which there is no such place.
    fn level(&mut self, pool: &Bitmap, lighter: &Bitmap, fills_holes: bool) -> Vec<IVec2> {
        let mut leaving = (&(pool & &self.evicted) - &self.carried).cells();
        let kept = pool - &self.evicted;
        let open = self.open(lighter);
        // A vacated place next to an evicted cell may lie on the other side of the body's wall, so
        // a vacated place is offered only if it touches a cell that stays.
        let untouched = &open - &self.vacated;
        let mut offered = &kept.grown(&open) | &pool.grown(&untouched);
        let middle = self.middle;
        let rank = |at: IVec2| Reverse((at.y, (at.x - middle).abs(), at.x));
        let mut lowest_first: BinaryHeap<_> = offered.cells().into_iter().map(rank).collect();
        let mut surface = None;

        while let Some(Reverse((y, _, x))) = lowest_first.pop() {
            let to = IVec2::new(x, y);
            if let Some(from) = leaving.pop() {
                self.send(from, to);
            } else if !fills_holes {
                break;
            } else if self.vacated.contains(to) {
                let surface = surface.get_or_insert_with(|| {
                    let mut cells = untouched.select(&kept, |it| it.above).cells();
                    cells.sort_by_key(|at| (at.y, Reverse((at.x - middle).abs())));
                    cells
                });
                let Some(from) = surface.pop().filter(|top| top.y > y) else { break };
                self.vacate(from);
                self.send(from, to);
            } else {
                continue;
            }
            for next in SIDES.map(|side| to + side) {
                // The search goes downwards only within the space that the body has left.
                // Elsewhere, falling is left to the sand's rules.
                let is_open = open.contains(next) && (next.y >= y || self.vacated.contains(next));
                if is_open && !offered.contains(next) {
                    offered.insert(next);
                    lowest_first.push(rank(next));
                }
            }
        }
        leaving
    }

    /// Sends each cell to the nearest open place that it could have reached before the body moved.
    fn scatter(&mut self, cells: Vec<IVec2>, seed: IVec2, lighter: &Bitmap) {
        let side = self.unwalled.flooded_from(seed);
        let open = self.open(lighter);
        // A cell that the body has not swept is still on the same side of it, and so is any place
        // next to that cell.
        let mut places = (&side - &self.evicted).grown(&open).cells();
        for from in cells {
            match take_nearest(&mut places, from) {
                Some(to) => self.send(from, to),
                None => self.trapped.push(from),
            }
        }
    }

    /// Places the trapped cells. Each moves along with the body if it can, as a cell in a pocket
    /// does, and otherwise seeps to the nearest place that is left. Returns how many cells of
    /// liquid have seeped.
    pub(super) fn settle_the_rest(&mut self, shift: IVec2, liquid: &Bitmap) -> usize {
        if self.trapped.is_empty() {
            return 0;
        }
        let mut seeping = Vec::new();
        for from in std::mem::take(&mut self.trapped) {
            if self.vacated.contains(from + shift) && self.free.contains(from + shift) {
                self.send(from, from + shift);
            } else {
                seeping.push(from);
            }
        }
        // The body leaves as many places as it takes, so there is a hole for every one of these
        // cells, unless turning has made a hollow larger.
        let mut holes = self.holes();
        for &from in &seeping {
            match take_nearest(&mut holes, from + shift) {
                Some(to) => self.send(from, to),
                None => self.trapped.push(from),
            }
        }
        seeping.into_iter().filter(|&at| liquid.contains(at)).count()
    }
}

/// Removes and returns the place that is nearest to another.
pub(super) fn take_nearest(places: &mut Vec<IVec2>, to: IVec2) -> Option<IVec2> {
    let nearest = (0..places.len()).min_by_key(|&nth| places[nth].distance_squared(to))?;
    Some(places.swap_remove(nearest))
}
