//! Gathers measures tick by tick, and makes a chart of them with a line for each run or group of runs.

use std::collections::{BTreeMap, BTreeSet};

use crate::lab::chart::{AxisScale, Chart, Marks};

/// A line has about this many points at most. Of more, only every so many is drawn.
const MAX_POINTS: usize = 1000;

/// Rows of values at even intervals, which grow wider as more rows come.
#[derive(Default)]
pub(super) struct Recorder {
    rows: Vec<(u64, Vec<f64>)>,
    /// How many rows have been offered, and how often the interval has been doubled.
    offered: u64,
    doublings: u32,
}

impl Recorder {
    /// Records a row if one is due, or if it is the last.
    pub(super) fn offer(&mut self, tick: u64, is_last: bool, row: impl FnOnce() -> Vec<f64>) {
        if self.rows.len() > MAX_POINTS {
            self.rows = std::mem::take(&mut self.rows).into_iter().step_by(2).collect();
            self.doublings += 1;
        }
        if is_last || self.offered.is_multiple_of(1 << self.doublings) {
            self.rows.push((tick, row()));
        }
        self.offered += 1;
    }

    pub(super) fn column(&self, column: usize) -> Line {
        self.rows.iter().map(|(tick, row)| (*tick, row[column])).collect()
    }
}

/// The values of one line, each with its tick. Those with the same tick are of different runs.
pub(super) type Line = Vec<(u64, f64)>;

/// A chart with a curve for each line. The legend has a label for each, if there are several.
pub(super) fn chart(
    across: &str,
    measure: &str,
    legend: Option<AxisScale>,
    lines: &[Line],
) -> Chart {
    let mut places: BTreeMap<(u64, usize), Vec<f64>> = BTreeMap::new();
    for (nth, line) in lines.iter().enumerate() {
        let ticks: BTreeSet<_> = line.iter().map(|(tick, _)| *tick).collect();
        let stride = (ticks.len() / MAX_POINTS).max(1);
        let shown: BTreeSet<_> = ticks.iter().step_by(stride).chain(ticks.last()).collect();
        for (tick, value) in line.iter().filter(|(tick, _)| shown.contains(tick)) {
            places.entry((*tick, nth)).or_default().extend(Some(value).filter(|it| !it.is_nan()));
        }
    }
    let ticks = AxisScale::of_numbers(across, places.keys().map(|(tick, _)| *tick as f64));
    let samples = places.into_iter().enumerate().map(|(at, ((_, line), runs))| ([at, line], runs));
    Chart {
        up: legend,
        marks: Marks::Curve,
        samples: samples.collect(),
        ..Chart::new(ticks, measure)
    }
}
