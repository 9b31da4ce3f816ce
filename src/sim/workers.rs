//! Spreads independent jobs over the cores.

use std::num::NonZeroUsize;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

/// How many threads a tick may use, the calling one included.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Workers {
    threads: usize,
}

impl Default for Workers {
    /// One thread for each core.
    fn default() -> Self {
        Self { threads: available_parallelism() }
    }
}

impl Workers {
    pub(crate) fn new(threads: NonZeroUsize) -> Self {
        Self { threads: threads.get() }
    }

    pub(crate) fn threads(self) -> usize {
        self.threads
    }

    /// These workers if the work is large enough to repay waking them, else the caller alone.
    pub(crate) fn only_if(self, worthwhile: bool) -> Self {
        if worthwhile { self } else { Self { threads: 1 } }
    }

    /// Does every job. Jobs start in order and may finish in any.
    pub(crate) fn for_each<J>(self, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
        let threads = self.threads.min(jobs.size_hint().1.unwrap_or(usize::MAX));
        if threads <= 1 {
            return jobs.for_each(work);
        }
        let queue = Mutex::new(jobs);
        let take_job = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(&take_job).for_each(&work);
        self.pool().scope(|scope| {
            for _ in 1..threads {
                scope.spawn(async { drain() });
            }
            drain();
        });
    }

    /// Bevy's compute pool, sized for all cores unless something has already sized it.
    pub(crate) fn pool(self) -> &'static ComputeTaskPool {
        ComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new()
                .num_threads(self.threads.max(available_parallelism()))
                .thread_name("Compute Task Pool".into())
                .build()
        })
    }
}
