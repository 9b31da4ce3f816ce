//! Keeps a world: in memory as a `snapshot`, in a `.shoal` file, or in a `link`.
//!
//! A file is a snapshot, compressed and checksummed. `docs/saves.md` has its layout.

mod decode;
mod encode;
mod format_1;
mod image;
mod input;
pub(crate) mod link;
pub(crate) mod snapshot;
mod source;
#[cfg(test)]
mod tests;
mod whole_file;

use std::path::Path;

use crate::sand::TILE;
use crate::scene::Scene;
pub(crate) use decode::Parts;
#[cfg(any(test, fuzzing))]
pub(crate) use encode::seal;
pub(crate) use encode::{write, write_sections};
pub(crate) use image::Image;
pub(crate) use source::SceneSource;
pub(crate) use whole_file::{check_writable, is_stream, remove_old_drafts, resolve, write_whole};

pub(crate) const EXTENSION: &str = "shoal";
/// The bytes that every save starts with. The line break and the Ctrl-Z reveal a file that has been
/// mangled by a transfer as text.
const MAGIC: [u8; 8] = *b"SHOAL\r\n\x1a";
pub(crate) const VERSION: u32 = 2;
pub(crate) const MAX_MEGABYTES: u64 = 2048;

/// How many tiles a scene's grid has.
fn tiles_in(scene: &Scene) -> usize {
    scene.settings.size().map(|side| side.div_ceil(TILE as u32)).element_product() as usize
}

/// Whether a file is a save, judged by its extension or else by its first bytes.
pub(crate) fn is_save(path: &Path) -> bool {
    let starts_like_one = || {
        let mut start = [0; MAGIC.len()];
        std::io::Read::read_exact(&mut std::fs::File::open(path).ok()?, &mut start).ok()?;
        Some(start == MAGIC)
    };
    has_extension(path) || (path.is_file() && starts_like_one() == Some(true))
}

fn has_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}
