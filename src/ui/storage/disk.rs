//! Files on a desktop's file system.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;

use super::platform::{FileInfo, Files};
use crate::{save, scene};

/// The system's folder for Shoal's own files, if it has one.
#[cfg(all(feature = "gui", not(target_family = "wasm")))]
pub(crate) fn data_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "Shoal").map(|folders| folders.data_dir().into())
}

pub(super) struct Disk;

impl Files for Disk {
    fn read(&self, name: &Path, max_megabytes: u64) -> io::Result<Vec<u8>> {
        scene::read_bytes(name, max_megabytes).map_err(io::Error::other)
    }

    fn read_start(&self, name: &Path, length: usize) -> Vec<u8> {
        let mut start = Vec::new();
        // Only a regular file is read. Bytes taken from a pipe would be missing from the later
        // read.
        if name.is_file() {
            // An error is ignored here, since reading the whole file reports it later.
            let _ = File::open(name).and_then(|it| it.take(length as u64).read_to_end(&mut start));
        }
        start
    }

    fn write(
        &self,
        name: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        save::write_whole(name, fill)
    }

    fn check_writable(&self, name: &Path) -> io::Result<()> {
        save::check_writable(name)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, name: &Path) -> io::Result<()> {
        fs::remove_file(name)
    }

    fn info(&self, name: &Path) -> Option<FileInfo> {
        let file = fs::metadata(name).ok().filter(fs::Metadata::is_file)?;
        let written = file.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
        Some(FileInfo { written: written.unwrap_or_default(), bytes: file.len() })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
    }

    fn is_folder(&self, name: &Path) -> bool {
        name.is_dir()
    }

    fn prepare_folder(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        save::remove_old_drafts(folder);
        Ok(())
    }

    fn resolve(&self, name: &Path) -> PathBuf {
        save::resolve(name)
    }

    /// The name is random, because the standard library seeds each `RandomState` from the system.
    fn unique_name(&self) -> String {
        format!("{:016x}", RandomState::new().hash_one(SystemTime::now()))
    }
}
