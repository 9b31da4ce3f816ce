//! What the packages beside this one need from inside it. Not part of the API.
//!
//! `peers` serves the benchmarks against other programs, and `fuzzing` serves the fuzzers. The
//! Python package is built on the rest. Arrays pass to and from Python as bytes in the machine's
//! own order, and results as the JSON and CSV that the command line writes.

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

fn scene_error(cause: impl ToString) -> SceneError {
    SceneError::new(cause.to_string())
}
