//! Hands jobs to the threads of Bevy's compute pool, and keeps those *helpers* awake for the next.

use std::cell::Cell;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread::{self, ThreadId};
use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::tasks::TaskPool;

use super::contention;

/// How long a thread spins, waiting for other threads or for more jobs, before it sleeps. A tick
/// hands out jobs many times, and waking a thread can take longer than a job.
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
    /// Whether this thread is doing another's jobs.
    static IS_HELPING: Cell<bool> = const { Cell::new(false) };
    /// Counts the threads in the order in which they first helped.
    static HELPER_NUMBER: usize = HELPERS.fetch_add(1, Relaxed);
    /// See [`time_shared`].
    static TIME_SHARED: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// This thread's number among the helpers, if it is doing another's jobs. It must then not share the
/// work within a job, since the others spin for the thread that handed them out alone.
pub(super) fn own_number() -> Option<usize> {
    IS_HELPING.get().then(|| HELPER_NUMBER.with(|&number| number))
}

/// How long this thread has spent on work that more threads would shorten: the time of each set of
/// jobs that it has shared, less that of the longest job.
pub(crate) fn time_shared() -> Duration {
    TIME_SHARED.get()
}

/// Runs a tick, through which the threads that help with it stay awake.
pub(crate) fn keep_helpers_ready_for(tick: impl FnOnce()) {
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

/// Has the calling thread and some `helpers` call `do_next_job` until it finds none. With `lingers`,
/// the helpers then spin until the next jobs come.
pub(super) fn share(
    pool: &'static TaskPool,
    helpers: usize,
    lingers: bool,
    do_next_job: &(dyn Fn() -> Option<()> + Sync),
) {
    let start = Instant::now();
    let longest_nanos = AtomicU64::new(0);
    let drain = || {
        let mut longest = Duration::ZERO;
        let mut last_ended = Instant::now();
        while do_next_job().is_some() {
            let began = std::mem::replace(&mut last_ended, Instant::now());
            longest = longest.max(last_ended - began);
        }
        longest_nanos.fetch_max(longest.as_nanos() as u64, Relaxed);
    };
    let helping = AtomicUsize::new(0);
    let caller = thread::current().id();
    let help = || {
        helping.fetch_add(1, Relaxed);
        // The caller gets the tasks that no helper came for, and must not take a helper's number.
        if thread::current().id() != caller {
            as_helper(drain);
        }
        if lingers {
            pool.spawn(async move { linger(caller) }).detach();
        }
        helping.fetch_sub(1, Relaxed);
    };
    pool.scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(async { help() });
        }
        WANTED.store(helpers, Relaxed);
        drain();
        WANTED.store(0, Relaxed);
        spin_while(|| helping.load(Relaxed) > 0);
    });
    let longest = Duration::from_nanos(longest_nanos.into_inner());
    TIME_SHARED.set(TIME_SHARED.get() + start.elapsed().saturating_sub(longest));
}

pub(super) fn as_helper(work: impl FnOnce()) {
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
