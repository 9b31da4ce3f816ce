//! Writes a command's CSV output row by row, to a file or to stdout.

use std::io::{self, Write};
use std::path::Path;

use super::outputs::{cannot_write, is_stdout};
use super::{CommandError, write_stdout};
use crate::lab::tables::RowFile;

pub(super) struct Table<'a> {
    path: &'a Path,
    /// The open file, or `None` if the table goes to stdout.
    file: Option<RowFile>,
}

impl<'a> Table<'a> {
    pub(super) fn start(path: &'a Path, header: &str) -> Result<Self, CommandError> {
        let file = (!is_stdout(path)).then(|| RowFile::create(path)).transpose();
        let mut table = Self { path, file: file.map_err(|error| cannot_write(path, &error))? };
        table.add(|out| out.write_all(header.as_bytes()))?;
        Ok(table)
    }

    /// Appends to a file that has its header already.
    pub(super) fn resume(path: &'a Path) -> Result<Self, CommandError> {
        let file = RowFile::append_to(path).map_err(|error| cannot_write(path, &error))?;
        Ok(Self { path, file: Some(file) })
    }

    pub(super) fn add(
        &mut self,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CommandError> {
        let Some(file) = &mut self.file else { return write_stdout(fill) };
        let mut rows = Vec::new();
        fill(&mut rows)
            .and_then(|()| file.add(&rows))
            .map_err(|error| cannot_write(self.path, &error))
    }
}
