//! `shoal bench`: times ticks and, with a display, frames.

#[cfg(feature = "gui")]
mod frames;
mod phases;
mod prediction;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use unicode_width::UnicodeWidthStr;

use super::args::BenchArgs;
use super::{CommandError, print, progress_bar, remark};
use crate::Scene;
use crate::algorithms::Workers;
use phases::{ByPhase, PhaseTimes};

const PHASES_EXPLAINED: &str = "
  Fish find their neighbours in `sense`, add up the rules' forces in `steer` and move in `swim`.
  They feed, breed and die in `habitat`. In `upkeep`, bodies and pockets of air follow the cells
  that have changed. `other` has the scene's events, and solves the electric field.
";

pub(super) fn bench(args: &BenchArgs) -> Result<(), CommandError> {
    let options = &args.options;
    let open = |scene: &PathBuf| match options.open(scene) {
        // One `--set` is for all the scenes, and may be wrong for only some.
        Err(CommandError::Scene(error))
            if args.scenes.len() > 1 && !options.overrides.is_empty() =>
        {
            Err(CommandError::Usage(format!("with {}, {error}", scene.display())))
        }
        opened => opened,
    };
    let scenes: Vec<_> = args.scenes.iter().map(open).collect::<Result<_, _>>()?;
    let table = Table::new(&scenes);
    let (threads, cores) = (options.workers().threads(), Workers::default().threads());
    if threads > cores {
        remark(&format!("warning: {threads} threads must take turns on {cores} cores here"));
    }
    print(&format!(
        "The first {} of each scene, in ms (threads: {threads}, simd: {})\n{}",
        if args.ticks == 1 { "tick".into() } else { format!("{} ticks", args.ticks) },
        options.simd_level().name(),
        table.row("scene", ["fish", "cells", "mean", "median", "slowest"])
    ))?;
    let mut by_phase = table.narrow_row("scene", PhaseTimes::headings());
    let mut serial_by_phase = table.narrow_row("scene", PhaseTimes::headings().chain(["share"]));
    let mut was_crowded = false;
    for scene in &scenes {
        let mut simulation = options.start(scene);
        PhaseTimes::add_to(&mut simulation.world);
        let bar = progress_bar(args.ticks, "{wide_bar} {eta} left");
        let time = |_| {
            was_crowded |= options.workers().free_threads() < threads;
            simulation.world.resource_mut::<PhaseTimes>().begin_tick();
            let start = Instant::now();
            simulation.tick();
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<_> = bar.wrap_iter(0..args.ticks).map(time).collect();
        bar.finish_and_clear();
        let counts = [scene.starting_fish(), scene.settings.size().element_product()]
            .map(|count| indicatif::HumanCount(count.into()).to_string());
        let mean = times.iter().sum::<f64>() / times.len() as f64;
        let figures = [mean, median(&mut times), times.iter().copied().fold(0.0, f64::max)];
        print(&table.row(&scene.name, counts.into_iter().chain(figures.map(format_time))))?;
        let phases = simulation.world.resource::<PhaseTimes>();
        let means = |totals: ByPhase| totals.map(|total| format_mean(total, args.ticks));
        by_phase += &table.narrow_row(&scene.name, means(phases.totals));
        let share = format!("{:.0}%", 100.0 * phases.serial_share());
        serial_by_phase +=
            &table.narrow_row(&scene.name, means(phases.serial).into_iter().chain([share]));
    }
    print(&format!("\nThe mean of each phase, in ms\n{by_phase}{PHASES_EXPLAINED}"))?;
    print(&if threads > 1 {
        format!(
            "\nThe serial part of each phase, which fell to one thread, in ms, and their share of the tick\n\
             {serial_by_phase}"
        )
    } else {
        "\nWith two threads or more, a third table gives the part of each phase that they do not share.\n"
            .into()
    })?;
    if was_crowded {
        print("\n  The cores were busy with other work, so some ticks used fewer threads.\n")?;
    }
    if let Some(cores) = args.predict {
        prediction::report(&scenes, args, cores.into(), &table)?;
    }
    #[cfg(feature = "gui")]
    if !args.no_window {
        return frames::bench(scenes, options, &table);
    }
    Ok(())
}

/// Lines up figures beside the scenes' names.
struct Table {
    name_width: usize,
}

impl Table {
    fn new(scenes: &[Scene]) -> Self {
        Self { name_width: scenes.iter().map(|it| it.name.width()).fold(5, usize::max) }
    }

    fn row(&self, name: &str, fields: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        self.row_of_width(11, name, fields)
    }

    fn narrow_row(&self, name: &str, fields: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        self.row_of_width(7, name, fields)
    }

    fn row_of_width(
        &self,
        width: usize,
        name: &str,
        fields: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> String {
        let fields: String =
            fields.into_iter().map(|it| format!(" {:>width$}", it.as_ref())).collect();
        let padding = " ".repeat(self.name_width.saturating_sub(name.width()));
        format!("  {name}{padding}{fields}\n")
    }
}

fn format_time(milliseconds: f64) -> String {
    format!("{milliseconds:.3}")
}

fn format_mean(total: Duration, ticks: u64) -> String {
    format_time(total.as_secs_f64() * 1e3 / ticks as f64)
}

fn median(times: &mut [f64]) -> f64 {
    times.sort_by(f64::total_cmp);
    let middle = |index: usize| times.get(index).copied().unwrap_or(0.0);
    middle(times.len().saturating_sub(1) / 2).midpoint(middle(times.len() / 2))
}
