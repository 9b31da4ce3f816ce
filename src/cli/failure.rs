//! Why a command failed, and the exit status for it.

use std::io::{self, Write};
use std::process::ExitCode;

use crate::SceneError;

#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    Scene(#[from] SceneError),
    #[error("{0}")]
    Usage(String),
    /// The input was good, and the machine could not do as asked.
    #[error("{0}")]
    System(String),
}

impl Failure {
    pub(super) fn report(&self) -> ExitCode {
        // With stderr closed there is nowhere left to complain.
        let _ = writeln!(io::stderr(), "error: {self}");
        match self {
            Self::Scene(_) | Self::Usage(_) => ExitCode::from(2),
            Self::System(_) => ExitCode::FAILURE,
        }
    }
}
