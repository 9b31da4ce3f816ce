//! Draws a sweep's measures over its varied keys.

use super::{Figure, subject};
use crate::cli::CommandError;
use crate::cli::args::SweepArgs;
use crate::lab::chart::{AxisScale, Chart, MAX_LINES};
use crate::lab::sweep::{Plan, SweepTable};

pub(in crate::cli) struct SweepFigure<'a> {
    figure: Figure<'a>,
    /// The indices of the one or two axes that have more than one step.
    axes: Vec<usize>,
    has_lines: bool,
}

impl<'a> SweepFigure<'a> {
    /// Checks `--plot` against the sweep's plan. Returns `None` if no figure is asked for.
    pub(in crate::cli) fn new(
        args: &'a SweepArgs,
        plan: &Plan,
    ) -> Result<Option<Self>, CommandError> {
        let has_fish =
            plan.scene.starting_fish() > 0 || plan.keys().any(|key| key.name.ends_with(".count"));
        let Some(figure) = Figure::new(&args.plot, &plan.measure_names(), has_fish)? else {
            return Ok(None);
        };
        let mut axes: Vec<_> =
            (0..plan.axes.len()).filter(|&nth| plan.axes[nth].len() > 1).collect();
        if axes.is_empty() && !plan.axes.is_empty() {
            axes.push(0);
        }
        let message = match axes[..] {
            [_] if args.lines && plan.axes.len() < 2 => {
                "--lines draws a line for each value of a second key, but only one is varied".into()
            }
            [_, second] if args.lines && plan.axes[second].len() > MAX_LINES => {
                format!(
                    "--lines draws at most {MAX_LINES} lines, one for each value of the second key"
                )
            }
            [_] | [_, _] => return Ok(Some(Self { figure, axes, has_lines: args.lines })),
            _ => format!("--plot shows one or two varied keys, not {}", axes.len()),
        };
        Err(CommandError::Usage(message))
    }

    pub(in crate::cli) fn draw(&self, plan: &Plan, table: &SweepTable) -> Result<(), CommandError> {
        let protocol = &plan.protocol;
        let when = match protocol.average_from {
            Some(from) => {
                format!("over ticks {} to {}", from.max(plan.scene.first_tick()), plan.last_tick())
            }
            None => format!("after {} ticks", protocol.ticks),
        };
        let subject = subject(&plan.scene, protocol.species.as_deref());
        self.draw_titled(&format!("{subject} {when}"), plan, table)
    }

    /// Draws the figure under a given title, for a table whose rows may not be of the plan's scene.
    pub(in crate::cli) fn draw_titled(
        &self,
        title: &str,
        plan: &Plan,
        table: &SweepTable,
    ) -> Result<(), CommandError> {
        self.figure.draw(|measure| self.chart(title, measure, plan, table))
    }

    fn chart(&self, title: &str, measure: &str, plan: &Plan, table: &SweepTable) -> Chart {
        // Where several keys move together, the first one labels their axis.
        let scale = |&nth: &usize| {
            let key = &plan.axes[nth].keys[0];
            AxisScale { name: key.name.clone(), labels: key.values.clone(), numbers: key.numbers() }
        };
        let on_scales = |indices: Vec<usize>| {
            [0, 1].map(|nth| self.axes.get(nth).map_or(0, |&axis| indices[axis]))
        };
        let values = table.values(measure);
        let combinations = values.by_combination.into_iter();
        let samples: Vec<_> = combinations.map(|(at, runs)| (on_scales(at), runs)).collect();
        let runs: usize = samples.iter().map(|(_, runs)| runs.len()).sum();
        let mut left_out = String::new();
        if values.undefined > 0 {
            left_out += &format!(" ({} more had nothing to measure)", values.undefined);
        }
        if values.unrecorded > 0 {
            left_out += &format!(" ({} more did not record it)", values.unrecorded);
        }
        Chart {
            title: format!("{title}, {runs} runs{left_out}"),
            measure: measure.into(),
            across: scale(&self.axes[0]),
            up: self.axes.get(1).map(scale),
            has_lines: self.has_lines,
            samples,
        }
    }
}
