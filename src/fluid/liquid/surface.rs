//! Finds the shape that a set of cells has after a tick in the flow.
//!
//! Cells in a packed lattice cannot all move, and need not: only the outline shows. So the two ends
//! of each run of cells shift by the speed there, along every row and along every column.

use std::ops::Range;

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::Nodes;
use crate::tick::{Dice, Purpose};

/// 2^32 divided by the golden ratio. Its multiples, modulo 2^32, are spread evenly.
const GOLDEN: u32 = 0x9e37_79b9;

/// Surface tension holds liquid in a pipe of up to this many cells across.
pub(super) const CAPILLARY_BORE: i32 = 6;

/// How many runs of cells one thread shifts at a time.
const RUNS_PER_JOB: usize = 256;

/// The columns from wall to wall beside a cell, if it lies in such a narrow pipe.
#[inline(always)]
pub(super) fn capillary_at(open: &Bitmap, at: IVec2) -> Option<Range<i32>> {
    let [row] = open.rows_from(at - IVec2::X * CAPILLARY_BORE);
    let to_left = (row << (64 - CAPILLARY_BORE)).leading_ones() as i32;
    let to_right = (row >> (CAPILLARY_BORE + 1)).trailing_ones() as i32;
    (to_left + to_right < CAPILLARY_BORE).then(|| at.x - to_left..at.x + to_right + 1)
}

/// Moves the outline of a set of cells by the flow of one area.
pub(super) struct Outline<'a> {
    pub origin: IVec2,
    /// The cells that a run may extend over.
    pub passable: &'a Bitmap,
    pub nodes: &'a Nodes,
    pub conditions: &'a Conditions<'a>,
}

/// A run of cells along a row or a column.
struct Run {
    /// The y of the row, or the x of the column.
    line: i32,
    cells: Range<i32>,
}

impl Outline<'_> {
    /// Returns the shape after a tick, which has about as many cells, and a bitmap of every cell
    /// that it covered on its way.
    pub(super) fn moved(&self, shape: &Bitmap) -> (Bitmap, Bitmap) {
        let mut swept = shape.clone();
        let mut shape = shape.clone();
        // The axes take turns to go first, so that neither is favoured.
        let first = (self.conditions.clock.tick % 2) as usize;
        for axis in [first, 1 - first] {
            self.shift(&mut shape, axis, &mut swept);
        }
        (shape, swept)
    }

    /// Shifts the ends of every run along one axis.
    fn shift(&self, shape: &mut Bitmap, axis: usize, swept: &mut Bitmap) {
        let cell =
            |line, along| if axis == 0 { IVec2::new(along, line) } else { IVec2::new(line, along) };
        let runs = self.nodes.cores.widen(
            #[inline(always)]
            || runs_along(axis, shape),
        );
        let shifts = self.nodes.cores.filter_map(
            &runs,
            RUNS_PER_JOB,
            #[inline(always)]
            |&Run { line, ref cells }| {
                let new = self.shifted_run(axis, cells.clone(), |along| cell(line, along));
                (new != *cells).then(|| (line, cells.clone(), new))
            },
        );
        // One run may enter cells that another leaves, so all leave before any enters.
        for (line, old, new) in &shifts {
            for left in [old.start..new.start.min(old.end), new.end.max(old.start)..old.end] {
                left.for_each(|along| shape.remove(cell(*line, along)));
            }
        }
        for (line, old, new) in shifts {
            for along in (new.start..old.start).chain(old.end..new.end) {
                swept.insert(cell(line, along));
                if new.contains(&along) {
                    shape.insert(cell(line, along));
                }
            }
        }
    }

    #[inline(always)]
    fn shifted_run(&self, axis: usize, run: Range<i32>, cell: impl Fn(i32) -> IVec2) -> Range<i32> {
        let is_passable = |along: i32| self.passable.contains(cell(along));
        let wanted_start = run.start + self.shift_of_end(axis, &run, false, &cell);
        let wanted_end = run.end + self.shift_of_end(axis, &run, true, &cell);

        let mut reached = run.clone();
        while reached.start > wanted_start && is_passable(reached.start - 1) {
            reached.start -= 1;
        }
        while reached.end < wanted_end && is_passable(reached.end) {
            reached.end += 1;
        }
        // A run keeps at least a cell, so that a thin sheet stays whole.
        let start = wanted_start.clamp(reached.start, reached.end - 1);
        let end = wanted_end.clamp(reached.start + 1, reached.end);
        if start < end { start..end } else { (start + end - 1) / 2..(start + end + 1) / 2 }
    }

    /// By how many cells the flow moves the start of a run, or its far end.
    #[inline(always)]
    fn shift_of_end(
        &self,
        axis: usize,
        run: &Range<i32>,
        is_far_end: bool,
        cell: impl Fn(i32) -> IVec2,
    ) -> i32 {
        let (last, beyond, edge) =
            if is_far_end { (run.end - 1, run.end, 1.0) } else { (run.start, run.start - 1, 0.0) };
        // An end that touches a wall stays put if its node is liquid, or a siphon would break.
        // Only a thin film comes away from a wall.
        if !self.passable.contains(cell(beyond))
            && self.nodes.is_fluid[self.nodes.owner_of(cell(last)).0] > 0.0
        {
            return 0;
        }
        match capillary_at(self.passable, cell(last)) {
            Some(bore) if axis == 0 && bore == *run => 0,
            // A meniscus moves as one, or air would creep up one side of a straw while the liquid
            // ran down the other.
            Some(bore) if axis == 1 => {
                let speeds =
                    bore.clone().map(|x| self.nodes.speed_at(1, IVec2::new(x, last), edge));
                (speeds.sum::<f32>() / bore.len() as f32 + self.dither(1, bore.start)).floor()
                    as i32
            }
            _ => {
                let dither = self.dither(axis, cell(last)[1 - axis]);
                (self.nodes.speed_at(axis, cell(last), edge) + dither).floor() as i32
            }
        }
    }

    /// The offset from 0 to 1 that is added to a speed before it is rounded down to whole cells.
    /// For each row or column it is spread evenly over time, so that slow liquid creeps steadily.
    /// White noise would make its surface boil.
    #[inline(always)]
    fn dither(&self, axis: usize, line: i32) -> f32 {
        let clock = self.conditions.clock;
        let line = IVec2::new(self.origin[1 - axis] + line, axis as i32);
        let phase = Dice::new(clock.seed, 0).roll_at(Purpose::DITHER, line) as u32;
        let turn = phase.wrapping_add((clock.tick as u32).wrapping_mul(GOLDEN));
        (turn >> 16) as f32 / 65536.0
    }
}

#[inline(always)]
fn runs_along(axis: usize, shape: &Bitmap) -> Vec<Run> {
    let mut runs = Vec::with_capacity(4 * shape.height());
    if axis == 0 {
        for line in 0..shape.height() as i32 {
            shape.for_each_run(line, |cells| runs.push(Run { line, cells }));
        }
    } else {
        shape.for_each_upright_run(|line, cells| runs.push(Run { line, cells }));
    }
    runs
}
