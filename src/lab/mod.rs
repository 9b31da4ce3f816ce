//! Measures a world, names the flock's regime, and holds the guided lessons.

mod averages;
mod census;
mod goals;
mod lesson;
mod measures;
mod metrics;
mod order;
mod protocol;
mod proximity;
mod regime;
mod sample;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use averages::Averages;
pub(crate) use lesson::Lesson;
pub use measures::Measures;
pub(crate) use metrics::Columns;
pub(crate) use protocol::{Observer, Protocol, RunResult};
pub(crate) use regime::{REGIMES, Regime};
pub(crate) use sample::Sample;
pub(crate) use warnings::{take_warning, warnings_at_start};
