//! Shares the runs of a sweep between threads, and shows their progress and their warnings.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use crate::Simulation;
use crate::algorithms::{SimdLevel, Workers};
use crate::cli::args::Options;
use crate::cli::run::warn;
use crate::cli::{CommandError, progress_bar};
use crate::lab::RunResult;
use crate::lab::sweep::Plan;

/// A run advances the progress bar once in this many ticks, since all threads share the bar.
const TICKS_PER_REPORT: u64 = 64;

pub(super) struct Runner<'a> {
    plan: &'a Plan,
    threads: usize,
    simd_level: SimdLevel,
    /// The warnings that have been printed. Many runs may have the same one, which is printed once.
    warnings_given: HashSet<String>,
}

impl<'a> Runner<'a> {
    /// Makes a runner, and prints the plan's own warnings at once.
    pub(super) fn new(plan: &'a Plan, options: &Options) -> Self {
        warn(plan.warnings.clone());
        Self {
            plan,
            threads: options.workers().threads(),
            simd_level: options.simd_level(),
            warnings_given: plan.warnings.iter().cloned().collect(),
        }
    }

    /// Does the runs with these labels, and hands each label to `keep` with its run's result as
    /// soon as that ends. After an error no further run begins.
    ///
    /// Each thread takes whole runs. Only if there are fewer runs than threads does one get
    /// several.
    pub(super) fn run_all(
        &mut self,
        labels: &[String],
        mut keep: impl FnMut(&str, &RunResult) -> Result<(), CommandError>,
    ) -> Result<(), CommandError> {
        let Self { plan, threads, simd_level, .. } = *self;
        let runs = labels.len();
        let workers_per_run =
            Workers::new(NonZeroUsize::new(threads / runs.max(1)).unwrap_or(NonZeroUsize::MIN));
        let reports = (runs as u64).saturating_mul(plan.protocol.ticks / TICKS_PER_REPORT + 1);
        let bar = progress_bar(reports, "{wide_bar} {msg} runs, {eta} left");
        let next = AtomicUsize::new(0);
        let (sender, results) = mpsc::channel();
        let work = |sender: mpsc::Sender<_>| {
            let prepare = |simulation: &mut Simulation| {
                simulation.world.insert_resource(workers_per_run);
                simulation.world.insert_resource(simd_level);
            };
            let report = |tick: u64| {
                if tick.is_multiple_of(TICKS_PER_REPORT) {
                    bar.inc(1);
                }
            };
            while let Some(label) = labels.get(next.fetch_add(1, Relaxed)) {
                if sender.send((label, plan.run(label, prepare, report))).is_err() {
                    break;
                }
            }
        };
        std::thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.min(runs)) {
                scope.spawn(|| work(sender));
            }
            bar.set_message(format!("0/{runs}"));
            (1..).zip(results).try_for_each(|(finished, (label, result))| {
                bar.inc(1);
                bar.set_message(format!("{finished}/{runs}"));
                let result: RunResult = result?;
                let mut warnings = result.warnings.clone();
                warnings.retain(|warning| self.warnings_given.insert(warning.clone()));
                if !warnings.is_empty() {
                    bar.suspend(|| warn(warnings));
                }
                keep(label, &result)
            })
        })
    }
}
