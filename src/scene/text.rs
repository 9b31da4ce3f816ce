//! Reads a text file in the encodings that editors save.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::SceneError;

const MAX_MEGABYTES: u64 = 64;
const MAX_BYTES: u64 = MAX_MEGABYTES << 20;

pub(super) fn read_file(path: &Path) -> Result<String, SceneError> {
    let refuse = |why: &str| SceneError::new(format!("cannot read {}: {why}", path.display()));
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)).map_err(
        |error| match error.kind() {
            ErrorKind::NotFound => refuse("there is no such file"),
            ErrorKind::IsADirectory => refuse("it is a folder"),
            _ => refuse(&error.to_string()),
        },
    )?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(refuse(&format!("it is larger than the limit of {MAX_MEGABYTES} MB")));
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        return Err(refuse("it is not text; save it as UTF-8"));
    }
    Ok(text)
}

/// A byte order mark decides; without one, what is not UTF-8 is taken for Windows' "ANSI".
fn decode(bytes: &[u8]) -> String {
    let guess: &'static Encoding = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 };
    guess.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
}
