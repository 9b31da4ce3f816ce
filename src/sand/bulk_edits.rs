//! The fluid's changes to the grid that several threads share: its swaps, and its marks.

use bevy::prelude::*;

use super::{Cell, GridWriter, TILE, Transfer};
use crate::algorithms::{Bitmap, Workers};

/// How many pairs of cells one thread reads at a time.
const PAIRS_PER_JOB: usize = 1024;
/// With fewer tiles than this to mark, waking a thread costs more than it saves.
const TILES_WORTH_THREADS: usize = 128;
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
        let workers = workers.only_if(workers.would_share(pairs.len(), PAIRS_PER_JOB));
        self.change_by_columns(arrivals, workers, |writer, at, cell| writer.set(at, cell));
        held
    }

    /// Does what [`Self::mark_carried`] does, for the tiles at some corners. The places of `carried` count
    /// from `origin`. The writer must have all columns of the grid.
    pub(crate) fn mark_all_carried(
        &mut self,
        corners: impl ExactSizeIterator<Item = IVec2>,
        carried: &Bitmap,
        origin: IVec2,
        workers: Workers,
    ) {
        let workers = workers.only_if(corners.len() >= TILES_WORTH_THREADS);
        self.change_by_columns(
            corners.map(|corner| (corner, ())),
            workers,
            |writer, corner, ()| {
                let local = (corner - origin).as_usizevec2();
                let rows = (local.y..carried.height()).map(|y| carried.word(local.x / TILE, y));
                writer.mark_carried(corner, rows);
            },
        );
    }

    /// Makes a change at each of some places, which may reach into the next column on either side. With
    /// several threads, the even groups of columns go first, and then the odd ones.
    fn change_by_columns<T: Copy + Sync>(
        &mut self,
        changes: impl Iterator<Item = (IVec2, T)>,
        workers: Workers,
        make: impl Fn(&mut GridWriter, IVec2, T) + Sync,
    ) {
        if workers.threads() == 1 {
            return changes.for_each(|(at, change)| make(self, at, change));
        }
        let columns = (self.width() as usize).div_ceil(TILE);
        let mut groups = vec![Vec::new(); columns.div_ceil(COLUMNS_PER_JOB)];
        changes.for_each(|(at, it)| groups[at.x as usize / TILE / COLUMNS_PER_JOB].push((at, it)));
        for pass in 0..2 {
            let mut rest = self.reborrow();
            let own = groups.iter().enumerate().skip(pass).step_by(2);
            let jobs = own.filter(|(_, group)| !group.is_empty()).map(|(nth, group)| {
                let first = nth * COLUMNS_PER_JOB;
                let in_reach = first.saturating_sub(1)..(first + COLUMNS_PER_JOB + 1).min(columns);
                (rest.split_off(in_reach), group)
            });
            workers.for_each(jobs, |(mut writer, group)| {
                group.iter().for_each(|&(at, change)| make(&mut writer, at, change));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use rand::RngExt;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::sand::{Gate, tiles_in};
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

    #[test]
    fn marking_on_many_threads_wakes_the_cells_round_each_released_one_as_one_thread_does() {
        let size = IVec2::new(1100, 8 * TILE as i32);
        let mut tank = Tank::new(&format!(
            "world = {{ width = {0}, height = {1} }}
            paint = [{{ material = 'stone', rect = [0, 0, {0}, {1}] }}]",
            size.x, size.y
        ));
        assert!(tank.run(3).is_asleep());
        let corners: Vec<_> = tiles_in(IRect::from_corners(IVec2::ZERO, size), size)
            .map(|tile| IVec2::from(tile) * TILE as i32)
            .collect();
        assert!(corners.len() >= TILES_WORTH_THREADS);
        let mut rng = rng(2);
        let mut carried = Bitmap::covering(size);
        for _ in 0..3000 {
            carried.insert(size.to_array().map(|side| rng.random_range(0..side)).into());
        }
        let marked_and_released = |threads| {
            let workers = Workers::new(NonZeroUsize::new(threads).unwrap());
            let mut grid = tank.grid().clone();
            for marks in [&carried, &carried.cleared()] {
                grid.edit(|grid| {
                    grid.mark_all_carried(corners.iter().copied(), marks, IVec2::ZERO, workers);
                });
            }
            let cells = (0..size.x).flat_map(|x| (0..size.y).map(move |y| IVec2::new(x, y)));
            cells.filter(|&at| grid.is_awake(at, 1)).collect::<Vec<_>>()
        };
        let awake = marked_and_released(1);
        assert!(awake.len() > 8 * 3000, "{}", awake.len());
        assert!(marked_and_released(3) == awake);
    }
}
