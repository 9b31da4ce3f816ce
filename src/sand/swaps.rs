//! Swaps many cells at once, on several threads.

use bevy::prelude::*;

use super::{Cell, GridWriter, TILE, Transfer};
use crate::algorithms::Workers;

/// How many pairs of cells one thread reads at a time.
const PAIRS_PER_JOB: usize = 1024;
/// How many columns of tiles one thread writes at a time. A write also wakes cells in the column on
/// either side, so with fewer, two threads could reach into the same.
const COLUMNS_PER_JOB: usize = 2;

impl GridWriter<'_> {
    /// Does what [`Self::swap_in_pool`] does, for some pairs of places of which no two share one. Returns
    /// the cells that each pair held before. The writer must have all columns of the grid.
    pub(crate) fn swap_all_in_pools(
        &mut self,
        pairs: &[[IVec2; 2]],
        transfers: &mut Vec<Transfer>,
        workers: Workers,
    ) -> Vec<[Cell; 2]> {
        for &[a, b] in pairs {
            self.note_transfer(a, b, transfers);
            self.note_transfer(b, a, transfers);
        }
        let held = workers.map_items(pairs, PAIRS_PER_JOB, |&[a, b]| [self.get(a), self.get(b)]);
        let arrivals = pairs
            .iter()
            .zip(&held)
            .flat_map(|(&[a, b], &[from_a, from_b])| [(a, from_b), (b, from_a)]);
        if workers.would_share(pairs.len(), PAIRS_PER_JOB) {
            self.set_by_columns(arrivals, workers);
        } else {
            arrivals.for_each(|(at, cell)| self.set(at, cell));
        }
        held
    }

    /// The even groups of columns are written first, and then the odd ones.
    fn set_by_columns(&mut self, cells: impl Iterator<Item = (IVec2, Cell)>, workers: Workers) {
        let columns = (self.width() as usize).div_ceil(TILE);
        let mut groups = vec![Vec::new(); columns.div_ceil(COLUMNS_PER_JOB)];
        cells
            .for_each(|(at, cell)| groups[at.x as usize / TILE / COLUMNS_PER_JOB].push((at, cell)));
        for pass in 0..2 {
            let mut rest = self.reborrow();
            let own = groups.iter().enumerate().skip(pass).step_by(2);
            let jobs = own.filter(|(_, cells)| !cells.is_empty()).map(|(nth, cells)| {
                let first = nth * COLUMNS_PER_JOB;
                let in_reach = first.saturating_sub(1)..(first + COLUMNS_PER_JOB + 1).min(columns);
                (rest.split_off(in_reach), cells)
            });
            workers.for_each(jobs, |(mut writer, cells)| {
                cells.iter().for_each(|&(at, cell)| writer.set(at, cell));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use rand::seq::SliceRandom;

    use super::*;
    use crate::sand::Gate;
    use crate::testing::{Tank, rng};

    #[test]
    fn swapping_on_many_threads_leaves_the_cells_and_their_wakefulness_as_single_swaps_do() {
        for width in [60, 129, 450] {
            let mut tank = Tank::new(&format!(
                "world = {{ width = {width}, height = 90 }}
                paint = [{{ material = 'stone', rect = [0, 0, {width}, 90], density = 0.5 }}]"
            ));
            assert!(tank.run(3).is_asleep());
            let mut places: Vec<_> =
                (0..width).flat_map(|x| (0..90).map(move |y| IVec2::new(x, y))).collect();
            places.shuffle(&mut rng(1));
            let pairs = &places.as_chunks().0[..2 * PAIRS_PER_JOB];
            let mut singly = tank.grid().clone();
            // Moves are listed only while there is a gate.
            singly.set_gates(
                [Gate::new([[30, 0], [30, 90]].map(Into::into), None, |_| false)].into(),
            );
            let mut together = singly.clone();
            let [mut expected, mut transfers] = [Vec::new(), Vec::new()];
            singly.edit(|grid| {
                pairs.iter().for_each(|&[a, b]| grid.swap_in_pool(a, b, &mut expected))
            });
            let workers = Workers::new(NonZeroUsize::new(3).unwrap());
            let mut held = Vec::new();
            together.edit(|grid| held = grid.swap_all_in_pools(pairs, &mut transfers, workers));

            let before = pairs.iter().map(|pair| pair.map(|at| tank.grid().get(at).unwrap()));
            assert!(before.eq(held));
            assert_eq!(transfers.len(), 2 * pairs.len());
            assert!(format!("{transfers:?}") == format!("{expected:?}"));
            assert!(format!("{together:?}") == format!("{singly:?}"), "{width} wide");
        }
    }
}
