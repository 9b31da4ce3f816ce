//! Measures worlds and real fish, runs sweeps, and writes the results as tables, charts and a
//! summary. It also holds the guided lessons.

mod averages;
mod census;
pub(crate) mod chart;
mod goals;
mod lesson;
mod measures;
mod metrics;
mod order;
mod protocol;
mod proximity;
mod regime;
mod sample;
pub(crate) mod summary;
pub(crate) mod sweep;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
pub(crate) mod tracks;
mod warnings;

pub(crate) use averages::Averages;
pub(crate) use lesson::Lesson;
pub use measures::Measures;
pub(crate) use metrics::Columns;
pub(crate) use protocol::{Observer, Protocol, RunResult};
pub(crate) use regime::{REGIMES, Regime};
pub(crate) use sample::Sample;
pub(crate) use warnings::{take_warning, warnings_at_start};
