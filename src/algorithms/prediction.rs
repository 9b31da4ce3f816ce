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

/// The sets of jobs that this thread has handed to imagined threads so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Prediction {
    pub sets: u32,
    /// How long they have really taken, and how long they would have.
    real: Duration,
    predicted: Duration,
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
        Self::so_far().time_after(before, elapsed)
    }

    fn time_after(self, before: Self, elapsed: Duration) -> Duration {
        elapsed.saturating_sub(self.real - before.real) + (self.predicted - before.predicted)
    }
}

/// How long a job has taken. The `predicted` time is shorter if it has shared work of its own.
#[derive(Clone, Copy)]
struct JobTime {
    real: Duration,
    predicted: Duration,
}

/// Calls `do_next_job` until it finds none, and notes how long some threads would have taken.
pub(super) fn share(threads: usize, do_next_job: &(dyn Fn() -> Option<()> + Sync)) {
    let (before, start) = (Prediction::so_far(), Instant::now());
    let mut jobs = Vec::new();
    let mut time_next_job = || {
        let (before, start) = (Prediction::so_far(), Instant::now());
        do_next_job()?;
        let real = start.elapsed();
        jobs.push(JobTime { real, predicted: Prediction::time_since(before, real) });
        Some(())
    };
    // The first job is taken to be the caller's, and only the caller may share the work within a job.
    if time_next_job().is_some() {
        as_helper(|| while time_next_job().is_some() {});
    }
    let predicted = before.predicted + HAND_OFF + time_of_set(&jobs, threads);
    let sets = Prediction::so_far().sets + 1;
    SO_FAR.set(Prediction { sets, real: before.real + start.elapsed(), predicted });
}

/// When the last of some jobs would end, if each went to the thread that was free first.
fn time_of_set(jobs: &[JobTime], threads: usize) -> Duration {
    let mut ends = vec![Duration::ZERO; threads];
    for job in jobs {
        ends.iter_mut().min().into_iter().for_each(|end| *end += job.predicted);
    }
    // A thread cannot both help within one job and do another, so no set beats an even split.
    let even_split = jobs.iter().map(|job| job.real).sum::<Duration>() / threads as u32;
    ends.into_iter().fold(even_split, Duration::max)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn job(real: u64, predicted: u64) -> JobTime {
        JobTime { real: Duration::from_millis(real), predicted: Duration::from_millis(predicted) }
    }

    #[test]
    fn jobs_end_no_sooner_than_the_longest_and_a_long_one_that_comes_last_holds_up_the_rest() {
        let ends = |jobs: [u64; 5]| {
            [1, 2, 4, 8]
                .map(|threads| time_of_set(&jobs.map(|ms| job(ms, ms)), threads).as_millis())
        };
        assert_eq!(ends([4, 1, 1, 1, 1]), [8, 4, 4, 4]);
        assert_eq!(ends([1, 1, 1, 1, 4]), [8, 6, 5, 4]);
    }

    #[test]
    fn a_job_gets_no_help_from_threads_that_the_other_jobs_need() {
        assert_eq!(time_of_set(&[job(10, 5), job(0, 0)], 2).as_millis(), 5);
        assert_eq!(time_of_set(&[job(10, 5), job(6, 6)], 2).as_millis(), 8);
    }

    #[test]
    fn the_time_of_shared_sets_is_replaced_by_their_prediction_and_the_rest_stays() {
        let sets = |JobTime { real, predicted }| Prediction { sets: 1, real, predicted };
        let time = sets(job(108, 52)).time_after(sets(job(100, 50)), Duration::from_millis(11));
        assert_eq!(time.as_millis(), 3 + 2);
    }
}
