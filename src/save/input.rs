//! Reads numbers and runs of bytes from a save's contents, and says what is wrong with a save.

use std::io::Read;

use crate::scene::SceneError;

/// Why a save cannot be opened.
pub(super) enum SaveError {
    File(String),
    /// A mistake in its settings, or in an override.
    Scene(SceneError),
}

impl SaveError {
    pub(super) fn in_file(self, name: &str) -> SceneError {
        match self {
            Self::File(why) => SceneError::unreadable(name.as_ref(), why),
            Self::Scene(error) => error,
        }
    }
}

pub(super) fn damaged(what: &str) -> SaveError {
    SaveError::File(format!("it is damaged: {what}"))
}

pub(super) struct Input<R>(pub R);

impl<R: Read> Input<R> {
    pub(super) fn bytes<const N: usize>(&mut self) -> Result<[u8; N], SaveError> {
        let mut bytes = [0; N];
        self.0.read_exact(&mut bytes).map_err(|_| ends_early())?;
        Ok(bytes)
    }

    pub(super) fn u32(&mut self) -> Result<u32, SaveError> {
        self.bytes().map(u32::from_le_bytes)
    }

    /// A count of things, of which at most `limit` are allowed.
    pub(super) fn count(&mut self, limit: usize, things: &str) -> Result<usize, SaveError> {
        let count = self.u32()? as usize;
        if count > limit {
            return Err(damaged(&format!("it claims {count} {things}, and at most {limit} fit")));
        }
        Ok(count)
    }

    /// Reads a length, and then that many bytes. Memory is allocated only as bytes arrive, so a
    /// false length cannot exhaust it.
    pub(super) fn run(&mut self, limit: usize, things: &str) -> Result<Vec<u8>, SaveError> {
        let length = self.count(limit, things)?;
        let mut bytes = Vec::new();
        match self.0.by_ref().take(length as u64).read_to_end(&mut bytes) {
            Ok(read) if read == length => Ok(bytes),
            _ => Err(ends_early()),
        }
    }

    pub(super) fn text(&mut self, limit: usize, what: &str) -> Result<String, SaveError> {
        let bytes = self.run(limit, &format!("bytes of {what}"))?;
        String::from_utf8(bytes).map_err(|_| damaged(&format!("its {what} are not text")))
    }
}

fn ends_early() -> SaveError {
    damaged("its contents end early")
}
