//! Writes a file atomically: into a temporary draft first, which is then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::NamedTempFile;

/// The start of a draft's file name.
const DRAFT_PREFIX: &str = ".shoal-draft-";

/// Fills a temporary file beside `path`, then gives it that name.
pub(crate) fn write_whole(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    if is_stream(path) {
        return write(&File::options().append(true).open(path)?);
    }
    let path = resolve(path);
    let draft = draft_for(&path)?;
    write(draft.as_file())?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Fails as [`write_whole`] would for want of a folder or of permission, and writes nothing.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if is_stream(path) { Ok(()) } else { draft_for(&resolve(path)).map(drop) }
}

/// Removes the drafts that killed programs left in a folder. Recent ones may still be in use.
pub(crate) fn remove_old_drafts(folder: &Path) {
    const MIN_AGE: Duration = Duration::from_secs(3600);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let age =
            entry.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) && age > Some(MIN_AGE) {
            // A draft that cannot be removed does no harm.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// The absolute path of a file that may not exist yet, with links followed.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    let in_real_folder = || {
        let path = std::path::absolute(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}

/// Whether a path is a pipe or a device, which must be written to and not replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| !file.is_file() && !file.is_dir())
}

fn draft_for(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().filter(|folder| folder.is_dir());
    let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(fs::Metadata::is_dir) {
        return Err(io::Error::other("it is a folder"));
    }
    if existing.as_ref().is_some_and(|file| file.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    // `File::create_new` gives the permissions of any new file; tempfile's own are private.
    let draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("fish.csv");
        fs::write(&path, "old").unwrap();
        let result = write_whole(&path, |out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(result.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
