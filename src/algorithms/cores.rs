//! Runs loops on every core and with vector instructions.

use super::workers::collect_some;
use super::{SimdLevel, Workers};

/// The threads and the instructions that a loop may use.
#[derive(Clone, Copy)]
pub(crate) struct Cores {
    workers: Workers,
    simd_level: SimdLevel,
}

impl Cores {
    pub(crate) fn new(workers: Workers, simd_level: SimdLevel) -> Self {
        Self { workers, simd_level }
    }

    pub(crate) fn workers(self) -> Workers {
        self.workers
    }

    pub(crate) fn simd_level(self) -> SimdLevel {
        self.simd_level
    }

    /// Keeps the threads if the work is `worthwhile`, and otherwise leaves only the calling thread.
    /// Waking a thread costs more than a small job.
    pub(crate) fn threads_only_if(self, worthwhile: bool) -> Self {
        Self { workers: self.workers.only_if(worthwhile), ..self }
    }

    /// Runs `work` with the chosen vector instructions: see [`SimdLevel::widen`].
    #[inline(always)]
    pub(crate) fn widen<R>(self, work: impl FnOnce() -> R) -> R {
        self.simd_level.widen(work)
    }

    /// Does every job as [`Workers::for_each_in_runs`] does. Mark `work` `#[inline(always)]`, so that it
    /// is built for each vector width.
    pub(crate) fn for_each_in_runs<J: Send>(
        self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) + Sync,
    ) {
        self.workers.for_each_in_runs(jobs, |job| {
            self.widen(
                #[inline(always)]
                || work(job),
            );
        });
    }

    /// The same for [`Workers::flat_map`].
    pub(crate) fn flat_map<P: Send, R: Send>(
        self,
        parts: impl ExactSizeIterator<Item = P>,
        work: impl Fn(P) -> Vec<R> + Sync,
    ) -> Vec<R> {
        self.workers.flat_map(parts, |part| {
            self.widen(
                #[inline(always)]
                || work(part),
            )
        })
    }

    /// The same for [`Workers::filter_map`].
    pub(crate) fn filter_map<T: Sync, R: Send>(
        self,
        items: &[T],
        per_job: usize,
        work: impl Fn(&T) -> Option<R> + Sync,
    ) -> Vec<R> {
        self.flat_map(
            self.workers.parts_of(items, per_job),
            #[inline(always)]
            |part| collect_some(part, &work),
        )
    }
}
