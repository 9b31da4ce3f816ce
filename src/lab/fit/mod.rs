//! Finds the settings under which a scene's fish have the measures of some real ones.
//!
//! This file turns tracks and runs into the numbers that `search` compares.

mod range;
mod search;
#[cfg(test)]
mod tests;

use bevy::prelude::default;

use super::sample::mean_of_finite;
use super::sweep::Plan;
use super::tracks::Tracks;
use super::{Measures, Protocol, Selection};
use crate::Simulation;
use crate::algorithms::{SimdLevel, Workers};
use crate::flock::Boundary;
use crate::save::SceneSource;
use crate::scene::{self, Scene, SceneError, read_bytes};
pub(crate) use range::Range;
use search::{MAX_DIMENSIONS, Outcome, Trial, misfit, search};

/// What is compared unless the user chooses. None depends on the unit of time.
const USUAL_MEASURES: [&str; 5] =
    ["polarisation", "rotation", "nearest_neighbour", "neighbour_alignment", "spread"];
const MAX_MEASURES: usize = 8;
/// A run lasts as many ticks as the tracks have frames, within these limits.
const USUAL_TICKS: [u64; 2] = [500, 2000];
/// The share of the tracks and of a run that is left out at the start, while the flock forms.
const SETTLING: f64 = 1.0 / 3.0;
/// About this many ticks of a run, and frames of the tracks, are measured.
const SAMPLES: u64 = 300;
const RUNS_PER_KEY: usize = 300;
/// The fitted scene is run with this many seeds, to show what it gives.
const CHECKS: usize = 8;

/// What the user has asked for.
#[derive(Default)]
pub(crate) struct Request {
    pub ranges: Vec<Range>,
    pub overrides: Vec<String>,
    pub seed: Option<u64>,
    pub measures: Vec<String>,
    pub species: Option<String>,
    /// The first frame of the tracks that counts.
    pub average_from: Option<u64>,
    pub ticks: Option<u64>,
    pub runs: Option<usize>,
}

/// The values of the compared measures at some ticks or frames.
pub(crate) type Course = Vec<(u64, Vec<f64>)>;

/// A fit that has been checked, and is ready to run.
pub(crate) struct Fit {
    pub ranges: Vec<Range>,
    /// The measures that are compared: those asked for, less any that the tracks lack.
    pub measures: Vec<String>,
    pub real: Course,
    /// The mean of each measure over the frames that count.
    pub targets: Vec<f64>,
    pub runs: usize,
    /// What is compared with what, for the user to check.
    pub account: String,
    /// It has checked the ends of the ranges against the scene, and opens the scene of each run.
    pub plan: Plan,
    /// The first tick of a run that counts.
    from: u64,
}

pub(crate) struct Fitted {
    /// For each key, the best value and the interval that holds it with a chance of 95%.
    pub values: Vec<(f64, [f64; 2])>,
    pub scene: Scene,
    /// Some runs of that scene.
    pub checks: Vec<Course>,
    /// For each measure, the mean over those runs and the standard deviation between them.
    pub measures: Vec<[f64; 2]>,
    /// Each run of the search: its values of the keys, and how far it was from the tracks.
    pub trials: Vec<(Vec<f64>, f64)>,
}

impl Fit {
    pub(crate) fn new(
        tracks: &Tracks,
        source: SceneSource,
        request: Request,
    ) -> Result<Self, SceneError> {
        let Request { ranges, mut overrides, seed, mut measures, species, .. } = request;
        if ranges.len() > MAX_DIMENSIONS || measures.len() > MAX_MEASURES {
            let cause =
                format!("a fit takes at most {MAX_DIMENSIONS} keys and {MAX_MEASURES} measures");
            return Err(SceneError::new(cause));
        }
        if measures.is_empty() {
            measures = USUAL_MEASURES.map(Into::into).into();
        }
        let [first, last] = tracks.span();
        let first_frame =
            request.average_from.unwrap_or(first + ((last - first) as f64 * SETTLING) as u64);
        tracks.check_reaches(first_frame)?;
        let ticks = request.ticks.unwrap_or(last.clamp(USUAL_TICKS[0], USUAL_TICKS[1]));
        let protocol = Protocol { ticks, species, plotted: measures.clone(), ..default() };

        let scene = source.open_through(&read_bytes, &overrides)?;
        let frames = tracks.samples(&protocol)?;
        let most_fish = frames.clone().map(|frame| frame.fish.len()).max().unwrap_or(0);
        if may_set_count(&scene, &overrides, &ranges) && protocol.species.is_none() {
            overrides.push(format!("flock.count={most_fish}"));
        }
        let axes = ranges.iter().map(|range| range.axis.clone()).collect();
        let plan = Plan::new(source, overrides, axes, seed, 1, protocol)?;

        // Tracks that Shoal made in a world that wraps are measured as that world is.
        let size = plan.scene.settings.region().size;
        let wraps = plan.scene.settings.flock.boundary == Boundary::Wrap && tracks.wrap_in(size);
        let stride = frames.clone().count().div_ceil(SAMPLES as usize);
        let columns = plan.protocol.columns_of(&plan.scene);
        let chosen = Selection::of_known(&columns.names(), &measures);
        let mut real: Course = Vec::new();
        for mut frame in frames.step_by(stride) {
            frame.torus = wraps.then_some(size);
            let values = chosen.values(columns.values(&frame.measure(Workers::ALONE).0));
            real.push((frame.tick(), values[1..].into()));
        }
        let first_frame = first_frame.min(real.last().map_or(0, |(frame, _)| *frame));
        let is_defined: Vec<_> =
            means(&real, first_frame).iter().map(|it| it.is_finite()).collect();
        let measures = kept_where(&chosen.names[1..], &is_defined);
        real.iter_mut().for_each(|(_, values)| *values = kept_where(values, &is_defined));
        if measures.is_empty() {
            return Err(SceneError::new(
                "none of the measures to compare is defined for these tracks",
            ));
        }

        let start = plan.scene.first_tick();
        let settling = (first_frame as f64 / last.max(1) as f64).clamp(SETTLING, 0.75);
        let from = start + (ticks as f64 * settling) as u64;
        let account = format!(
            "comparing the mean {} of frames {first_frame} to {last} with that of ticks {from} to \
             {}, for {most_fish} real and {} simulated fish",
            measures.join(", "),
            plan.last_tick(),
            plan.scene.starting_fish(),
        );
        let runs = request.runs.unwrap_or(RUNS_PER_KEY * ranges.len());
        Ok(Self {
            targets: means(&real, first_frame),
            ranges,
            measures,
            real,
            runs,
            account,
            plan,
            from,
        })
    }

    /// How often [`Self::run`] will call its `after_run`.
    pub(crate) fn all_runs(&self) -> usize {
        self.runs + CHECKS
    }

    pub(crate) fn run(
        &self,
        (workers, simd_level): (Workers, SimdLevel),
        after_run: impl Fn() + Sync,
    ) -> Result<Fitted, SceneError> {
        // Every run has a seed of its own, so that no one seed's luck shapes the result.
        let mut next_seed = self.plan.seed(0);
        let mut run_all = |points: &[Vec<f64>], first_tick: u64| {
            let seeds = std::iter::repeat_with(|| {
                next_seed = next_seed.wrapping_add(1);
                next_seed
            });
            let run = |(point, seed): (&Vec<f64>, u64)| {
                let course = self.simulate(&self.scene_at(point, seed)?, first_tick, simd_level);
                after_run();
                course
            };
            let courses = workers.map(points.iter().zip(seeds).collect(), run);
            courses.into_iter().collect::<Result<Vec<_>, _>>()
        };
        let means_of = |courses: &[Course]| -> Vec<_> {
            courses.iter().map(|course| means(course, self.from)).collect()
        };
        let Outcome { best, intervals, trials, scatter } =
            search(self.ranges.len(), &self.targets, self.runs, |points| {
                run_all(points, self.from).map(|courses| means_of(&courses))
            })?;
        let checks = run_all(&vec![best.clone(); CHECKS], 0)?;
        let of_checks = means_of(&checks);
        let summarise = |nth: usize| {
            let values = of_checks.iter().map(|means| means[nth]);
            let mean = mean_of_finite(values.clone());
            [mean, mean_of_finite(values.map(|value| (value - mean).powi(2))).sqrt()]
        };
        let estimate = |(range, (&best, interval)): (&Range, (&f64, [f64; 2]))| {
            (range.at(best), interval.map(|share| range.at(share)))
        };
        let report = |it: &Trial| (self.values_at(&it.point), misfit(it, &self.targets, &scatter));
        Ok(Fitted {
            values: self.ranges.iter().zip(best.iter().zip(intervals)).map(estimate).collect(),
            scene: self.scene_at(&best, self.plan.seed(0))?,
            measures: (0..self.measures.len()).map(summarise).collect(),
            trials: trials.iter().map(report).collect(),
            checks,
        })
    }

    /// The keys' values at a point of the unit cube.
    fn values_at(&self, point: &[f64]) -> Vec<f64> {
        self.ranges.iter().zip(point).map(|(range, &share)| range.at(share)).collect()
    }

    fn scene_at(&self, point: &[f64], seed: u64) -> Result<Scene, SceneError> {
        let values: String = self.values_at(point).iter().map(|it| format!("{it},")).collect();
        self.plan.scene_labelled(&format!("{values}{seed}"))
    }

    /// Runs a scene, and measures it from a tick on.
    fn simulate(
        &self,
        scene: &Scene,
        from: u64,
        simd_level: SimdLevel,
    ) -> Result<Course, SceneError> {
        let protocol = &self.plan.protocol;
        let mut observer = protocol.observer(scene, scene.first_tick())?;
        let columns = protocol.columns_of(scene);
        let chosen = Selection::of_known(&columns.names(), &self.measures);
        let values = |measures: &Measures| chosen.values(columns.values(measures))[1..].into();
        let mut simulation = Simulation::new(scene);
        simulation.world.insert_resource(Workers::ALONE);
        simulation.world.insert_resource(simd_level);
        let every = protocol.ticks.div_ceil(SAMPLES);
        let mut course = Vec::new();
        for left in (0..protocol.ticks).rev() {
            simulation.tick();
            let tick = observer.observe(&simulation.world);
            if tick >= from && left.is_multiple_of(every) {
                course.push((tick, values(observer.measures(&simulation.world))));
            }
        }
        Ok(course)
    }
}

/// Whether the scene's fish are all random ones, whose number the user has left open.
fn may_set_count(scene: &Scene, overrides: &[String], ranges: &[Range]) -> bool {
    let set = overrides.iter().flat_map(|text| scene::settings_in(text)).map(|it| it.key);
    let mut given = set.map(String::from).chain(ranges.iter().map(|range| range.key().into()));
    !scene.is_save()
        && scene.starting_fish() == scene.settings.fish_count
        && given.all(|key| key != "flock.count" && !key.starts_with("parameter."))
}

fn kept_where<T: Clone>(items: &[T], is_kept: &[bool]) -> Vec<T> {
    items.iter().zip(is_kept).filter(|(_, is_kept)| **is_kept).map(|(it, _)| it.clone()).collect()
}

/// The mean of each measure from a tick on.
fn means(course: &Course, from: u64) -> Vec<f64> {
    let rows = course.iter().filter(|(tick, _)| *tick >= from);
    let measures = course.first().map_or(0, |(_, values)| values.len());
    (0..measures).map(|nth| mean_of_finite(rows.clone().map(|(_, values)| values[nth]))).collect()
}
