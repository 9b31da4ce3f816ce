//! `shoal sweep`: does the runs on all cores, and writes each row as soon as its run ends.

mod runner;
mod to_file;

use super::CommandError;
use super::args::SweepArgs;
use super::figure::SweepFigure;
use super::outputs::{check_files, is_stdout};
use super::run::warn;
use super::table::Table;
use crate::lab::sweep::{Axis, Plan, SweepTable};
use crate::save::{self, SceneSource};
use runner::Runner;

pub(super) fn sweep(args: &SweepArgs) -> Result<(), CommandError> {
    let axes = args.vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
    let source = SceneSource::read(&args.scene)?;
    let options = &args.options;
    let protocol = args.measuring.protocol(args.ticks);
    let plan =
        Plan::new(source, options.overrides.clone(), axes, options.seed, args.repeats, protocol)?;
    let figure = SweepFigure::new(args, &plan)?;

    // A table that cannot be written can still be read and plotted, so it counts as an input.
    let out = &args.out;
    let is_read_only = out.is_file() && save::check_writable(out).is_err();
    let inputs = plan.scene.inputs.iter().chain([&args.scene]).chain(is_read_only.then_some(out));
    let outputs = (!is_read_only).then_some(out.as_path()).into_iter();
    check_files(inputs, outputs.chain(args.plot.plot.as_deref()))?;

    let mut runner = Runner::new(&plan, options);
    let of_shard = (0..plan.runs()).filter(|&run| args.shard.holds(run));
    let labels: Vec<_> = of_shard.map(|run| plan.label(run)).collect();
    if labels.is_empty() {
        warn([format!("this shard has no run, since the whole sweep has only {}", plan.runs())]);
    }
    if !is_stdout(out) && !save::is_stream(out) {
        return to_file::sweep(&plan, &mut runner, labels, out, figure.as_ref());
    }
    let table = sweep_to_stream(&plan, &mut runner, &labels, args)?;
    conclude(&plan, &table, figure.as_ref())
}

/// Runs a sweep whose table goes to stdout or a pipe. A stream cannot be sorted afterwards, so each
/// row waits for those before it.
fn sweep_to_stream<'a>(
    plan: &'a Plan,
    runner: &mut Runner,
    labels: &[String],
    args: &SweepArgs,
) -> Result<SweepTable<'a>, CommandError> {
    let mut table = SweepTable::new(plan);
    let mut stream = Table::start(&args.out, &table.header())?;
    let mut unwritten = labels.iter().peekable();
    runner.run_all(labels, |label, results| {
        table.add(label, results);
        while let Some(line) = unwritten.peek().and_then(|label| table.line(label)) {
            stream.add(|out| out.write_all(line.as_bytes()))?;
            unwritten.next();
        }
        Ok(())
    })?;
    Ok(table)
}

/// Prints the warnings that come from comparing the finished rows, and draws the figure.
fn conclude(
    plan: &Plan,
    table: &SweepTable,
    figure: Option<&SweepFigure>,
) -> Result<(), CommandError> {
    warn(table.warnings());
    figure.map_or(Ok(()), |figure| figure.draw(plan, table))
}
