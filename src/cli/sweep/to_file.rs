//! Runs a sweep whose table is a file. The file may already hold rows, which this version of Shoal
//! or another one wrote.

use std::collections::HashSet;
use std::path::Path;

use super::course_file::CourseFile;
use super::lock::TableLock;
use super::runner::Runner;
use super::{cannot_go_on, conclude, read_table};
use crate::cli::figure::SweepFigure;
use crate::cli::outputs::{cannot_write, write_file};
use crate::cli::run::warn;
use crate::cli::table::Table;
use crate::cli::{CommandError, remark};
use crate::lab::sweep::{Plan, SweepTable};
use crate::save;

/// Does each run in `labels` that the file has no row for, and draws the figure.
///
/// Nothing is written until the rows of other versions have been checked. A file that lacks no run
/// is written only to put it in order, and so it can be plotted from a read-only folder.
pub(super) fn sweep(
    plan: &Plan,
    runner: &mut Runner,
    courses: &mut CourseFile,
    labels: Vec<String>,
    path: &Path,
    figure: Option<&SweepFigure>,
) -> Result<(), CommandError> {
    let write_access = save::check_writable(path).map_err(|error| cannot_write(path, &error));
    let _lock = write_access.is_ok().then(|| TableLock::take(path)).transpose()?;
    let earlier = read_table(path)?;
    let mut table =
        SweepTable::read(plan, &earlier).map_err(|cause| cannot_go_on(path, "--out", &cause))?;
    let runs = labels.len();
    // A course is written before its row, so one without a row may not be whole.
    let unfinished: HashSet<_> = labels.iter().filter(|label| !table.has(label)).cloned().collect();
    courses.courses.retain(|label| !unfinished.contains(label));
    let is_missing = |label: &String| unfinished.contains(label) || courses.lacks(label);
    let missing: Vec<_> = labels.into_iter().filter(is_missing).collect();

    if let Some(cause) = find_changed_row(runner, &table, !missing.is_empty())? {
        // The old rows cannot be continued. But if one version made them all, they agree with each
        // other and can still be plotted.
        let Some((figure, version)) =
            figure.filter(|it| !it.is_over_time()).zip(table.only_version())
        else {
            return Err(cannot_go_on(path, "--out", &cause));
        };
        let file = path.file_name().unwrap_or_default().display();
        figure.draw_titled(&format!("{file} by Shoal {version}"), plan, &table)?;
        if !missing.is_empty() {
            return Err(cannot_go_on(
                path,
                "--out",
                &format!("{cause}. The figure shows its old rows"),
            ));
        }
        warn([format!("the figure shows {} as it is, but {cause}", path.display())]);
        return Ok(());
    }

    let finished = runs - missing.len();
    if finished > 0 {
        remark(&format!("{} has {finished} of the {runs} runs already", path.display()));
    }
    let is_done = missing.is_empty() && !earlier.is_empty() && table.is_tidy();
    if write_access.is_ok() && !is_done {
        complete(runner, &mut table, courses, &missing, path)?;
    }
    conclude(plan, &table, &courses.courses, figure)?;
    if missing.is_empty() { Ok(()) } else { write_access }
}

/// Runs some rows of other versions again. If one comes out differently, returns a message that
/// says how the first such row differs.
fn find_changed_row(
    runner: &mut Runner,
    table: &SweepTable,
    will_gain_rows: bool,
) -> Result<Option<String>, CommandError> {
    // The rows are run two at a time, so that a difference is found early and the message does not
    // depend on which thread ends first.
    for pair in table.rows_to_check(will_gain_rows).chunks(2) {
        let mut differences = Vec::new();
        runner.run_all(pair, |label, result| {
            let is_second = label != pair[0];
            differences
                .extend(table.check(label, &result.fields).err().map(|cause| (is_second, cause)));
            Ok(())
        })?;
        if let Some((_, cause)) = differences.into_iter().min() {
            return Ok(Some(cause));
        }
    }
    Ok(None)
}

/// Does the missing runs, appends each row to the file as its run ends, and then sorts the file.
fn complete(
    runner: &mut Runner,
    table: &mut SweepTable,
    courses: &mut CourseFile,
    missing: &[String],
    path: &Path,
) -> Result<(), CommandError> {
    let rewrite =
        |table: &SweepTable| write_file(path, |out| out.write_all(table.to_csv().as_bytes()));
    // This drops a row that was cut short, and adds the columns that an older file lacks.
    rewrite(table)?;
    let mut file = Table::resume(path)?;
    courses.begin()?;
    runner.run_all(missing, |label, result| {
        courses.add(label, &result.course)?;
        if table.has(label) {
            return Ok(());
        }
        table.add(label, &result.fields);
        file.add(|out| out.write_all(table.line(label).unwrap_or_default().as_bytes()))
    })?;
    // The file is closed first, since Windows does not replace a file that is open.
    drop(file);
    rewrite(table)?;
    courses.finish()
}
