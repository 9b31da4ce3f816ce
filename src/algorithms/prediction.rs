//! Predicts how long sets of jobs would take on more cores than this machine has.
//!
//! One thread does the jobs and times each. They are then laid out on the imagined threads, each job
//! on the one that would be free first. That leaves out what only real cores show: the bandwidth that
//! they share, and the cache that each adds.

use std::cell::Cell;
use std::time::Duration;

use bevy::platform::time::Instant;

use super::helpers::as_helper;

/// What it costs to hand out a set of jobs and to wait for its end, as measured between distant cores.
const HAND_OFF: Duration = Duration::from_micros(3);

/// What the imagined threads have done for this thread so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prediction {
    /// The time that they have taken off this thread's.
    pub saved: Duration,
    /// How many sets of jobs they have been handed.
    pub hand_offs: u32,
}

thread_local! {
    static SO_FAR: Cell<Prediction> = Cell::default();
}

impl Prediction {
    pub(crate) fn so_far() -> Self {
        SO_FAR.get()
    }

    /// The time that the imagined threads would have taken for what this thread has done since `before`,
    /// in which it took `elapsed`.
    pub(crate) fn time_since(before: Self, elapsed: Duration) -> Duration {
        let now = Self::so_far();
        let handing_off = HAND_OFF * (now.hand_offs - before.hand_offs);
        (elapsed + handing_off).saturating_sub(now.saved - before.saved)
    }
}

/// Calls `do_next_job` until it finds none, and notes what some threads would have saved.
pub(super) fn share(threads: usize, do_next_job: &(dyn Fn() -> Option<()> + Sync)) {
    let mut jobs = Vec::new();
    let mut time_next_job = || {
        let (before, start) = (Prediction::so_far(), Instant::now());
        do_next_job().map(|()| jobs.push(Prediction::time_since(before, start.elapsed())))
    };
    // The first job is the caller's, and only the caller may share the work within a job.
    if time_next_job().is_some() {
        as_helper(|| while time_next_job().is_some() {});
    }
    let Prediction { saved, hand_offs } = Prediction::so_far();
    let saved = saved + jobs.iter().sum::<Duration>() - end_of_last(&jobs, threads);
    SO_FAR.set(Prediction { saved, hand_offs: hand_offs + 1 });
}

/// When the last of some jobs would end, if each went to the thread that was free first.
fn end_of_last(jobs: &[Duration], threads: usize) -> Duration {
    let mut ends = vec![Duration::ZERO; threads];
    for &job in jobs {
        ends.iter_mut().min().into_iter().for_each(|end| *end += job);
    }
    ends.into_iter().max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jobs_end_no_sooner_than_the_longest_and_a_long_one_that_comes_last_holds_up_the_rest() {
        let end = |jobs: &[u64], threads| {
            let jobs: Vec<_> = jobs.iter().map(|&ms| Duration::from_millis(ms)).collect();
            end_of_last(&jobs, threads).as_millis()
        };
        assert_eq!([1, 2, 4, 8].map(|threads| end(&[4, 1, 1, 1, 1], threads)), [8, 4, 4, 4]);
        assert_eq!([1, 2, 4, 8].map(|threads| end(&[1, 1, 1, 1, 4], threads)), [8, 6, 5, 4]);
    }
}
