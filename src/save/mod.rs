//! `.shoal` files: a scene with its state, compressed and checksummed. `docs/saves.md` has the layout.

mod decode;
mod encode;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::scene::{self, BuiltIn, Scene, SceneError};
pub(crate) use encode::write;

pub(crate) const EXTENSION: &str = "shoal";
/// The line breaks and the Ctrl-Z show when a file has been mangled as text.
const MAGIC: [u8; 8] = *b"SHOAL\r\n\x1a";
const VERSION: u32 = 1;
const MAX_MEGABYTES: u64 = 2048;
/// Stands for "no quarry".
const NOBODY: u32 = u32::MAX;
const HAS_LIFE: u8 = 1;
const HUNTS: u8 = 2;

/// Opens a built-in scene, a scene file or a save, with `KEY=VALUE` overrides.
pub(crate) fn open(name_or_path: &Path, overrides: &[String]) -> Result<Scene, SceneError> {
    let is_built_in = BuiltIn::named(&name_or_path.to_string_lossy()).is_ok();
    if is_built_in || !is_save(name_or_path) {
        return Scene::open(name_or_path, overrides);
    }
    let bytes = scene::read_bytes(name_or_path, MAX_MEGABYTES)?;
    decode::read(&bytes, &name_or_path.to_string_lossy(), overrides).map_err(|fault| match fault {
        decode::Fault::File(why) => SceneError::unreadable(name_or_path, why),
        decode::Fault::Scene(error) => error,
    })
}

/// By its extension, or else by how it starts.
pub(crate) fn is_save(path: &Path) -> bool {
    let starts_like_one = || {
        let mut start = [0; MAGIC.len()];
        std::io::Read::read_exact(&mut std::fs::File::open(path).ok()?, &mut start).ok()?;
        Some(start == MAGIC)
    };
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
        || (path.is_file() && starts_like_one() == Some(true))
}
