//! Why a command failed, and the exit status for it.

use std::process::ExitCode;

use super::remark;
use crate::SceneError;

/// An error that ends the program.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum CommandError {
    /// A scene, or a file that it names, is wrong.
    #[error(transparent)]
    Scene(#[from] SceneError),
    /// The flags are wrong.
    #[error("{0}")]
    Usage(String),
    /// The system failed on good input: a full disk, say, or no GPU.
    #[error("{0}")]
    System(String),
}

impl CommandError {
    /// Prints the error, and returns the exit status.
    pub(super) fn report(&self) -> ExitCode {
        remark(&format!("error: {self}"));
        match self {
            Self::Scene(_) | Self::Usage(_) => ExitCode::from(2),
            Self::System(_) => ExitCode::FAILURE,
        }
    }
}
