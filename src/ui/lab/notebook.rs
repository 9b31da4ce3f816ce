//! Measures the world as it runs, while the Lab panel, a lesson or a colouring asks for it.

use std::collections::VecDeque;

use bevy::prelude::*;
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};

use crate::edit::History;
use crate::flock::FishId;
use crate::lab::{Columns, Measures, Sample};
use crate::scene::{ColourBy, Scene, Settings};
use crate::sim::Clock;
use crate::ui::Controls;
use crate::view::Marks;

/// Ticks between samples, for each million cells.
const EVERY: u64 = 5;
/// About an hour at the usual pace. The oldest go first.
const MOST_SAMPLES: usize = 20_000;
/// A larger flock is measured on another thread, which skips the samples that it has no time for.
const MOST_FISH_AT_ONCE: usize = 3000;
/// Crowding counts the fish within this many flock units.
pub(super) const CROWD_RADIUS: f32 = 1.0;

/// The measures so far.
#[derive(Default)]
pub(in crate::ui) struct Notebook {
    pub(super) latest: Measures,
    /// By tick. While the player looks at the past, it also holds later ones.
    samples: VecDeque<Measures>,
    /// The count that the top of the crowding scale stands for.
    pub(super) most_crowded: u32,
    /// The plot that the player has chosen.
    pub(super) plot: Option<usize>,
    /// Which of the history's runs the samples are of.
    run: u64,
    seen: Option<Occasion>,
    pending: Option<Task<Findings>>,
}

/// All that can make a new sample differ from the last.
#[derive(Clone, Copy, PartialEq)]
struct Occasion {
    tick: u64,
    edits: [u64; 2],
    colour_by: ColourBy,
}

struct Findings {
    measures: Measures,
    /// Whether time has moved on to it, rather than the player looking at it.
    is_new: bool,
    marks: Marks,
    most_crowded: u32,
}

impl Notebook {
    /// The samples up to the tick on show.
    pub(in crate::ui) fn samples(
        &self,
    ) -> impl DoubleEndedIterator<Item = &Measures> + ExactSizeIterator + Clone {
        self.samples.range(..self.samples.partition_point(|sample| sample.tick <= self.latest.tick))
    }

    /// Drops the samples that do not lead up to the world as it is, whether or not anyone looks.
    fn follow(&mut self, run: u64, new_tick: Option<u64>) {
        if run != self.run {
            *self = Self { plot: self.plot, run, ..default() };
        }
        // Playing on from the past gives up what followed.
        if let Some(tick) = new_tick {
            self.samples.truncate(self.samples.partition_point(|old| old.tick < tick));
        }
    }

    /// The table that `shoal run --metrics` writes.
    pub(in crate::ui) fn to_csv(&self, scene: &Scene) -> String {
        let columns = Columns::of(scene);
        self.samples().fold(columns.header(), |table, sample| table + &columns.row(sample))
    }

    fn enter(&mut self, findings: Findings) -> Marks {
        let Findings { measures, is_new, marks, most_crowded } = findings;
        (self.latest, self.most_crowded) = (measures, most_crowded);
        if is_new || self.samples().len() == 0 {
            self.follow(self.run, Some(self.latest.tick));
            self.samples.push_back(self.latest.clone());
            self.samples.drain(..self.samples.len().saturating_sub(MOST_SAMPLES));
        }
        marks
    }
}

/// Called after each tick, and once a frame for whatever else has changed.
pub(in crate::ui) fn observe(world: &mut World, has_ticked: bool) {
    let (settings, history) = (*world.resource::<Settings>(), world.resource::<History>());
    let (colour_by, run) = (settings.view.colour_by, history.runs);
    let now = Occasion {
        tick: world.resource::<Clock>().tick,
        edits: [history.changes, history.replacements],
        colour_by,
    };
    let every = EVERY * settings.size().as_u64vec2().element_product().div_ceil(1 << 20);

    let Controls { notebook, paused, tour, .. } = world.resource_mut::<Controls>().into_inner();
    notebook.follow(run, has_ticked.then_some(now.tick));
    let is_wanted = settings.view.lab
        || tour.is_some()
        || matches!(colour_by, ColourBy::Crowding | ColourBy::Group);
    let mut findings = notebook.pending.as_mut().and_then(check_ready);
    notebook.pending.take_if(|_| findings.is_some());
    let is_replaced = notebook.seen.is_none_or(|seen| seen.edits[1] != now.edits[1]);
    let is_due = *paused || is_replaced || (has_ticked && now.tick.is_multiple_of(every));
    if is_wanted && is_due && notebook.seen != Some(now) && notebook.pending.is_none() {
        notebook.seen = Some(now);
        let sample = Sample::take(world);
        if sample.fish.len() <= MOST_FISH_AT_ONCE {
            findings = Some(study(&sample, colour_by, has_ticked));
        } else {
            let task = async move { study(&sample, colour_by, has_ticked) };
            world.resource_mut::<Controls>().notebook.pending =
                Some(AsyncComputeTaskPool::get_or_init(TaskPool::new).spawn(task));
        }
    }
    if let Some(findings) = findings {
        let marks = world.resource_mut::<Controls>().notebook.enter(findings);
        if !marks.0.is_empty() {
            world.insert_resource(marks);
        }
    }
}

fn study(sample: &Sample, colour_by: ColourBy, is_new: bool) -> Findings {
    let ((measures, groups), mut most_crowded) = (sample.measure(), 0);
    let levels: Vec<u8> = match colour_by {
        // A group keeps its colour for as long as it keeps its oldest fish.
        ColourBy::Group => {
            let level = |first: usize| (sample.fish[first].id % 255 * 97 % 255 + 1) as u8;
            groups.map(|(first, size)| if size > 1 { level(first) } else { 0 }).collect()
        }
        ColourBy::Crowding => {
            let counts = sample.crowding(CROWD_RADIUS);
            // In steps, so that the scale holds still.
            most_crowded = counts.iter().copied().fold(8, u32::max).next_power_of_two();
            counts.iter().map(|count| (count * 255 / most_crowded) as u8).collect()
        }
        _ => Vec::new(),
    };
    let marks = Marks(sample.fish.iter().map(|fish| FishId(fish.id)).zip(levels).collect());
    Findings { measures, is_new, marks, most_crowded }
}
