//! Draws one run's measures over time or, if it has a ramp, over the ramp's value.

use std::collections::BTreeMap;
use std::ops::Deref;

use bevy::prelude::World;

use super::{Figure, subject};
use crate::cli::CommandError;
use crate::cli::args::RunArgs;
use crate::lab::chart::{AxisScale, Chart, MAX_LINES};
use crate::lab::{Columns, Measures};
use crate::scene::{Ramp, Scene};
use crate::tick::Clock;

/// The horizontal axis is divided into this many steps, and each sample is put at the nearest.
const STEPS: f64 = 24.0;
/// A long run is sampled at wider intervals, so that it gives about this many samples at most.
const MAX_SAMPLES: u64 = 20_000;

pub(in crate::cli) struct RunFigure<'a> {
    figure: Figure<'a>,
    title: String,
    columns: Columns,
    /// The ramps that move the same key as the run's first ramp. Each is drawn as a line of its
    /// own, so that a ramp up and a ramp down show hysteresis as a loop.
    ramps: Vec<Ramp>,
    /// The least and the greatest value along the axis.
    span: [f64; 2],
    every: u64,
    /// The sampled rows of measures, grouped by their step on the axis and by their line.
    rows: BTreeMap<[usize; 2], Vec<Vec<f64>>>,
}

impl<'a> RunFigure<'a> {
    /// Checks `--plot` against the scene. Returns `None` if no figure is asked for.
    pub(in crate::cli) fn new(
        args: &'a RunArgs,
        scene: &Scene,
    ) -> Result<Option<Self>, CommandError> {
        let columns = Columns::of(scene);
        let figure = Figure::new(&args.plot, &columns.names(), scene.starting_fish() > 0)?;
        let Some(figure) = figure else { return Ok(None) };
        let first_tick = scene.first_tick();
        let last_tick = first_tick.saturating_add(args.ticks);
        let is_met = |ramp: &&Ramp| ramp.ticks[0] < last_tick && ramp.ticks[1] > first_tick;
        let mut ramps: Vec<_> = scene.timetable.ramps.iter().filter(is_met).cloned().collect();
        let key = ramps.first().map(|ramp| ramp.setting.key);
        ramps.retain(|ramp| Some(ramp.setting.key) == key);
        if ramps.len() > MAX_LINES {
            return Err(CommandError::Usage(format!("--plot shows at most {MAX_LINES} ramps")));
        }
        let ends = || ramps.iter().flat_map(|ramp| ramp.values);
        let least = ends().reduce(f64::min).unwrap_or(first_tick as f64);
        let greatest = ends().reduce(f64::max).unwrap_or(last_tick as f64);
        let subject = subject(scene, args.measuring.species.as_deref());
        Ok(Some(Self {
            figure,
            title: format!("{subject} over ticks {first_tick} to {last_tick}, one run"),
            columns,
            span: [least, greatest],
            ramps,
            every: args.ticks.div_ceil(MAX_SAMPLES).max(1),
            rows: BTreeMap::new(),
        }))
    }

    /// Records the measures if a sample is due. Call it before the first tick and after each one.
    pub(in crate::cli) fn sample(
        &mut self,
        world: &World,
        measures: &impl Deref<Target = Measures>,
    ) {
        let tick = world.resource::<Clock>().tick;
        let mut ramps = self.ramps.iter().enumerate().rev();
        let on_ramp = ramps.find_map(|(line, ramp)| Some((line, ramp.value_at(tick)?)));
        let place = if self.ramps.is_empty() { Some((0, tick as f64)) } else { on_ramp };
        let Some((line, value)) = place.filter(|_| tick.is_multiple_of(self.every)) else { return };
        let [least, greatest] = self.span;
        let step = (STEPS * (value - least) / (greatest - least)).round() as usize;
        let row = self.columns.values(measures).collect();
        self.rows.entry([step.min(STEPS as usize), line]).or_default().push(row);
    }

    pub(in crate::cli) fn draw(&self) -> Result<(), CommandError> {
        let [least, greatest] = self.span;
        let steps = (0..=STEPS as u32).map(|it| least + (greatest - least) * f64::from(it) / STEPS);
        let across = AxisScale {
            name: self.ramps.first().map_or("tick", |ramp| ramp.setting.key).into(),
            labels: steps.clone().map(|value| value.to_string()).collect(),
            numbers: Some(steps.collect()),
        };
        let label =
            |Ramp { values: [from, to], .. }: &Ramp| format!("{} to {}", *from as f32, *to as f32);
        let (name, labels) = match &self.ramps[..] {
            [] => ("", vec!["all ticks".into()]),
            ramps => ("ramp", ramps.iter().map(label).collect()),
        };
        let names = self.columns.names();
        self.figure.draw(|measure| {
            let column = names.iter().position(|name| name == measure).unwrap_or_default();
            let values = |rows: &[Vec<f64>]| {
                rows.iter().map(|row| row[column]).filter(|value| !value.is_nan()).collect()
            };
            let left_out =
                match self.rows.values().flatten().filter(|row| row[column].is_nan()).count() {
                    0 => String::new(),
                    undefined => format!(" ({undefined} samples had nothing to measure)"),
                };
            Chart {
                title: format!("{}{left_out}", self.title),
                measure: measure.clone(),
                across: across.clone(),
                up: Some(AxisScale { name: name.into(), labels: labels.clone(), numbers: None }),
                has_lines: true,
                samples: self.rows.iter().map(|(&place, rows)| (place, values(rows))).collect(),
            }
        })
    }
}
