//! `shoal sweep`: does the runs on all cores, and writes each row as soon as its run ends.

mod course_file;
mod lock;
mod runner;
mod to_file;

use std::path::Path;

use super::CommandError;
use super::args::SweepArgs;
use super::figure::SweepFigure;
use super::outputs::{check_files, is_stdout};
use super::run::warn;
use super::table::Table;
use crate::lab::Protocol;
use crate::lab::sweep::{Axis, Courses, Plan, SweepTable};
use crate::save::{self, SceneSource};
use crate::scene;
use course_file::CourseFile;
use runner::Runner;

/// The limit on the size of a table that is read, which leaves room for the largest sweep.
const MAX_MEGABYTES: u64 = 2048;

pub(super) fn sweep(args: &SweepArgs) -> Result<(), CommandError> {
    let axes = args.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
    let source = SceneSource::read(&args.scene)?;
    let options = &args.options;
    let protocol = Protocol {
        ticks: args.ticks,
        until: args.ending.until.clone(),
        every: (args.metrics.is_some() || args.plot.over_time).then_some(args.every),
        ..args.measuring.protocol(&args.plot)
    };
    let mut plan =
        Plan::new(source, options.overrides.clone(), axes, options.seed, args.repeats, protocol)?;
    let out = &args.out;
    plan.adopt_columns(&read_table(out)?).map_err(|cause| cannot_go_on(out, "--out", &cause))?;
    let figure = SweepFigure::new(args, &plan)?;

    // A table that cannot be written can still be read and plotted, so it counts as an input.
    let is_read_only = out.is_file() && save::check_writable(out).is_err();
    let inputs = plan.scene.inputs.iter().chain([&args.scene]).chain(is_read_only.then_some(out));
    let outputs = (!is_read_only).then_some(out.as_path()).into_iter();
    check_files(inputs, outputs.chain(args.plot.plot.as_deref()).chain(args.metrics.as_deref()))?;
    let mut courses = CourseFile::read(&plan, args.metrics.as_deref())?;

    let mut runner = Runner::new(&plan, options);
    let of_shard = (0..plan.runs()).filter(|&run| args.shard.holds(run));
    let labels: Vec<_> = of_shard.map(|run| plan.label(run)).collect();
    if labels.is_empty() {
        warn([format!("this shard has no run, since the whole sweep has only {}", plan.runs())]);
    }
    if !is_streamed(out) {
        return to_file::sweep(&plan, &mut runner, &mut courses, labels, out, figure.as_ref());
    }
    let table = sweep_to_stream(&plan, &mut runner, &mut courses, &labels, args)?;
    conclude(&plan, &table, &courses.courses, figure.as_ref())
}

/// Whether a table goes to stdout or a pipe, where it cannot be read back, locked or put in order.
fn is_streamed(path: &Path) -> bool {
    is_stdout(path) || save::is_stream(path)
}

/// The text that earlier runs have left in a file. It is empty if there is no such file.
fn read_table(path: &Path) -> Result<String, CommandError> {
    let is_stored = path.is_file() && !is_streamed(path);
    Ok(if is_stored { scene::read_file(path, MAX_MEGABYTES)? } else { String::new() })
}

fn cannot_go_on(path: &Path, flag: &str, cause: &str) -> CommandError {
    CommandError::Usage(format!(
        "cannot go on with {}: {cause}. The file is left as it is; choose another {flag}",
        path.display()
    ))
}

/// Runs a sweep whose table goes to stdout or a pipe. A stream cannot be sorted afterwards, so each
/// row waits for those before it.
fn sweep_to_stream<'a>(
    plan: &'a Plan,
    runner: &mut Runner,
    courses: &mut CourseFile,
    labels: &[String],
    args: &SweepArgs,
) -> Result<SweepTable<'a>, CommandError> {
    let mut table = SweepTable::new(plan);
    let mut stream = Table::start(&args.out, &table.header())?;
    let mut unwritten = labels.iter().peekable();
    courses.begin()?;
    runner.run_all(labels, |label, result| {
        courses.add(label, &result.course)?;
        table.add(label, &result.fields);
        while let Some(line) = unwritten.peek().and_then(|label| table.line(label)) {
            stream.add(|out| out.write_all(line.as_bytes()))?;
            unwritten.next();
        }
        Ok(())
    })?;
    courses.finish()?;
    Ok(table)
}

/// Prints the warnings that come from comparing the finished rows, and draws the figure.
fn conclude(
    plan: &Plan,
    table: &SweepTable,
    courses: &Courses,
    figure: Option<&SweepFigure>,
) -> Result<(), CommandError> {
    warn(table.warnings());
    figure.map_or(Ok(()), |figure| figure.draw(plan, table, courses))
}
