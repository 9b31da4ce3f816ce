//! Reads a text file in the encodings that editors save.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::SceneError;

/// The largest scene file or picture.
pub(crate) const MAX_MEGABYTES: u64 = 64;

/// Parsing takes about 75 bytes for each. A map is one, however large.
const MOST_TOKENS: usize = 4_000_000;

/// Refuses TOML that would take too long or too much memory to parse.
pub(crate) fn check_length(toml: &str) -> Result<(), String> {
    if toml.len() as u64 > MAX_MEGABYTES << 20 {
        Err(format!("its text passes the limit of {MAX_MEGABYTES} MB"))
    } else if toml.len() > MOST_TOKENS
        && toml_parser::Source::new(toml).lex().nth(MOST_TOKENS).is_some()
    {
        Err(format!(
            "it passes the limit of {MOST_TOKENS} keys, values and signs; many fish belong in a table, named by `flock.from`"
        ))
    } else {
        Ok(())
    }
}

pub(crate) fn read_file(path: &Path, most_megabytes: u64) -> Result<String, SceneError> {
    let text = decode(&read_bytes(path, most_megabytes)?);
    if text.contains('\0') {
        return Err(SceneError::unreadable(path, "it is not text; save it as UTF-8"));
    }
    Ok(text)
}

pub(crate) fn read_bytes(path: &Path, most_megabytes: u64) -> Result<Vec<u8>, SceneError> {
    let (most, mut bytes) = (most_megabytes << 20, Vec::new());
    // A pipe has no length, so what is read is limited too.
    let fits = File::open(path).and_then(|file| {
        Ok(file.metadata()?.len() <= most
            && file.take(most + 1).read_to_end(&mut bytes)? as u64 <= most)
    });
    let why = match fits {
        Ok(true) => return Ok(bytes),
        Ok(false) => format!("it is larger than the limit of {most_megabytes} MB"),
        Err(error) if error.kind() == ErrorKind::NotFound => "there is no such file".into(),
        Err(error) if error.kind() == ErrorKind::IsADirectory => "it is a folder".into(),
        Err(error) => error.to_string(),
    };
    Err(SceneError::unreadable(path, why))
}

/// A byte order mark decides; without one, what is not UTF-8 is taken for Windows' "ANSI".
pub(crate) fn decode(bytes: &[u8]) -> String {
    let guess: &'static Encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}
