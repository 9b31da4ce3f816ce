//! Keeps the time courses of a sweep's runs: for its figure, and in the file that `--metrics` names.

use std::path::Path;

use super::lock::TableLock;
use super::{cannot_go_on, is_streamed, read_table};
use crate::cli::CommandError;
use crate::cli::outputs::write_file;
use crate::cli::table::Table;
use crate::lab::sweep::{Courses, Plan};

pub(super) struct CourseFile<'a> {
    pub courses: Courses<'a>,
    are_kept: bool,
    path: Option<&'a Path>,
    /// The file, while runs are being added to it.
    open: Option<Table<'a>>,
    _lock: Option<TableLock>,
}

impl<'a> CourseFile<'a> {
    /// Reads the courses that the file holds already.
    pub(super) fn read(plan: &'a Plan, path: Option<&'a Path>) -> Result<Self, CommandError> {
        let stored = path.filter(|path| !is_streamed(path));
        let _lock = stored.map(TableLock::take).transpose()?;
        let mut courses = Courses::new(plan);
        if let Some(path) = path {
            courses = Courses::read(plan, &read_table(path)?)
                .map_err(|cause| cannot_go_on(path, "--metrics", &cause))?;
        }
        Ok(Self { courses, are_kept: plan.protocol.every.is_some(), path, open: None, _lock })
    }

    /// Whether a run has to be done for the sake of its course.
    pub(super) fn lacks(&self, label: &str) -> bool {
        self.are_kept && !self.courses.has(label)
    }

    /// Gets the file ready for more courses. This drops one that was cut short.
    pub(super) fn begin(&mut self) -> Result<(), CommandError> {
        if let Some(path) = self.path.filter(|path| !is_streamed(path)) {
            self.finish()?;
            self.open = Some(Table::resume(path)?);
        }
        Ok(())
    }

    pub(super) fn add(&mut self, label: &str, course: &str) -> Result<(), CommandError> {
        if !self.lacks(label) {
            return Ok(());
        }
        self.courses.add(label, course);
        let Some(file) = &mut self.open else { return Ok(()) };
        file.add(|out| out.write_all(self.courses.lines(label).as_bytes()))
    }

    /// Writes the whole file, in the order of the runs.
    pub(super) fn finish(&mut self) -> Result<(), CommandError> {
        // The file is closed first, since Windows does not replace a file that is open.
        self.open = None;
        let Some(path) = self.path else { return Ok(()) };
        write_file(path, |out| out.write_all(self.courses.to_csv().as_bytes()))
    }
}
