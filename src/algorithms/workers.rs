//! Spreads independent jobs over the cores.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::slice::Chunks;
use std::sync::{LazyLock, Mutex};

use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

use super::{contention, helpers, lock, prediction};

/// How many threads a tick may use, the calling one included.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Workers {
    threads: usize,
    /// Whether the calling thread does all the jobs, and makes a [`prediction`] for the others.
    are_imagined: bool,
}

impl Default for Workers {
    /// One thread for each core.
    fn default() -> Self {
        // Counting the cores reads several files, so it is done only once.
        static CORES: LazyLock<usize> = LazyLock::new(available_parallelism);
        Self { threads: *CORES, ..Self::ALONE }
    }
}

impl Workers {
    /// The calling thread alone.
    pub(crate) const ALONE: Self = Self { threads: 1, are_imagined: false };

    pub(crate) fn new(threads: NonZeroUsize) -> Self {
        Self { threads: threads.get(), ..Self::ALONE }
    }

    /// Cuts work into jobs for this many threads, but only times them for a [`prediction`].
    pub(crate) fn imagined(threads: usize) -> Self {
        Self { threads, are_imagined: true }
    }

    pub(crate) fn threads(self) -> usize {
        self.threads
    }

    /// Returns these workers if the work is `worthwhile`, and otherwise the calling thread alone.
    /// Waking a thread costs more than a small job.
    pub(crate) fn only_if(self, worthwhile: bool) -> Self {
        if worthwhile { self } else { Self::ALONE }
    }

    /// Does every job. Jobs start in order and may finish in any.
    pub(crate) fn for_each<J>(self, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
        let threads = self.threads_for(&jobs);
        if threads <= 1 {
            return jobs.for_each(work);
        }
        let queue = Mutex::new(jobs);
        let take_job = || lock(&queue).next();
        self.share(threads, &|| take_job().map(&work));
    }

    /// Does every job, in no fixed order. Each thread starts on its own run of consecutive jobs, and one
    /// that is done takes the last jobs of the others. In loops that follow each other over the same
    /// arrays, a thread thus finds its part in the cache of its own core.
    pub(crate) fn for_each_in_runs<J: Send>(
        self,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(J) + Sync,
    ) {
        /// Each lies in cache lines of its own.
        #[repr(align(128))]
        struct Run<J>(Mutex<VecDeque<J>>);

        let threads = self.threads_for(&jobs);
        if threads <= 1 {
            return jobs.for_each(work);
        }
        let mut jobs = jobs.collect::<Vec<_>>().into_iter();
        if self.are_imagined {
            return self.for_each(jobs, work);
        }
        let run = |runs_left| {
            let length = jobs.len().div_ceil(runs_left);
            Run(Mutex::new(jobs.by_ref().take(length).collect()))
        };
        let runs: Vec<_> = (1..=threads).rev().map(run).collect();
        let take_job = || {
            let own = helpers::own_number().map_or(0, |number| 1 + number % (threads - 1));
            let job = lock(&runs[own].0).pop_front();
            job.or_else(|| {
                (1..threads).find_map(|nth| lock(&runs[(own + nth) % threads].0).pop_back())
            })
        };
        self.share(threads, &|| take_job().map(&work));
    }

    /// How many threads are to do some jobs, the calling one included.
    fn threads_for(self, jobs: &impl Iterator) -> usize {
        let most = self.threads.min(jobs.size_hint().1.unwrap_or(usize::MAX));
        if most > 1 && helpers::own_number().is_none() { most.min(self.free_threads()) } else { 1 }
    }

    /// The threads, less the cores that other programs seem to hold.
    pub(crate) fn free_threads(self) -> usize {
        let taken = if self.are_imagined { 0 } else { contention::taken_cores() };
        self.threads.saturating_sub(taken)
    }

    fn share(self, threads: usize, do_next_job: &(dyn Fn() -> Option<()> + Sync)) {
        if self.are_imagined {
            return prediction::share(threads, do_next_job);
        }
        let pool = self.pool();
        // Spinning helps only if ticks may use every thread of the pool. Otherwise the next call would
        // wake an idle thread anyway.
        let lingers = self.free_threads() > pool.thread_num();
        helpers::share(pool, threads - 1, lingers, do_next_job);
    }

    /// Does every job as [`Self::for_each_in_runs`] does, and returns the results in the order of the jobs.
    pub(crate) fn map<J: Send, R: Send>(
        self,
        jobs: Vec<J>,
        work: impl Fn(J) -> R + Sync,
    ) -> Vec<R> {
        let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
        self.for_each_in_runs(jobs.into_iter().zip(&mut results), |(job, result)| {
            *result = Some(work(job))
        });
        results.into_iter().flatten().collect()
    }

    /// Joins the lists that `work` makes of some parts, in the order of the parts. They are shared as
    /// in [`Self::for_each_in_runs`].
    pub(crate) fn flat_map<P: Send, R: Send>(
        self,
        parts: impl ExactSizeIterator<Item = P>,
        work: impl Fn(P) -> Vec<R> + Sync,
    ) -> Vec<R> {
        let mut lists: Vec<_> = (0..parts.len()).map(|_| Vec::new()).collect();
        self.for_each_in_runs(parts.zip(&mut lists), |(part, list)| *list = work(part));
        if let [only] = &mut lists[..] {
            return std::mem::take(only);
        }
        let mut results = Vec::with_capacity(lists.iter().map(Vec::len).sum());
        lists.into_iter().for_each(|list| results.extend(list));
        results
    }

    /// Cuts items into parts of `per_job`, or leaves them whole if they are too few to share.
    pub(super) fn parts_of<T>(self, items: &[T], per_job: usize) -> Chunks<'_, T> {
        items.chunks(if self.would_share(items.len(), per_job) { per_job } else { usize::MAX })
    }

    /// Whether there are threads and items enough for more than one job of `per_job`.
    pub(crate) fn would_share(self, items: usize, per_job: usize) -> bool {
        self.threads > 1 && items >= 2 * per_job
    }

    /// Maps many small items, `per_job` at a time, and returns the results in order.
    pub(crate) fn map_items<T: Sync, R: Send>(
        self,
        items: &[T],
        per_job: usize,
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        self.flat_map(self.parts_of(items, per_job), |part| part.iter().map(&work).collect())
    }

    /// The same, but returns only the results that are `Some`.
    pub(crate) fn filter_map<T: Sync, R: Send>(
        self,
        items: &[T],
        per_job: usize,
        work: impl Fn(&T) -> Option<R> + Sync,
    ) -> Vec<R> {
        self.flat_map(self.parts_of(items, per_job), |part| collect_some(part, &work))
    }

    /// Does two different jobs side by side.
    pub(crate) fn both<A: Send, B: Send>(
        self,
        first: impl Fn() -> A + Sync,
        second: impl Fn() -> B + Sync,
    ) -> (A, B) {
        let mut results = (None, None);
        let jobs: [&mut (dyn FnMut() + Send); 2] =
            [&mut || results.0 = Some(first()), &mut || results.1 = Some(second())];
        self.for_each_in_runs(jobs.into_iter(), |job| job());
        // Both have been done by now, but the types cannot say so.
        (results.0.unwrap_or_else(first), results.1.unwrap_or_else(second))
    }

    /// Bevy's compute pool. If the app has not made it yet, it is made with a thread for each core
    /// but the caller's.
    fn pool(self) -> &'static ComputeTaskPool {
        Self { threads: self.threads.max(Self::default().threads), ..self }.make_pool()
    }

    /// Makes the pool with just the threads that these workers need, unless it exists. It is for a
    /// program in which no later world will want more.
    pub(crate) fn make_pool(self) -> &'static ComputeTaskPool {
        ComputeTaskPool::get_or_init(|| {
            TaskPoolBuilder::new()
                .num_threads(self.threads.max(2) - 1)
                .thread_name("Compute Task Pool".into())
                .build()
        })
    }
}

/// The results of `work` that are `Some`. Unlike an iterator's `filter_map`, it allocates only once, and
/// is built with the vector instructions of its caller.
#[inline(always)]
pub(super) fn collect_some<T, R>(items: &[T], work: &impl Fn(&T) -> Option<R>) -> Vec<R> {
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        if let Some(result) = work(item) {
            results.push(result);
        }
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_in_runs_are_each_done_once_whatever_their_number_and_that_of_the_threads() {
        for (threads, jobs) in (1..6).flat_map(|threads| (0..12).map(move |jobs| (threads, jobs))) {
            let mut done = vec![0; jobs];
            Workers { threads, ..Workers::ALONE }
                .for_each_in_runs(done.iter_mut(), |times| *times += 1);
            assert_eq!(done, vec![1; jobs], "{threads} threads");
        }
    }

    #[test]
    fn imagined_threads_leave_every_job_to_the_caller_and_count_the_sets_that_it_hands_out() {
        let workers = Workers::imagined(8);
        let before = prediction::Prediction::so_far().sets;
        let thread_of = |()| std::thread::current().id();
        let threads = workers.map(vec![(); 5], |()| workers.map(vec![(); 3], thread_of));
        assert_eq!(threads.concat(), [thread_of(()); 15]);
        // Of the five jobs, only the caller's own can share its work.
        assert_eq!(prediction::Prediction::so_far().sets - before, 2);
    }

    #[test]
    fn results_keep_their_order_when_jobs_share_out_jobs_of_their_own() {
        let items: Vec<u32> = (0..1000).collect();
        let workers = Workers { threads: 4, ..Workers::ALONE };
        let multiples_of =
            |step| workers.filter_map(&items, 7, |&item| item.is_multiple_of(step).then_some(item));
        for (step, found) in (1..).zip(workers.map((1..20).collect(), multiples_of)) {
            assert!(found.into_iter().eq((0..1000).step_by(step)), "{step}");
        }
    }
}
