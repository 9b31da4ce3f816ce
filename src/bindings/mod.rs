//! What the packages beside this one need from inside it. Not part of the API.
//!
//! `peers` serves the benchmarks against other programs, and `fuzzing` the fuzzers. The rest is what the
//! Python package is built on. There, arrays cross as native bytes, and results as the JSON and CSV that the command line writes.

mod forces;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
pub mod peers;
mod session;
mod sweep;
mod tracks;

pub use session::Session;
pub use sweep::{Run, Sweep};
pub use tracks::measure;

use crate::SceneError;

fn refusal(cause: impl ToString) -> SceneError {
    SceneError::new(cause.to_string())
}
