//! The lock on a file that a sweep adds rows to.

use std::fs::File;
use std::path::{Path, PathBuf};

use crate::cli::CommandError;
use crate::lab::tables;
use crate::save;

/// Keeps a second sweep from writing to the same table, until it is dropped.
pub(super) struct TableLock {
    _file: File,
    path: PathBuf,
}

impl TableLock {
    pub(super) fn take(table: &Path) -> Result<Self, CommandError> {
        let mut path = save::resolve(table);
        path.add_extension("lock");
        let cannot_lock = |error| {
            CommandError::System(format!(
                "cannot lock {}, which keeps other sweeps from the table: {error}. Put the table \
                 on a disk that has locks, or write it to stdout with --out -",
                path.display()
            ))
        };
        match tables::try_lock(&path).map_err(cannot_lock)? {
            Some(file) => Ok(Self { _file: file, path }),
            None => Err(CommandError::Usage(format!(
                "another sweep is writing {}; give each shard a file of its own",
                table.display()
            ))),
        }
    }
}

impl Drop for TableLock {
    fn drop(&mut self) {
        // A lock file that is left behind is empty and unlocked, and does no harm.
        let _ = std::fs::remove_file(&self.path);
    }
}
