//! The browser's [`Platform`]. Its files are kept by `web/src/files.js`, and its background jobs
//! run for a few milliseconds in each frame.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::task::Poll;
use std::time::Duration;

use bevy::platform::time::Instant;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use wasm_bindgen::prelude::*;

use crate::scene::SceneError;
use crate::ui::storage::{FileInfo, Files, Job, Platform, Queue, lock};

/// The only folder that outlasts the tab.
const DATA_FOLDER: &str = "kept";
/// This folder outlasts a reload, but not the tab.
const TAB_FOLDER: &str = "tab";
const JOB_TIME_PER_FRAME: Duration = Duration::from_millis(8);

#[wasm_bindgen(raw_module = "./files.js")]
extern "C" {
    fn read(name: &str, length: f64) -> Option<Vec<u8>>;
    fn size(name: &str) -> Option<f64>;
    fn write(name: &str, bytes: &[u8]);
    fn remove(name: &str);
    fn rename(from: &str, to: &str);
    /// When a file was last written, in milliseconds since 1970.
    fn written(name: &str) -> Option<f64>;
    fn names() -> Vec<String>;
    #[wasm_bindgen(js_name = uniqueName)]
    fn unique_name() -> String;
    /// Whether a change is on its way to the browser's database.
    #[wasm_bindgen(js_name = isStoring)]
    fn is_storing() -> bool;
    /// Why the last change could not be stored in that database, if it could not.
    #[wasm_bindgen(js_name = storingFailure)]
    fn storing_failure() -> Option<String>;
    /// How many seconds the player's clock was ahead of UTC, at some milliseconds since 1970.
    #[wasm_bindgen(js_name = utcOffset)]
    fn utc_offset(milliseconds: f64) -> i32;
}

pub(super) struct Browser {
    keeps_files: bool,
    jobs: Mutex<VecDeque<(Queue, Job)>>,
}

impl Browser {
    pub(super) fn new(keeps_files: bool) -> Self {
        Self { keeps_files, jobs: Mutex::default() }
    }

    /// Runs one step of the oldest job in the wanted queues. Returns false if they have no job.
    fn work_on(&self, is_wanted: impl Fn(Queue) -> bool) -> bool {
        let Some(index) = lock(&self.jobs).iter().position(|(queue, _)| is_wanted(*queue)) else {
            return false;
        };
        // The job runs outside the lock. A page does not unwind, so a panic would leave it held.
        let Some((queue, mut job)) = lock(&self.jobs).remove(index) else { return false };
        if job(&BrowserFiles).is_continue() {
            lock(&self.jobs).insert(index, (queue, job));
        }
        true
    }
}

impl Platform for Browser {
    fn files(&self) -> &dyn Files {
        &BrowserFiles
    }

    fn data_folder(&self) -> Option<&Path> {
        self.keeps_files.then_some(DATA_FOLDER.as_ref())
    }

    fn now(&self) -> Instant {
        Instant::now()
    }

    fn tab_folder(&self) -> Option<&Path> {
        self.keeps_files.then_some(TAB_FOLDER.as_ref())
    }

    fn local_time(&self, moment: Timestamp) -> DateTime {
        let offset = Offset::from_seconds(utc_offset(moment.as_millisecond() as f64));
        offset.unwrap_or(Offset::UTC).to_datetime(moment)
    }

    fn storing(&self) -> Poll<io::Result<()>> {
        if is_storing() {
            return Poll::Pending;
        }
        Poll::Ready(match storing_failure() {
            None => Ok(()),
            Some(cause) if cause.contains("QuotaExceededError") => {
                Err(io::Error::new(ErrorKind::StorageFull, cause))
            }
            Some(cause) => Err(io::Error::other(cause)),
        })
    }

    fn start(&self, queue: Queue, job: Job) {
        lock(&self.jobs).push_back((queue, job));
    }

    /// Runs jobs for this frame's share of time. Those that the player waits for go before the
    /// scene picker's previews.
    fn work_in_frame(&self) {
        let start = Instant::now();
        while start.elapsed() < JOB_TIME_PER_FRAME
            && (self.work_on(|queue| queue != Queue::Compute) || self.work_on(|_| true))
        {}
    }

    fn flush(&self) {
        while self.work_on(Queue::writes) {}
    }
}

struct BrowserFiles;

fn text(name: &Path) -> &str {
    name.to_str().unwrap_or_default()
}

impl Files for BrowserFiles {
    fn read(&self, name: &Path, max_megabytes: u64) -> io::Result<Vec<u8>> {
        let refuse = |why: &str| io::Error::other(SceneError::unreadable(name, why));
        let missing =
            || refuse("this page does not have it; choose it again, with any file that it names");
        let length = size(text(name)).ok_or_else(missing)?;
        if length > (max_megabytes << 20) as f64 {
            return Err(refuse(&format!("it is larger than the limit of {max_megabytes} MB")));
        }
        read(text(name), length).ok_or_else(missing)
    }

    fn read_start(&self, name: &Path, length: usize) -> Vec<u8> {
        read(text(name), length as f64).unwrap_or_default()
    }

    fn write(
        &self,
        name: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut bytes = Vec::new();
        fill(&mut bytes)?;
        write(text(name), &bytes);
        Ok(())
    }

    fn check_writable(&self, _name: &Path) -> io::Result<()> {
        Ok(())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        size(text(from)).ok_or(ErrorKind::NotFound)?;
        rename(text(from), text(to));
        Ok(())
    }

    fn remove(&self, name: &Path) -> io::Result<()> {
        size(text(name)).ok_or(ErrorKind::NotFound)?;
        remove(text(name));
        Ok(())
    }

    fn info(&self, name: &Path) -> Option<FileInfo> {
        let written = Timestamp::from_millisecond(written(text(name))? as i64).unwrap_or_default();
        Some(FileInfo { written, bytes: size(text(name))? as u64 })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        names().into_iter().map(PathBuf::from).filter(|it| it.parent() == Some(folder)).collect()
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
        unique_name()
    }
}
