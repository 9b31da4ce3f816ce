//! Notices when other programs hold cores, so that ticks use fewer threads for a while.
//!
//! A thread that shares its core is set aside for milliseconds in the middle of a job, and the whole
//! tick waits for it. The system does not say which cores are busy, so this counts how often a
//! waiting thread yields its core and is slow to get it back. No result depends on the number of
//! threads.
//!
//! It exists so that two threads are no slower than one beside a busy program. The benchmark `busy`
//! measures that, and "Beside another program" in `docs/performance.md` has the figures. Run it
//! before changing a constant here.

use std::sync::Mutex;
use std::time::Duration;

use bevy::platform::time::Instant;

use super::lock;

/// A yield that takes longer than this is a delay: another program had the core meanwhile.
const LONGEST_YIELD: Duration = Duration::from_micros(700);
/// This many delays within [`WATCH`] give up a core. An idle machine has delays too, but fewer.
const DELAYS_TO_BACK_OFF: u32 = 3;
const WATCH: Duration = Duration::from_millis(25);
/// How long cores stay given up before all are tried again.
const BACK_OFF: Duration = Duration::from_millis(300);

static CONTENTION: Mutex<Contention> =
    Mutex::new(Contention { latest: None, delays: None, back_off: None });

#[derive(Default)]
struct Contention {
    /// When the latest delay ended.
    latest: Option<Instant>,
    /// How many delays there have been lately, and when the first of them was.
    delays: Option<(u32, Instant)>,
    /// How many cores are given up, and since when.
    back_off: Option<(usize, Instant)>,
}

impl Contention {
    fn note_delay(&mut self, away_since: Instant, now: Instant) {
        // A pause of the whole program stops all its threads at once, and counts once.
        if self.latest > Some(away_since) {
            return;
        }
        self.latest = Some(now);
        self.delays.take_if(|(_, since)| now - *since > WATCH);
        self.delays.get_or_insert((0, now)).0 += 1;
        if self.delays.take_if(|(count, _)| *count == DELAYS_TO_BACK_OFF).is_some() {
            self.back_off = Some((self.taken_cores(now) + 1, now));
        }
    }

    fn taken_cores(&self, now: Instant) -> usize {
        self.back_off.filter(|&(_, since)| now - since < BACK_OFF).map_or(0, |(cores, _)| cores)
    }
}

/// How many cores other programs seem to hold.
pub(super) fn taken_cores() -> usize {
    lock(&CONTENTION).taken_cores(Instant::now())
}

/// Lets another thread have this core, and notes if one kept it.
pub(super) fn yield_core() {
    let start = Instant::now();
    std::thread::yield_now();
    if start.elapsed() > LONGEST_YIELD {
        lock(&CONTENTION).note_delay(start, Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_delays_in_quick_succession_give_up_a_core_and_only_for_a_while() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let mut contention = Contention::default();
        [0, 100, 200, 204].into_iter().for_each(|ms| contention.note_delay(at(ms), at(ms + 1)));
        assert_eq!(contention.taken_cores(at(206)), 0);
        contention.note_delay(at(209), at(210));
        assert_eq!([211, 600].map(|ms| contention.taken_cores(at(ms))), [1, 0]);
    }

    #[test]
    fn one_pause_of_many_threads_gives_up_no_core() {
        let start = Instant::now();
        let end = start + Duration::from_millis(5);
        let mut contention = Contention::default();
        (0..15).for_each(|_| contention.note_delay(start, end));
        assert_eq!(contention.taken_cores(end), 0);
    }
}
