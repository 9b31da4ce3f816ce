//! Numbers that describe a state, and experiments that gather them.

mod census;
mod checksum;
mod lesson;
mod measures;
mod metrics;
mod order;
mod regime;
pub(crate) mod sweep;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use checksum::checksum;
pub(crate) use lesson::Lesson;
pub use measures::Measures;
pub(crate) use measures::Sample;
pub(crate) use metrics::Columns;
pub(crate) use regime::{REGIMES, Regime};
