//! What a comparison and its contenders are.

use std::path::Path;

use crate::Outcome;

/// One piece of work, and those who do it.
pub struct Comparison {
    pub title: String,
    pub timing: Timing,
    /// Runs once, before any contender starts. It leaves their starting state in the folder.
    pub prepare: Box<dyn Fn(&Path) -> Outcome>,
    /// Ratios are to the first.
    pub contenders: Vec<Contender>,
    /// Where the contenders' models differ, a line each.
    pub notes: &'static [&'static str],
}

/// Every contender is timed over the same ticks, because a tick's cost changes as a world goes on.
#[derive(Clone, Copy)]
pub struct Timing {
    pub untimed_ticks: usize,
    pub rounds: usize,
    pub ticks_a_round: usize,
    /// Whether each round starts afresh, instead of going on from the last.
    pub restarts: bool,
}

impl Timing {
    pub const fn going_on(untimed_ticks: usize, rounds: usize, ticks_a_round: usize) -> Self {
        Self { untimed_ticks, rounds, ticks_a_round, restarts: false }
    }

    pub const fn restarting(rounds: usize, ticks_a_round: usize) -> Self {
        Self { untimed_ticks: 0, rounds, ticks_a_round, restarts: true }
    }

    /// The rounds that one process runs.
    pub fn rounds_a_start(self) -> usize {
        if self.restarts { 1 } else { self.rounds }
    }

    /// The ticks that one process runs.
    pub fn ticks_a_start(self) -> usize {
        self.untimed_ticks + self.rounds_a_start() * self.ticks_a_round
    }
}

type Start = dyn Fn(&Path) -> Outcome<Box<dyn Running>>;

/// A name, and a way to start from the comparison's folder.
pub struct Contender {
    pub name: String,
    pub start: Box<Start>,
}

impl Contender {
    pub fn new<R: Running + 'static>(
        name: impl Into<String>,
        start: impl Fn(&Path) -> Outcome<R> + 'static,
    ) -> Self {
        Self { name: name.into(), start: Box::new(move |folder| Ok(Box::new(start(folder)?))) }
    }
}

/// A contender's world.
pub trait Running {
    fn tick(&mut self);

    /// A few words on the state after the last round. Fails if the work was not really done.
    fn inspect(&mut self) -> Outcome<String>;
}
