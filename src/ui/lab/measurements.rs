//! Measures the world as it runs: a small one always, and a large one while the Lab panel, a lesson
//! or a colouring asks for it.

use bevy::prelude::*;

use super::log::{Entry, INTERVAL, Log, Reading};
use crate::algorithms::Workers;
use crate::edit::{History, LoadedScene};
use crate::flock::{self, SpeciesId};
use crate::lab::{Measures, Sample};
use crate::scene::{ColourBy, Settings};
use crate::tick::{Clock, RunNotes};
use crate::ui::playback::{Playback, Ticked, WorldReplaced};
use crate::ui::session::OpenScene;
use crate::ui::shell::{InterfacePass, Stage};
use crate::ui::storage::{Files, Queue, Storage};
use crate::view::TintLevels;

/// The most fish that are measured within a frame. A larger flock is measured in the background,
/// and samples that fall due meanwhile are skipped.
const MAX_FISH_IN_FRAME: usize = 3000;
/// A world with at most this many cells, and `MAX_FISH_IN_FRAME` fish, is sampled even while the
/// Lab is closed. Its table then starts with the run, and not when the Lab is opened.
const MAX_CELLS_ALWAYS_SAMPLED: u64 = 512 * 512;
/// In a fast-forward, samples are this many ticks apart, or they would take most of the time.
const HURRIED_INTERVAL: u64 = 8 * INTERVAL;
/// A plot of the whole run has between half this many points and this many.
const MOST_PLOTTED: u64 = 800;

pub(super) fn plugin(app: &mut App) {
    let between_ticks = |world: &mut World| measure(world, false);
    app.init_resource::<Measurements>()
        // A new world is measured at once, since a tick may come before the next egui pass.
        .add_systems(PostStartup, between_ticks)
        .add_observer(move |_: On<WorldReplaced>, mut commands: Commands| {
            commands.queue(between_ticks);
        })
        .add_systems(InterfacePass, between_ticks.in_set(Stage::Read))
        .add_observer(|_: On<Ticked>, mut commands: Commands| {
            commands.queue(|world: &mut World| measure(world, true));
        })
        .add_observer(|_: On<OpenScene>, mut all: ResMut<Measurements>| all.species = None);
}

/// The measures so far.
#[derive(Resource, Default)]
pub(crate) struct Measurements {
    /// The latest measures of the chosen species, or of all fish if none is chosen.
    pub(super) latest: Measures,
    /// The number of neighbours at the top of the colour scale for crowding.
    pub(super) most_crowded: u32,
    pub(super) is_wanted_by_lesson: bool,
    /// The name of the species to measure, or `None` for all fish.
    species: Option<String>,
    /// The samples of this run. After a rewind it also holds samples later than `tick_on_show`.
    log: Log,
    tick_on_show: u64,
    /// The value of `History::timelines` that the log belongs to.
    timeline: u64,
    last_measured: Option<Version>,
    is_measuring: bool,
}

/// Everything that can make a new sample differ from the last. If it is unchanged, none is taken.
#[derive(Clone, Copy, PartialEq)]
struct Version {
    tick: u64,
    changes: u64,
    replacements: u64,
    colour_by: ColourBy,
}

struct Analysis {
    of_all_fish: Measures,
    /// The chosen species' name and its measures, if one is chosen.
    of_species: Option<(String, Measures)>,
    marks: TintLevels,
    most_crowded: u32,
}

impl Measurements {
    /// The samples of the chosen species or of all fish, up to the current tick, newest first.
    pub(crate) fn samples(&self) -> impl Iterator<Item = &Reading> + Clone {
        self.log.readings(self.species(), self.tick_on_show)
    }

    /// Of some samples, newest first, those to plot over time. Generations take thousands of ticks, so
    /// where there are any the plot shows the whole run, and otherwise only the `latest` samples.
    pub(super) fn to_plot<'a>(
        &self,
        samples: impl Iterator<Item = &'a Reading>,
        latest: usize,
    ) -> Vec<&'a Reading> {
        if self.latest.life.generation.is_none() {
            return samples.take(latest).collect();
        }
        // The same ticks are chosen from one frame to the next, or the lines would shimmer.
        let stride =
            INTERVAL * (self.latest.tick / (INTERVAL * MOST_PLOTTED) + 1).next_power_of_two();
        samples.filter(|reading| reading.measures.tick.is_multiple_of(stride)).collect()
    }

    pub(super) fn log(&self) -> &Log {
        &self.log
    }

    pub(super) fn species(&self) -> Option<&str> {
        self.species.as_deref()
    }

    /// Chooses the species to show, or `None` for all fish. All fish are sampled in either case.
    pub(super) fn choose_species(&mut self, species: Option<String>) {
        self.species = species;
        self.last_measured = None;
    }
}

/// Switches to the log of the world's current run, and stores a copy of it in `RunNotes`, so that
/// undo steps keep it.
///
/// Undo, redo and resizing begin another timeline, whose log is the copy that was stored with that
/// world. A newly started scene has no copy, and gets an empty log. A rewind stays in its timeline,
/// and so keeps the later samples until a tick replaces them.
fn follow_the_world(world: &mut World) {
    let timeline = world.resource::<History>().timelines;
    let tick = world.resource::<Clock>().tick;
    let stored = RunNotes::get::<Log>(world).cloned();
    let mut all = world.resource_mut::<Measurements>();
    if all.timeline != timeline {
        let mut log = stored.unwrap_or_default();
        log.drop_from(tick.saturating_add(1));
        let species = all.species.take();
        let is_wanted_by_lesson = all.is_wanted_by_lesson;
        *all = Measurements { timeline, log, is_wanted_by_lesson, species, ..default() };
    }
    all.tick_on_show = tick;
    let copy = all.log.clone();
    RunNotes::set(world, copy);
}

/// Takes a sample if one is due. It runs after each tick, and between ticks to catch edits.
fn measure(world: &mut World, has_ticked: bool) {
    let settings = *world.resource::<Settings>();
    let history = world.resource::<History>();
    let colour_by = settings.view.colour_by;
    let now = Version {
        tick: world.resource::<Clock>().tick,
        changes: history.changes,
        replacements: history.replacements,
        colour_by,
    };
    if has_ticked {
        // Playing on after a rewind discards the samples of the abandoned future.
        world.resource_mut::<Measurements>().log.drop_from(now.tick);
    }
    follow_the_world(world);

    let all = world.resource::<Measurements>();
    let cells = settings.size().as_u64vec2().element_product();
    // Counting cells is slow, so each further million of them puts the samples further apart.
    let hurried =
        if world.resource::<Playback>().is_fast_forwarding() { HURRIED_INTERVAL } else { 1 };
    let intervals = [INTERVAL * cells.div_ceil(1 << 20), all.log.interval(), hurried];
    let is_at_interval = intervals.iter().all(|&interval| now.tick.is_multiple_of(interval));
    // A sample between the intervals is shown, but is not added to the log.
    let is_for_log = (has_ticked && is_at_interval) || all.log.is_empty();
    let is_replaced = all.last_measured.is_none_or(|last| last.replacements != now.replacements);
    // The plots of life are of the whole run, so they must not start only when the Lab is opened.
    let is_watched = settings.view.lab
        || (settings.life.has_generations()
            && now.tick.is_multiple_of(HURRIED_INTERVAL)
            && is_for_log)
        || all.is_wanted_by_lesson
        || matches!(colour_by, ColourBy::Crowding | ColourBy::Group);
    if all.last_measured == Some(now) || all.is_measuring {
        return;
    }
    let is_due = if is_watched {
        is_for_log || is_replaced || world.resource::<Playback>().is_paused
    } else {
        is_for_log
            && cells <= MAX_CELLS_ALWAYS_SAMPLED
            && flock::population(world) <= MAX_FISH_IN_FRAME
    };
    if is_due {
        let mut all = world.resource_mut::<Measurements>();
        all.last_measured = Some(now);
        all.is_measuring = true;
        start_analysis(world, colour_by, is_for_log);
    }
}

fn start_analysis(world: &mut World, colour_by: ColourBy, is_for_log: bool) {
    let all = world.resource::<Measurements>();
    let timeline = all.timeline;
    let of_all_fish = take_sample(world, None);
    let only = chosen_species(world);
    let of_species = all.species.clone().map(|name| (name, take_sample(world, only)));
    let fits_in_frame = of_all_fish.fish.len() <= MAX_FISH_IN_FRAME;
    let work = move |_: &dyn Files| analyse(&of_all_fish, of_species, colour_by);
    let then = move |analysis, world: &mut World| record(world, analysis, timeline, is_for_log);
    let storage = world.resource::<Storage>().clone();
    if fits_in_frame {
        then(work(storage.files()), world);
    } else {
        storage.spawn(Queue::Compute, work, then);
    }
}

/// The species that the player has chosen to measure, if any.
pub(super) fn chosen_species(world: &World) -> Option<SpeciesId> {
    let name = world.resource::<Measurements>().species()?;
    world.resource::<LoadedScene>().0.species_table.named(name)
}

/// Copies the state to be measured. A replay is sampled from its recording and not from the world,
/// because only the recording knows which velocities are missing.
pub(super) fn take_sample(world: &World, only: Option<SpeciesId>) -> Sample {
    let scene = &world.resource::<LoadedScene>().0;
    let Some((recording, _)) = &scene.replay.0 else { return Sample::take(world, only) };
    let tick = world.resource::<Clock>().tick;
    let (_, fish) = recording.frame_at(tick);
    let species_table = recording.has_species.then_some(&scene.species_table);
    Sample::of_frame((tick, fish), species_table, only, recording.group_radius)
        .with_probes_of(world)
}

fn record(world: &mut World, analysis: Analysis, timeline: u64, is_for_log: bool) {
    follow_the_world(world);
    let scene = world.resource::<LoadedScene>().0.clone();
    let mut all = world.resource_mut::<Measurements>();
    if all.timeline != timeline {
        return;
    }
    all.is_measuring = false;
    let Analysis { of_all_fish, of_species, marks, most_crowded } = analysis;
    let is_of_chosen_fish = all.species() == of_species.as_ref().map(|(name, _)| name.as_str());
    if is_of_chosen_fish {
        all.latest = of_species.as_ref().map_or(&of_all_fish, |(_, measures)| measures).clone();
        all.most_crowded = most_crowded;
    }
    if is_for_log {
        let reading = |measures| Reading::new(measures, &scene);
        all.log.add(Entry {
            of_all_fish: reading(of_all_fish),
            of_species: of_species.map(|(name, measures)| Box::new((name, reading(measures)))),
        });
        follow_the_world(world);
    }
    if is_of_chosen_fish && !marks.0.is_empty() {
        world.insert_resource(marks);
    }
}

fn analyse(
    of_all_fish: &Sample,
    of_species: Option<(String, Sample)>,
    colour_by: ColourBy,
) -> Analysis {
    let sample = of_species.as_ref().map_or(of_all_fish, |(_, sample)| sample);
    let (measures, groups) = sample.measure(Workers::ALONE);
    let (marks, most_crowded) = TintLevels::of_sample(sample, groups, colour_by);
    let (of_all_fish, of_species) = match of_species {
        Some((name, _)) => (of_all_fish.measure(Workers::ALONE).0, Some((name, measures))),
        None => (measures, None),
    };
    Analysis { of_all_fish, of_species, marks, most_crowded }
}
