//! Numbers the connected pieces of a set of cells.

use std::ops::Range;

use bevy::prelude::*;

use super::{Bitmap, join_sets, root_of};

/// Cells are in one piece if a chain of cells that share edges joins them.
pub(crate) struct Pieces {
    /// The runs of cells, bottom row first and from left to right.
    runs: Vec<Range<i32>>,
    /// The index of each row's first run, followed by the number of runs.
    row_starts: Vec<usize>,
    /// For each run, the lowest index among the runs of its piece.
    firsts: Vec<u32>,
}

impl Pieces {
    #[inline(always)]
    pub(crate) fn of(cells: &Bitmap) -> Self {
        let mut runs: Vec<Range<i32>> = Vec::with_capacity(4 * cells.height());
        let mut firsts = Vec::with_capacity(runs.capacity());
        let mut row_starts = Vec::with_capacity(cells.height() + 1);
        row_starts.push(0);
        let mut below = 0;
        for y in 0..cells.height() as i32 {
            let row_start = runs.len();
            cells.for_each_run(y, |run| {
                let index = runs.len() as u32;
                firsts.push(index);
                while below < row_start && runs[below].end <= run.start {
                    below += 1;
                }
                for touching in (below..row_start).take_while(|&it| runs[it].start < run.end) {
                    join_sets(&mut firsts, [touching as u32, index]);
                }
                runs.push(run);
            });
            below = row_start;
            row_starts.push(runs.len());
        }
        for run in 0..firsts.len() {
            firsts[run] = root_of(&mut firsts, run as u32);
        }
        Self { runs, row_starts, firsts }
    }

    /// An upper bound on the numbers of the pieces, for the size of a table with an entry for each.
    pub(crate) fn limit(&self) -> usize {
        self.runs.len()
    }

    /// The number of the piece that a cell is in.
    #[inline(always)]
    pub(crate) fn at(&self, cell: IVec2) -> Option<usize> {
        let y = usize::try_from(cell.y).ok()?;
        let row = *self.row_starts.get(y)?..*self.row_starts.get(y + 1)?;
        let runs = &self.runs[row.clone()];
        let nth = runs.partition_point(|run| run.end <= cell.x);
        runs.get(nth)?.contains(&cell.x).then(|| self.firsts[row.start + nth] as usize)
    }

    /// The piece that a cell is in or, failing that, shares an edge with.
    #[inline(always)]
    pub(crate) fn at_or_beside(&self, cell: IVec2) -> Option<usize> {
        self.at(cell).or_else(|| self.beside(cell))
    }

    fn beside(&self, cell: IVec2) -> Option<usize> {
        let ways = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y];
        ways.into_iter().find_map(|way| self.at(cell + way))
    }
}
