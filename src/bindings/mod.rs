//! What the Python package in `python` is built on. Not part of the API.
//!
//! Arrays cross as native bytes, and results as the JSON and CSV that the command line writes.

mod forces;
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
