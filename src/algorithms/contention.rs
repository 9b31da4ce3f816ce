//! Notices when other programs hold cores, so that ticks leave those alone for a while.
//!
//! A thread that shares its core is set aside for milliseconds in the middle of a job, and the whole
//! tick waits for it. No result depends on the number of threads.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use bevy::platform::time::Instant;

/// A thread that yields and is away for this long has no core to itself.
const DISPLACED: Duration = Duration::from_micros(700);
/// An idle machine does that now and then too, but not this often within [`WATCH`].
const STRIKES: u32 = 3;
const WATCH: Duration = Duration::from_millis(25);
/// After this long, all cores are tried again.
const RETREAT: Duration = Duration::from_millis(300);

static CONTENTION: Mutex<Contention> =
    Mutex::new(Contention { latest: None, strikes: None, retreat: None });

/// Each count comes with the time at which it began.
#[derive(Default)]
struct Contention {
    /// When the latest strike ended.
    latest: Option<Instant>,
    strikes: Option<(u32, Instant)>,
    /// How many cores are left alone.
    retreat: Option<(usize, Instant)>,
}

impl Contention {
    fn strike(&mut self, away_since: Instant, now: Instant) {
        // A pause of the whole program stops all its threads at once, and counts once.
        if self.latest > Some(away_since) {
            return;
        }
        self.latest = Some(now);
        self.strikes.take_if(|(_, since)| now - *since > WATCH);
        self.strikes.get_or_insert((0, now)).0 += 1;
        if self.strikes.take_if(|(count, _)| *count == STRIKES).is_some() {
            self.retreat = Some((self.taken_cores(now) + 1, now));
        }
    }

    fn taken_cores(&self, now: Instant) -> usize {
        self.retreat.filter(|&(_, since)| now - since < RETREAT).map_or(0, |(cores, _)| cores)
    }
}

/// How many cores other programs seem to hold.
pub(super) fn taken_cores() -> usize {
    CONTENTION.lock().unwrap_or_else(PoisonError::into_inner).taken_cores(Instant::now())
}

/// Lets another thread have this core, and notes if one kept it.
pub(super) fn yield_core() {
    let start = Instant::now();
    std::thread::yield_now();
    if start.elapsed() > DISPLACED {
        CONTENTION.lock().unwrap_or_else(PoisonError::into_inner).strike(start, Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_strikes_in_quick_succession_give_up_a_core_and_only_for_a_while() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut contention = Contention::default();
        [0, 100, 200, 204].into_iter().for_each(|ms| contention.strike(at(ms), at(ms + 1)));
        assert_eq!(contention.taken_cores(at(206)), 0);
        contention.strike(at(209), at(210));
        assert_eq!([211, 600].map(|ms| contention.taken_cores(at(ms))), [1, 0]);
    }

    #[test]
    fn one_pause_of_many_threads_gives_up_no_core() {
        let start = Instant::now();
        let end = start + Duration::from_millis(5);
        let mut contention = Contention::default();
        (0..15).for_each(|_| contention.strike(start, end));
        assert_eq!(contention.taken_cores(end), 0);
    }
}
