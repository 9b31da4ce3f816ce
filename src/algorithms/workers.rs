//! Spreads independent jobs over the cores.

use std::cell::Cell;
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::slice::Chunks;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder, available_parallelism};

use super::contention;

/// How long a thread spins, waiting for other threads or for more jobs, before it sleeps. A tick
/// hands out jobs about ten times, and waking a thread can take longer than a job.
const LONGEST_SPIN: Duration = Duration::from_micros(300);
/// The same while a tick is under way, whose next jobs are likely to come soon. On a virtual machine above
/// all, a thread that slept through a long serial stage would miss them.
const LONGEST_SPIN_IN_TICK: Duration = Duration::from_millis(2);
/// A yield is a call of the system, in which a thread sees no new jobs. Between two, it pauses for a few
/// microseconds in all, which also leaves more of the core to a thread that shares it.
const PAUSES_BETWEEN_YIELDS: usize = 200;
/// How many ticks are under way, in all worlds.
static TICKS_UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
/// How many spinning threads are wanted for the jobs that have just been handed out. The others spin
/// on, since the pool would put a thread that finds no task to sleep.
///
/// Two callers at once may overwrite each other's wish. A caller then does more of its jobs itself.
static WANTED: AtomicUsize = AtomicUsize::new(0);
/// How many threads have a [`HELPER_NUMBER`].
static HELPERS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Whether this thread is doing another's jobs. Only the thread that handed them out may share
    /// the work within a job, since the others spin for it alone.
    static IS_HELPING: Cell<bool> = const { Cell::new(false) };
    /// Counts the threads in the order in which they first helped.
    static HELPER_NUMBER: usize = HELPERS.fetch_add(1, Relaxed);
    /// See [`Workers::time_shared`].
    static TIME_SHARED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// How many threads a tick may use, the calling one included.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Workers {
    threads: usize,
}

impl Default for Workers {
    /// One thread for each core.
    fn default() -> Self {
        // Counting the cores reads several files, so it is done only once.
        static CORES: LazyLock<usize> = LazyLock::new(available_parallelism);
        Self { threads: *CORES }
    }
}

impl Workers {
    /// The calling thread alone.
    pub(crate) const ALONE: Self = Self { threads: 1 };

    pub(crate) fn new(threads: NonZeroUsize) -> Self {
        Self { threads: threads.get() }
    }

    pub(crate) fn threads(self) -> usize {
        self.threads
    }

    /// Returns these workers if the work is `worthwhile`, and otherwise the calling thread alone.
    /// Waking a thread costs more than a small job.
    pub(crate) fn only_if(self, worthwhile: bool) -> Self {
        if worthwhile { self } else { Self::ALONE }
    }

    /// Runs a tick, through which the threads that help with it stay awake.
    pub(crate) fn stay_ready_for(tick: impl FnOnce()) {
        /// Its drop ends the tick, also if that panics.
        struct UnderWay;
        impl Drop for UnderWay {
            fn drop(&mut self) {
                TICKS_UNDER_WAY.fetch_sub(1, Relaxed);
            }
        }
        TICKS_UNDER_WAY.fetch_add(1, Relaxed);
        let _under_way = UnderWay;
        tick();
    }

    /// Does every job. Jobs start in order and may finish in any.
    pub(crate) fn for_each<J>(self, jobs: impl Iterator<Item = J> + Send, work: impl Fn(J) + Sync) {
        let threads = self.threads_for(&jobs);
        if threads <= 1 {
            return jobs.for_each(work);
        }
        let queue = Mutex::new(jobs);
        self.share(threads, || locked(&queue).next(), work);
    }

    /// Does every job, in no fixed order. Each thread starts on a run of consecutive jobs that is the same
    /// in every call, so loops that follow each other over the same arrays find those in the cache
    /// of their own core. A thread that is done takes the last jobs of the others.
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
        let run = |runs_left| {
            let length = jobs.len().div_ceil(runs_left);
            Run(Mutex::new(jobs.by_ref().take(length).collect()))
        };
        let runs: Vec<_> = (1..=threads).rev().map(run).collect();
        let take_job = || {
            let own =
                if IS_HELPING.get() { 1 + HELPER_NUMBER.with(|it| it % (threads - 1)) } else { 0 };
            let job = locked(&runs[own].0).pop_front();
            job.or_else(|| {
                (1..threads).find_map(|nth| locked(&runs[(own + nth) % threads].0).pop_back())
            })
        };
        self.share(threads, take_job, work);
    }

    /// How many threads are to do some jobs, the calling one included.
    fn threads_for(self, jobs: &impl Iterator) -> usize {
        let most = self.threads.min(jobs.size_hint().1.unwrap_or(usize::MAX));
        if most > 1 && !IS_HELPING.get() { most.min(self.free_threads()) } else { 1 }
    }

    fn free_threads(self) -> usize {
        self.threads.saturating_sub(contention::taken_cores())
    }

    /// Has this many threads take and do jobs, until there are none left.
    fn share<J>(
        self,
        threads: usize,
        take_job: impl Fn() -> Option<J> + Sync,
        work: impl Fn(J) + Sync,
    ) {
        let start = Instant::now();
        let longest_nanos = AtomicU64::new(0);
        let drain = || {
            let mut longest = Duration::ZERO;
            while let Some(job) = take_job() {
                let start = Instant::now();
                work(job);
                longest = longest.max(start.elapsed());
            }
            longest_nanos.fetch_max(longest.as_nanos() as u64, Relaxed);
        };
        let pool = self.pool();
        let helping = AtomicUsize::new(0);
        let caller = thread::current().id();
        // Spinning helps only if ticks may use every thread of the pool. Otherwise the next call would
        // wake an idle thread anyway.
        let lingers = self.free_threads() > pool.thread_num();
        let help = || {
            helping.fetch_add(1, Relaxed);
            as_helper(drain);
            if lingers {
                pool.spawn(async move { linger(caller) }).detach();
            }
            helping.fetch_sub(1, Relaxed);
        };
        pool.scope(|scope| {
            for _ in 1..threads {
                scope.spawn(async { help() });
            }
            WANTED.store(threads - 1, Relaxed);
            drain();
            WANTED.store(0, Relaxed);
            spin_while(|| helping.load(Relaxed) > 0);
        });
        let longest = Duration::from_nanos(longest_nanos.into_inner());
        TIME_SHARED.set(TIME_SHARED.get() + start.elapsed().saturating_sub(longest));
    }

    /// How long this thread has spent on work that more threads would shorten: the time of each set of
    /// jobs that it has shared, less that of the longest job.
    pub(crate) fn time_shared() -> Duration {
        TIME_SHARED.get()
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
        let is_shared = self.threads > 1 && items.len() >= 2 * per_job;
        items.chunks(if is_shared { per_job } else { usize::MAX })
    }

    /// Maps many small items, `per_job` at a time, and returns the results that are `Some` in order.
    pub(crate) fn filter_map<T: Sync, R: Send>(
        self,
        items: &[T],
        per_job: usize,
        work: impl Fn(&T) -> Option<R> + Sync,
    ) -> Vec<R> {
        self.flat_map(self.parts_of(items, per_job), |part| filter_map(part, &work))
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
        Self { threads: self.threads.max(Self::default().threads) }.make_pool()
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

/// The results of `work` that are `Some`. Unlike the iterator's method, it allocates only once, and
/// is built with the vector instructions of its caller.
#[inline(always)]
pub(super) fn filter_map<T, R>(items: &[T], work: &impl Fn(&T) -> Option<R>) -> Vec<R> {
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        if let Some(result) = work(item) {
            results.push(result);
        }
    }
    results
}

fn locked<T>(jobs: &Mutex<T>) -> MutexGuard<'_, T> {
    jobs.lock().unwrap_or_else(PoisonError::into_inner)
}

fn as_helper(work: impl FnOnce()) {
    /// Its drop ends the helping, also if a job panics.
    struct Helping;
    impl Drop for Helping {
        fn drop(&mut self) {
            IS_HELPING.set(false);
        }
    }
    IS_HELPING.set(true);
    let _helping = Helping;
    work();
}

/// Keeps a thread of the pool spinning until the next jobs come.
///
/// The calling thread may pick up this task too. It is the one that will bring those jobs, so it
/// must not spin.
fn linger(caller: ThreadId) {
    let is_wanted =
        || WANTED.fetch_update(Relaxed, Relaxed, |wanted| wanted.checked_sub(1)).is_ok();
    if thread::current().id() != caller {
        spin_while(|| !is_wanted());
    }
}

fn spin_while(holds: impl Fn() -> bool) {
    let start = Instant::now();
    let longest = || match TICKS_UNDER_WAY.load(Relaxed) {
        0 => LONGEST_SPIN,
        _ => LONGEST_SPIN_IN_TICK,
    };
    let pause = |_| {
        std::hint::spin_loop();
        holds()
    };
    while holds() && (0..PAUSES_BETWEEN_YIELDS).all(pause) && start.elapsed() < longest() {
        contention::yield_core();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_in_runs_are_each_done_once_whatever_their_number_and_that_of_the_threads() {
        for (threads, jobs) in (1..6).flat_map(|threads| (0..12).map(move |jobs| (threads, jobs))) {
            let mut done = vec![0; jobs];
            Workers { threads }.for_each_in_runs(done.iter_mut(), |times| *times += 1);
            assert_eq!(done, vec![1; jobs], "{threads} threads");
        }
    }

    #[test]
    fn results_keep_their_order_when_jobs_share_out_jobs_of_their_own() {
        let items: Vec<u32> = (0..1000).collect();
        let workers = Workers { threads: 4 };
        let multiples_of =
            |step| workers.filter_map(&items, 7, |&item| item.is_multiple_of(step).then_some(item));
        for (step, found) in (1..).zip(workers.map((1..20).collect(), multiples_of)) {
            assert!(found.into_iter().eq((0..1000).step_by(step)), "{step}");
        }
    }
}
