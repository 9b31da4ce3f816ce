//! Appends rows to a CSV file during a run, so that it never ends in half a row.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// A CSV file that rows are appended to. It is unbuffered, so another program can follow it and an
/// interruption loses nothing.
pub(crate) struct RowFile {
    file: File,
    length: u64,
}

impl RowFile {
    /// Opens a file to add to its end, and makes it if there is none.
    pub(crate) fn append_to(path: &Path) -> io::Result<Self> {
        let file = File::options().append(true).create(true).open(path)?;
        Ok(Self { length: file.metadata()?.len(), file })
    }

    /// Starts a file afresh.
    pub(crate) fn create(path: &Path) -> io::Result<Self> {
        Ok(Self { file: File::create(path)?, length: 0 })
    }

    /// Appends some rows. If that fails, as on a full disk, the file is cut back so that it holds
    /// no part of them.
    pub(crate) fn add(&mut self, rows: &[u8]) -> io::Result<()> {
        self.file.write_all(rows).inspect_err(|_| drop(self.file.set_len(self.length)))?;
        self.length += rows.len() as u64;
        Ok(())
    }
}
