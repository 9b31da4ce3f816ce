//! Lock files, which keep two running programs from writing to the same place.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// Locks a file, which is created if need be. `None` if the lock is held elsewhere.
///
/// The lock lasts until the file is dropped or the program ends, however it ends. A file system
/// that has no locks gives an error, since nothing would keep two writers apart on it.
pub(crate) fn try_lock(path: &Path) -> io::Result<Option<File>> {
    // Windows does not lock a file that is open only for appending.
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    Ok(is_taken(file.try_lock())?.then_some(file))
}

fn is_taken(attempt: Result<(), TryLockError>) -> io::Result<bool> {
    match attempt {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_is_refused_while_it_is_held_and_free_afterwards() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("table.lock");
        let held = try_lock(&path).unwrap().unwrap();
        assert!(try_lock(&path).unwrap().is_none());
        // A child process that another test starts at this moment may inherit the open file, so
        // closing it would not be enough to release the lock.
        held.unlock().unwrap();
        assert!(try_lock(&path).unwrap().is_some());
    }

    #[test]
    fn a_file_system_without_locks_is_an_error_and_not_a_lock() {
        let attempt = Err(TryLockError::Error(io::ErrorKind::Unsupported.into()));
        assert_eq!(is_taken(attempt).unwrap_err().kind(), io::ErrorKind::Unsupported);
    }

    #[test]
    fn a_lock_in_a_missing_folder_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let error = try_lock(&folder.path().join("missing/table.lock")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::NotFound);
    }
}
