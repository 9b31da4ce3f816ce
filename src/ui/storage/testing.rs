//! A platform for tests that works like the browser's: it has no threads, and can keep its files in
//! memory.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::Poll;
use std::time::Duration;

use bevy::platform::time::Instant;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::disk::Disk;
use super::lock;
use super::platform::{FileInfo, Files, Job, Platform, Queue};

/// A platform that runs one slice of each job in a frame. Its clock stands still, so no tick misses
/// its deadline.
pub(crate) struct Threadless {
    files: Arc<dyn Files>,
    data_folder: Option<PathBuf>,
    /// A test sets this to act as one tab of a browser.
    pub tab_folder: Option<PathBuf>,
    jobs: Mutex<VecDeque<(Queue, Job)>>,
    now: Instant,
    /// While this is set, frames give no time to jobs.
    pub is_held: Arc<AtomicBool>,
    /// While this is set, writes succeed but are not stored, as in a browser that has no room.
    pub is_database_full: Arc<AtomicBool>,
}

impl Threadless {
    pub(crate) fn on_disk(data_folder: Option<&Path>) -> Self {
        Self::new(Arc::new(Disk), data_folder)
    }

    pub(crate) fn new(files: Arc<dyn Files>, data_folder: Option<&Path>) -> Self {
        Self {
            files,
            data_folder: data_folder.map(Into::into),
            jobs: Mutex::default(),
            now: Instant::now() + Duration::from_hours(24),
            tab_folder: None,
            is_held: Arc::default(),
            is_database_full: Arc::default(),
        }
    }
}

impl Platform for Threadless {
    fn files(&self) -> &dyn Files {
        &*self.files
    }

    fn data_folder(&self) -> Option<&Path> {
        self.data_folder.as_deref()
    }

    fn now(&self) -> Instant {
        self.now
    }

    fn tab_folder(&self) -> Option<&Path> {
        self.tab_folder.as_deref()
    }

    fn local_time(&self, moment: Timestamp) -> DateTime {
        TimeZone::UTC.to_datetime(moment)
    }

    fn storing(&self) -> Poll<io::Result<()>> {
        let is_full = self.is_database_full.load(Relaxed);
        Poll::Ready(if is_full { Err(ErrorKind::StorageFull.into()) } else { Ok(()) })
    }

    fn start(&self, queue: Queue, job: Job) {
        lock(&self.jobs).push_back((queue, job));
    }

    fn work_in_frame(&self) {
        if self.is_held.load(Relaxed) {
            return;
        }
        let mut blocked = Vec::new();
        lock(&self.jobs).retain_mut(|(queue, job)| {
            let is_unfinished = blocked.contains(queue) || job(self.files()).is_continue();
            if is_unfinished && *queue != Queue::Compute {
                blocked.push(*queue);
            }
            is_unfinished
        });
    }

    fn flush(&self) {
        lock(&self.jobs).retain_mut(|(queue, job)| {
            while queue.writes() && job(self.files()).is_continue() {}
            !queue.writes()
        });
    }
}

/// Files that never reach a disk.
#[derive(Default)]
pub(crate) struct Memory {
    files: Mutex<BTreeMap<PathBuf, (Vec<u8>, Timestamp)>>,
    /// While this is set, every write fails as on a full disk.
    pub is_full: AtomicBool,
}

impl Files for Memory {
    fn read(&self, name: &Path, _max_megabytes: u64) -> io::Result<Vec<u8>> {
        let bytes = lock(&self.files).get(name).map(|(bytes, _)| bytes.clone());
        bytes.ok_or_else(|| io::Error::other(format!("there is no {}", name.display())))
    }

    fn read_start(&self, name: &Path, length: usize) -> Vec<u8> {
        self.read(name, 1).unwrap_or_default().into_iter().take(length).collect()
    }

    fn write(
        &self,
        name: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.is_full.load(Relaxed) {
            return Err(ErrorKind::StorageFull.into());
        }
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        lock(&self.files).insert(name.into(), (bytes, Timestamp::now()));
        Ok(())
    }

    fn check_writable(&self, _name: &Path) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let mut files = lock(&self.files);
        let file = files.remove(from).ok_or(ErrorKind::NotFound)?;
        files.insert(to.into(), file);
        Ok(())
    }

    fn remove(&self, name: &Path) -> io::Result<()> {
        lock(&self.files).remove(name).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn info(&self, name: &Path) -> Option<FileInfo> {
        let files = lock(&self.files);
        let (bytes, written) = files.get(name)?;
        Some(FileInfo { written: *written, bytes: bytes.len() as u64 })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        lock(&self.files).keys().filter(|name| name.parent() == Some(folder)).cloned().collect()
    }

    fn is_folder(&self, name: &Path) -> bool {
        !self.list(name).is_empty()
    }

    fn prepare_folder(&self, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    fn resolve(&self, name: &Path) -> PathBuf {
        name.into()
    }

    fn unique_name(&self) -> String {
        Disk.unique_name()
    }
}
