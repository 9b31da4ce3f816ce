//! Gives each running copy of Shoal an autosave of its own.

use std::cmp::Reverse;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};

const MOST_COPIES: u32 = 64;

/// An autosave's place, held by a lock that the system frees however the program ends.
pub(super) struct Slot {
    pub path: PathBuf,
    _lock: File,
}

impl Slot {
    /// Of the slots that no running copy holds, the one that was last written.
    pub(super) fn claim(folder: &Path) -> Result<Self, String> {
        let mut paths: Vec<_> = paths_in(folder).collect();
        paths.sort_by_cached_key(|path| Reverse(path.metadata().and_then(|it| it.modified()).ok()));
        for path in paths {
            let lock = File::options().append(true).create(true).open(path.with_extension("lock"));
            let lock =
                lock.map_err(|error| format!("{} is closed to it: {error}", folder.display()))?;
            // A file system without locks must still have an autosave.
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
                return Ok(Self { path, _lock: lock });
            }
        }
        Err(format!("{MOST_COPIES} other copies of Shoal are running"))
    }

    /// Whether no other slot holds a world.
    pub(super) fn is_alone(&self) -> bool {
        let mut all = self.path.parent().into_iter().flat_map(paths_in);
        all.all(|path| path == self.path || !path.exists())
    }
}

fn paths_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let others = (2..=MOST_COPIES).map(|nth| folder.join(format!("autosave-{nth}.shoal")));
    [folder.join("autosave.shoal")].into_iter().chain(others)
}

/// A file that belongs with an autosave, such as `autosave-earlier-1.shoal`.
pub(super) fn sibling(autosave: &Path, kind: &str, nth: u32) -> PathBuf {
    let stem = autosave.file_stem().unwrap_or_default().display();
    autosave.with_file_name(format!("{stem}-{kind}-{nth}.shoal"))
}
