//! The traits that a desktop or a browser implements for the interface.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::task::Poll;

use bevy::platform::time::Instant;
use jiff::Timestamp;
use jiff::civil::DateTime;

/// Files, a way to run jobs, and a clock.
pub(crate) trait Platform: Send + Sync + 'static {
    fn files(&self) -> &dyn Files;

    /// Where the interface keeps its own files, if it keeps any.
    fn data_folder(&self) -> Option<&Path>;

    /// A folder that outlasts a reload and that no other tab sees. Only a browser has one.
    fn tab_folder(&self) -> Option<&Path> {
        None
    }

    fn now(&self) -> Instant;

    /// Converts a timestamp to the player's time zone.
    fn local_time(&self, moment: Timestamp) -> DateTime;

    /// Whether all that has been written is safely stored, or why it is not. A disk has a file as
    /// soon as it is written, but a browser copies it to its database later.
    fn storing(&self) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    /// Takes a job to run later, and returns at once.
    fn start(&self, queue: Queue, job: Job);

    /// Called once a frame. A platform without threads runs some slices of its jobs here.
    fn work_in_frame(&self) {}

    /// Finishes the jobs of every queue that [`Queue::writes`].
    fn flush(&self);
}

/// A background job. Each call does a slice of its work, and returns `Break` once all is done.
pub(crate) type Job = Box<dyn FnMut(&dyn Files) -> ControlFlow<()> + Send>;

/// The queue that a job runs in. A job never waits for the jobs of another queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Queue {
    /// Opens what the player has asked for, in order.
    Read,
    /// Changes files, in order, so that an older state never replaces a newer one.
    Write,
    /// Encodes and writes a recording, in order.
    Record,
    /// Anything else, in any order.
    Compute,
}

impl Queue {
    /// Whether its jobs must be finished before the program ends.
    pub(crate) fn writes(self) -> bool {
        matches!(self, Self::Write | Self::Record)
    }
}

/// What is known of a file without reading it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FileInfo {
    pub written: Timestamp,
    pub bytes: u64,
}

/// A file system. Names have the form of paths, but the files need not be on any disk.
pub(crate) trait Files: Send + Sync {
    /// Reads a whole file of at most `max_megabytes`. An error's message names the file.
    fn read(&self, name: &Path, max_megabytes: u64) -> io::Result<Vec<u8>>;

    /// Reads a file's first `length` bytes. The result is empty if there is no such file.
    fn read_start(&self, name: &Path, length: usize) -> Vec<u8>;

    /// Writes a file whole or not at all.
    fn write(
        &self,
        name: &Path,
        fill: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()>;

    /// Returns the error that [`Self::write`] would give for a missing folder or permission, but
    /// writes nothing.
    fn check_writable(&self, name: &Path) -> io::Result<()>;

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;

    fn remove(&self, name: &Path) -> io::Result<()>;

    /// A file's size and date, or `None` if there is no such file.
    fn info(&self, name: &Path) -> Option<FileInfo>;

    /// The names in a folder, in any order.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    fn is_folder(&self, name: &Path) -> bool;

    /// Makes a folder if there is none, and clears away what unfinished writes left in it long ago.
    fn prepare_folder(&self, folder: &Path) -> io::Result<()>;

    /// The canonical name of a file that may be reached by several.
    fn resolve(&self, name: &Path) -> PathBuf;

    /// A name for a new file, which no other copy of the program will choose.
    fn unique_name(&self) -> String;

    fn exists(&self, name: &Path) -> bool {
        self.info(name).is_some()
    }
}
