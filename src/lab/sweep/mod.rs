//! Sweeps: one run for every combination of some settings' values, and for every seed.
//!
//! A [`Plan`] lists the runs and does them, and a [`SweepTable`] holds their rows.

mod axis;
mod courses;
mod overrides;
mod plan;
mod setup;
mod shard;
mod table;
#[cfg(test)]
mod tests;
mod varied_key;

pub(crate) use axis::Axis;
pub(crate) use courses::Courses;
pub(crate) use overrides::open_run;
pub(crate) use plan::Plan;
pub(crate) use shard::Shard;
pub(crate) use table::SweepTable;

/// The most runs in one sweep.
const MAX_RUNS: u64 = 1_000_000;
