//! Runs a loop over all fish in batches, on every core and with vector instructions.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::algorithms::{Cores, SimdLevel, Workers};

/// The number of fish in one job: enough to be worth handing to a thread, and few enough to stay in
/// a core's cache.
pub(crate) const BATCH: usize = 8192;
/// With fewer fish than this, even slow work is over before another thread could join in.
const SLOW_FISH_WORTH_THREADS: usize = 400;

/// The number of fish in one job of a loop that is slow for each, as one that reads cells is.
pub(super) fn slow_job(fish: usize) -> usize {
    (fish / 32).clamp(48, BATCH)
}

/// The cores and instructions that a loop over fish may use.
#[derive(SystemParam)]
pub(crate) struct Compute<'w> {
    workers: Res<'w, Workers>,
    simd_level: Res<'w, SimdLevel>,
}

impl Compute<'_> {
    pub(super) fn workers(&self) -> Workers {
        *self.workers
    }

    pub(super) fn cores(&self) -> Cores {
        Cores::new(*self.workers, *self.simd_level)
    }

    /// Does every job, in no fixed order. Mark `work` `#[inline(always)]`, so that it is built for each
    /// vector width.
    pub(crate) fn for_each_in_runs<J: Send>(
        &self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) + Sync,
    ) {
        self.cores().for_each_in_runs(jobs, work);
    }

    /// Does some slow work for each item of a query of fish, in any order.
    pub(crate) fn for_each_fish<F: Send>(
        &self,
        fish: impl Iterator<Item = F>,
        work: impl Fn(&mut F) + Sync,
    ) {
        self.map_fish(fish, |fish| {
            work(fish);
            None::<()>
        });
    }

    /// The same, and returns the results that are `Some` in the order of the query.
    pub(crate) fn map_fish<F: Send, R: Send>(
        &self,
        fish: impl Iterator<Item = F>,
        work: impl Fn(&mut F) -> Option<R> + Sync,
    ) -> Vec<R> {
        // A filter hides the number of fish from `collect`, which would then grow its list many times.
        let mut all = Vec::with_capacity(fish.size_hint().1.unwrap_or(0));
        all.extend(fish);
        let job = slow_job(all.len());
        let workers = self.cores_for(all.len()).workers();
        workers.flat_map(all.chunks_mut(job), |some| some.iter_mut().filter_map(&work).collect())
    }

    /// The cores for slow work on this many fish, in jobs of [`slow_job`].
    pub(super) fn cores_for(&self, fish: usize) -> Cores {
        self.cores().threads_only_if(fish >= SLOW_FISH_WORTH_THREADS)
    }
}

/// Unwraps the result of a contiguous query, which gives the components of each table as slices.
/// Such a query fails only for components that are not stored in tables, and a fish has none.
pub(crate) fn tables<I: Iterator, E>(query: Result<I, E>) -> impl Iterator<Item = I::Item> {
    query.into_iter().flatten()
}
