//! Draws one run's measures over time or, if it has a ramp, over the ramp's value.

use std::collections::BTreeMap;

use bevy::prelude::World;

use super::over_time::{self, Recorder};
use super::{Figure, subject};
use crate::cli::CommandError;
use crate::cli::args::RunArgs;
use crate::lab::chart::{AxisScale, Chart, MAX_LINES};
use crate::lab::{Columns, Observer, Protocol, Selection};
use crate::scene::{Ramp, Scene};
use crate::tick::Clock;

/// A ramp's axis is divided into this many steps, and each sample is put at the nearest.
const STEPS: f64 = 24.0;
/// A long ramp is sampled at wider intervals, so that it gives about this many samples at most.
const MAX_SAMPLES: u64 = 20_000;

pub(in crate::cli) struct RunFigure<'a> {
    figure: Figure<'a>,
    subject: String,
    columns: Columns,
    plotted: Selection,
    /// The ramps that move the same key as the run's first ramp. Each is drawn as a line of its
    /// own, so that a ramp up and a ramp down show hysteresis as a loop. Without any, the figure is
    /// over the ticks.
    ramps: Vec<Ramp>,
    every: u64,
    /// The rows that were sampled on a ramp, grouped by their step on the axis and by their line.
    on_ramps: BTreeMap<[usize; 2], Vec<Vec<f64>>>,
    over_time: Recorder,
}

impl<'a> RunFigure<'a> {
    /// Checks `--plot` against the scene. Returns `None` if no figure is asked for.
    pub(in crate::cli) fn new(
        args: &'a RunArgs,
        protocol: &Protocol,
        scene: &Scene,
    ) -> Result<Option<Self>, CommandError> {
        let plotted = protocol.tick_columns(scene)?;
        let has_fish = scene.starting_fish() > 0 || scene.timetable.adds_fish();
        let Some(figure) = Figure::new(&args.plot, &plotted.names, has_fish)? else {
            return Ok(None);
        };
        figure.check_single_run()?;
        let first_tick = scene.first_tick();
        let last_tick = first_tick.saturating_add(args.ticks);
        let is_met = |Ramp { ticks, values, .. }: &&Ramp| {
            ticks[0] < last_tick && ticks[1] > first_tick && values[0] != values[1]
        };
        let ramps = scene.timetable.ramps.iter().filter(|_| !args.plot.over_time);
        let mut ramps: Vec<_> = ramps.filter(is_met).cloned().collect();
        let key = ramps.first().map(Ramp::key);
        ramps.retain(|ramp| Some(ramp.key()) == key);
        if ramps.len() > MAX_LINES {
            return Err(CommandError::Usage(format!("--plot shows at most {MAX_LINES} ramps")));
        }
        Ok(Some(Self {
            figure,
            subject: subject(scene, protocol),
            columns: protocol.columns_of(scene),
            plotted,
            ramps,
            every: args.ticks.div_ceil(MAX_SAMPLES).max(1),
            on_ramps: BTreeMap::new(),
            over_time: Recorder::default(),
        }))
    }

    /// The least and the greatest value of the ramps.
    fn span(&self) -> [f64; 2] {
        let ends = self.ramps.iter().flat_map(|ramp| ramp.values);
        [ends.clone().fold(f64::INFINITY, f64::min), ends.fold(f64::NEG_INFINITY, f64::max)]
    }

    /// Records the measures if a sample is due. Call it before the first tick and after each one.
    pub(in crate::cli) fn sample(&mut self, world: &World, observer: &Observer, is_last: bool) {
        let tick = world.resource::<Clock>().tick;
        let row = || self.plotted.values(self.columns.values(observer.measures(world)));
        if self.ramps.is_empty() {
            return self.over_time.offer(tick, is_last, row);
        }
        let mut ramps = self.ramps.iter().enumerate().rev();
        let place = ramps.find_map(|(line, ramp)| Some((line, ramp.value_at(tick)?)));
        let Some((line, value)) = place.filter(|_| tick.is_multiple_of(self.every)) else { return };
        let [least, greatest] = self.span();
        let step = (STEPS * (value - least) / (greatest - least)).round() as usize;
        self.on_ramps.entry([step.min(STEPS as usize), line]).or_default().push(row());
    }

    pub(in crate::cli) fn draw(&self, scene: &Scene, last_tick: u64) -> Result<(), CommandError> {
        let title =
            format!("{} over ticks {} to {last_tick}, one run", self.subject, scene.first_tick());
        self.figure.draw(scene, |measure| {
            let column = self.plotted.names.iter().position(|name| name == measure).unwrap_or(0);
            let line = self.over_time.column(column);
            let on_ramps = self.on_ramps.values().flatten().map(|row| row[column]);
            let values = line.iter().map(|(_, value)| *value).chain(on_ramps);
            let title = match values.filter(|value| value.is_nan()).count() {
                0 => title.clone(),
                undefined => format!("{title} ({undefined} samples had nothing to measure)"),
            };
            let chart = match self.ramps.first() {
                None => over_time::chart("tick", measure, None, &[line]),
                Some(ramp) => self.over_ramps(&ramp.key(), measure, column),
            };
            Chart { title, ..chart }
        })
    }

    fn over_ramps(&self, key: &str, measure: &str, column: usize) -> Chart {
        let [least, greatest] = self.span();
        let steps = (0..=STEPS as u32).map(|it| least + (greatest - least) * f64::from(it) / STEPS);
        let label =
            |Ramp { values: [from, to], .. }: &Ramp| format!("{} to {}", *from as f32, *to as f32);
        let values = |rows: &[Vec<f64>]| {
            rows.iter().map(|row| row[column]).filter(|value| !value.is_nan()).collect()
        };
        Chart {
            up: Some(AxisScale::of_names("ramp", self.ramps.iter().map(label).collect())),
            samples: self.on_ramps.iter().map(|(&place, rows)| (place, values(rows))).collect(),
            ..Chart::new(AxisScale::of_numbers(key, steps), measure)
        }
    }
}
