//! Draws a sweep's measures over its varied keys, or over time.

use super::over_time::{self, Line};
use super::{Figure, subject};
use crate::cli::CommandError;
use crate::cli::args::SweepArgs;
use crate::cli::run::warn;
use crate::lab::REACHED_AT;
use crate::lab::chart::{AxisScale, Chart, MAX_LINES, Marks};
use crate::lab::sweep::{Courses, Plan, SweepTable};

pub(in crate::cli) struct SweepFigure<'a> {
    figure: Figure<'a>,
    /// The indices of the axes that have more than one step.
    axes: Vec<usize>,
    marks: Marks,
}

impl<'a> SweepFigure<'a> {
    /// Checks `--plot` against the sweep's plan. Returns `None` if no figure is asked for.
    pub(in crate::cli) fn new(
        args: &'a SweepArgs,
        plan: &Plan,
    ) -> Result<Option<Self>, CommandError> {
        let plot = &args.plot;
        let has_fish = plan.scene.starting_fish() > 0
            || plan.scene.timetable.adds_fish()
            || plan.keys().any(|key| key.name.ends_with(".count"));
        let known = if plot.over_time { Courses::new(plan).names } else { plan.results.clone() };
        let Some(figure) = Figure::new(plot, &known, has_fish)? else { return Ok(None) };
        let mut axes: Vec<_> =
            (0..plan.axes.len()).filter(|&nth| plan.axes[nth].len() > 1).collect();
        if plot.over_time {
            if plan.runs() / plan.repeats > MAX_LINES as u64 {
                return Err(CommandError::Usage(format!(
                    "--over-time draws at most {MAX_LINES} lines, one for each combination of values"
                )));
            }
            return Ok(Some(Self { figure, axes, marks: Marks::Curve }));
        }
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
            [_, _] if !args.lines && (plot.log_x || plot.log_y || plot.band.is_some()) => {
                "a heat map has no band and no logarithmic axis; add --lines".into()
            }
            [first, ..] if plot.log_x && plan.axes[first].keys[0].numbers().is_none() => {
                "--log-x needs a key whose values are numbers".into()
            }
            [_, _] if !args.lines => return Ok(Some(Self { figure, axes, marks: Marks::Squares })),
            [_] | [_, _] => return Ok(Some(Self { figure, axes, marks: Marks::Means })),
            _ => format!("--plot shows one or two varied keys, not {}", axes.len()),
        };
        Err(CommandError::Usage(message))
    }

    pub(in crate::cli) fn is_over_time(&self) -> bool {
        self.marks == Marks::Curve
    }

    pub(in crate::cli) fn draw(
        &self,
        plan: &Plan,
        table: &SweepTable,
        courses: &Courses,
    ) -> Result<(), CommandError> {
        let protocol = &plan.protocol;
        let subject = subject(&plan.scene, protocol);
        if self.is_over_time() {
            return self.figure.draw(&plan.scene, |it| self.over_time(&subject, it, plan, courses));
        }
        let from = protocol.average_from.map(|from| from.max(plan.scene.first_tick()));
        let when = match (from, &protocol.until) {
            (Some(from), Some(until)) => format!("from tick {from} until {until}"),
            (Some(from), None) => format!("over ticks {from} to {}", plan.last_tick()),
            (None, Some(until)) => format!("until {until}"),
            (None, None) => format!("after {} ticks", protocol.ticks),
        };
        self.draw_titled(&format!("{subject} {when}"), plan, table)
    }

    /// Draws the figure under a given title, for a table whose rows may not be of the plan's scene.
    pub(in crate::cli) fn draw_titled(
        &self,
        title: &str,
        plan: &Plan,
        table: &SweepTable,
    ) -> Result<(), CommandError> {
        self.figure.draw(&plan.scene, |measure| self.chart(title, measure, plan, table))
    }

    fn over_time(&self, subject: &str, measure: &str, plan: &Plan, courses: &Courses) -> Chart {
        let first_runs = (0..plan.runs()).step_by(plan.repeats as usize);
        let line = |first: u64| -> Line {
            let runs = (first..first + plan.repeats).map(|run| courses.values(run, measure));
            let runs: Vec<_> = runs.filter(|course| !course.is_empty()).collect();
            // A line ends with the first run that `--until` ends, or it would be a mean of the rest.
            let ends = || runs.iter().filter_map(|course| course.last()).map(|(tick, _)| *tick);
            let end = ends().min().unwrap_or(0);
            let is_common_end = ends().all(|own| own == end);
            let is_shared = |tick: u64| {
                let is_sampled = plan.protocol.every.is_some_and(|it| tick.is_multiple_of(it));
                is_sampled || tick == plan.scene.first_tick() || (tick == end && is_common_end)
            };
            runs.concat().into_iter().filter(|&(tick, _)| tick <= end && is_shared(tick)).collect()
        };
        let keys = self.axes.iter().map(|&axis| (axis, &plan.axes[axis].keys[0]));
        let label = |run: u64| {
            let steps = plan.value_indices(run);
            let values = keys.clone().map(|(axis, key)| key.values[steps[axis]].as_str());
            values.collect::<Vec<_>>().join(", ")
        };
        let names: Vec<_> = keys.clone().map(|(_, key)| key.name.as_str()).collect();
        let legend =
            AxisScale::of_names(&names.join(", "), first_runs.clone().map(label).collect());
        let legend = (!self.axes.is_empty()).then_some(legend);
        let runs = (0..plan.runs()).filter(|&run| courses.has(&plan.label(run))).count();
        let lines: Vec<_> = first_runs.map(line).collect();
        Chart {
            title: format!("{subject}, {runs} runs"),
            ..over_time::chart("tick", measure, legend, &lines)
        }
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
            let cause =
                if measure == REACHED_AT { "never got there" } else { "had nothing to measure" };
            left_out += &format!(" ({} more {cause})", values.undefined);
        }
        if values.unrecorded > 0 {
            left_out += &format!(" ({} more did not record it)", values.unrecorded);
        }
        if self.figure.args.title.is_some() && !left_out.is_empty() {
            warn([format!("the figure of `{measure}` shows only {runs} runs{left_out}")]);
        }
        Chart {
            title: format!("{title}, {runs} runs{left_out}"),
            up: self.axes.get(1).map(scale),
            marks: self.marks,
            samples,
            ..Chart::new(scale(&self.axes[0]), measure)
        }
    }
}
