//! Finds the settings under which a scene's fish have the measures of some real ones.
//!
//! This file turns tracks and runs into the numbers that `search` compares, and `forecast` adds one.

mod forecast;
mod range;
mod search;
#[cfg(test)]
mod tests;

use bevy::prelude::{Vec2, default};

use super::sample::mean_of_finite;
use super::sweep::Plan;
use super::tracks::Tracks;
use super::{Measures, Protocol, Selection};
use crate::Simulation;
use crate::algorithms::{SimdLevel, Workers};
use crate::flock::Boundary;
use crate::save::SceneSource;
use crate::scene::{self, Scene, SceneError, read_bytes};
use forecast::Forecast;
pub(crate) use range::Range;
use search::{Aim, MAX_DIMENSIONS, Outcome, search, square};

/// What is compared unless the user chooses.
const USUAL_MEASURES: [&str; 6] = [
    "polarisation",
    "rotation",
    "nearest_neighbour",
    "neighbour_alignment",
    "spread",
    forecast::NAME,
];
const MAX_MEASURES: usize = 8;
/// A run lasts as many ticks as the tracks have frames, within these limits.
const USUAL_TICKS: [u64; 2] = [500, 2000];
/// The share of the tracks and of a run that is left out at the start, while the flock forms.
const SETTLING: f64 = 1.0 / 3.0;
/// About this many ticks of a run, and frames of the tracks, are measured.
const SAMPLES: u64 = 300;
const RUNS_PER_KEY: usize = 200;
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
    forecast: Option<Forecast>,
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
        let has_pattern = measures.iter().any(|name| name.ends_with('*'));
        if ranges.len() > MAX_DIMENSIONS || measures.len() > MAX_MEASURES || has_pattern {
            return Err(SceneError::new(format!(
                "a fit takes at most {MAX_DIMENSIONS} keys and {MAX_MEASURES} measures, each by its \
                 whole name"
            )));
        }
        if measures.is_empty() {
            measures = USUAL_MEASURES.map(Into::into).into();
        }
        let wants_forecast = measures.extract_if(.., |name| name == forecast::NAME).count() > 0;
        let [first, last] = tracks.span();
        let first_frame =
            request.average_from.unwrap_or(first + ((last - first) as f64 * SETTLING) as u64);
        tracks.check_reaches(first_frame)?;
        let ticks = request.ticks.unwrap_or(last.clamp(USUAL_TICKS[0], USUAL_TICKS[1]));
        if measures.iter().any(|name| ["groups", "largest_group"].contains(&name.as_str())) {
            // Real and simulated groups can be compared only if they are found alike.
            overrides.push(format!("lab.group_radius={}", tracks.group_radius()));
        }
        let columns = ["tick".into()].into_iter().chain(measures).collect();
        let protocol = Protocol { ticks, species, plotted: columns, ..default() };

        let scene = source.open_through(&read_bytes, &overrides)?;
        let frames = tracks.samples(&protocol)?;
        let most_fish = frames.clone().map(|frame| frame.fish.len()).max().unwrap_or(0);
        if may_set_count(&source, &scene, &overrides, &ranges) && protocol.species.is_none() {
            overrides.push(format!("flock.count={most_fish}"));
        }
        let axes = ranges.iter().map(|range| range.axis.clone()).collect();
        let mut plan = Plan::new(source, overrides, axes, seed, 1, protocol)?;
        let (measures, real) = measure_tracks(tracks, &plan)?;
        let first_frame = first_frame.min(real.last().map_or(0, |(frame, _)| *frame));
        let settling = (first_frame as f64 / last.max(1) as f64).clamp(SETTLING, 0.75);
        let from = (ticks as f64 * settling) as u64;

        let mut account = format!(
            "{most_fish} real fish over frames {first_frame} to {last} are compared with {} simulated \
             ones over ticks {from} to {ticks}, by {}",
            plan.scene.starting_fish(),
            measures.join(", "),
        );
        if wrapped_size(tracks, &plan.scene).is_some() {
            account = format!("The tracks wrap as the scene does, and are measured so. {account}");
        }
        let forecast =
            wants_forecast.then(|| Forecast::new(tracks, frames, &plan.scene)).transpose();
        let forecast = forecast.unwrap_or_else(|cause| {
            plan.warnings.push(format!("`{}` is left out, because {cause}", forecast::NAME));
            None
        });
        if forecast.is_some() {
            let unit = match tracks.seconds_per_frame() {
                Some(_) => "a second as the unit of `flock.dt`",
                None => "a frame as a tick",
            };
            let separator = if measures.is_empty() { "" } else { " and " };
            account += &format!("{separator}{}, which takes {unit}", forecast::NAME);
        } else if measures.is_empty() {
            return Err(SceneError::new(
                "none of the measures to compare is defined for these tracks",
            ));
        }
        let runs = request.runs.unwrap_or(RUNS_PER_KEY * ranges.len());
        let targets = means(&real, first_frame);
        Ok(Self { targets, ranges, measures, real, runs, account, plan, from, forecast })
    }

    /// How often [`Self::run`] will call its `on_run`.
    pub(crate) fn all_runs(&self) -> usize {
        self.runs + CHECKS
    }

    pub(crate) fn run(
        &self,
        (workers, simd_level): (Workers, SimdLevel),
        on_run: impl Fn() + Sync,
    ) -> Result<Fitted, SceneError> {
        // Every run has a seed of its own, so that no one seed's luck shapes the result.
        let mut next_seed = self.plan.seed(0);
        let mut with_seeds = |points: &[Vec<f64>]| -> Vec<_> {
            let first = next_seed;
            next_seed = first.wrapping_add(points.len() as u64);
            (1..).map(|nth| first.wrapping_add(nth)).zip(points.to_vec()).collect()
        };
        let start = |(seed, point): (u64, Vec<f64>)| {
            let mut simulation = Simulation::new(&self.scene_at(&point, seed)?);
            simulation.world.insert_resource(Workers::ALONE);
            simulation.world.insert_resource(simd_level);
            on_run();
            Ok::<_, SceneError>(simulation)
        };
        let try_point = |run| -> Result<Vec<f64>, SceneError> {
            let mut simulation = start(run)?;
            let mut values = Vec::new();
            if !self.measures.is_empty() {
                values = means(&self.follow(&mut simulation, self.from)?, self.from);
            }
            values.extend(self.forecast.iter().map(|forecast| forecast.error(&mut simulation)));
            Ok(values)
        };
        let aims = self.targets.iter().copied().map(Aim::Value);
        let aims: Vec<_> = aims.chain(self.forecast.iter().map(|_| Aim::Least)).collect();
        let Outcome { best, intervals, trials, misfits } =
            search(self.ranges.len(), &aims, self.runs, |points| {
                workers.map(with_seeds(points), try_point).into_iter().collect()
            })?;
        let check = |run| self.follow(&mut start(run)?, 0);
        let checks = workers.map(with_seeds(&vec![best.clone(); CHECKS]), check);
        let checks = checks.into_iter().collect::<Result<Vec<_>, _>>()?;
        let of_checks: Vec<_> = checks.iter().map(|course| means(course, self.from)).collect();
        let summarise = |nth: usize| {
            let values = of_checks.iter().map(|means| means[nth]);
            let mean = mean_of_finite(values.clone());
            [mean, mean_of_finite(values.map(|value| square(value - mean))).sqrt()]
        };
        let estimate = |(range, (&best, interval)): (&Range, (&f64, [f64; 2]))| {
            (range.at(best), interval.map(|share| range.at(share)))
        };
        Ok(Fitted {
            values: self.ranges.iter().zip(best.iter().zip(intervals)).map(estimate).collect(),
            scene: self.scene_at(&best, self.plan.seed(0))?,
            measures: (0..self.measures.len()).map(summarise).collect(),
            trials: trials.iter().map(|trial| self.values_at(&trial.point)).zip(misfits).collect(),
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

    /// Runs a world that has just started, and measures it from a tick on.
    fn follow(&self, simulation: &mut Simulation, from: u64) -> Result<Course, SceneError> {
        let Plan { protocol, scene, .. } = &self.plan;
        let mut observer = protocol.observer(scene, 0)?;
        let columns = protocol.columns_of(scene);
        let asked: Vec<_> = ["tick".into()].into_iter().chain(self.measures.clone()).collect();
        let chosen = Selection::of_known(&columns.names(), &asked);
        let values = |measures: &Measures| chosen.values(columns.values(measures))[1..].into();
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

/// The names of those of a plan's measures that the tracks have, and their values in some frames.
fn measure_tracks(tracks: &Tracks, plan: &Plan) -> Result<(Vec<String>, Course), SceneError> {
    let torus = wrapped_size(tracks, &plan.scene);
    let frames = tracks.samples(&plan.protocol)?;
    let stride = frames.clone().count().div_ceil(SAMPLES as usize);
    let columns = plan.protocol.columns_of(&plan.scene);
    let chosen = Selection::of_known(&columns.names(), &plan.protocol.plotted);
    let mut course: Course = Vec::new();
    for mut frame in frames.step_by(stride) {
        frame.torus = torus;
        let values = chosen.values(columns.values(&frame.measure(Workers::ALONE).0));
        course.push((frame.tick(), values[1..].into()));
    }
    let is_defined: Vec<_> = means(&course, 0).iter().map(|mean| mean.is_finite()).collect();
    course.iter_mut().for_each(|(_, values)| *values = kept_where(values, &is_defined));
    Ok((kept_where(&chosen.names[1..], &is_defined), course))
}

/// The size of the scene's region, if the tracks wrap round it as those that Shoal makes there do.
fn wrapped_size(tracks: &Tracks, scene: &Scene) -> Option<Vec2> {
    let size = scene.settings.region().size;
    (scene.settings.flock.boundary == Boundary::Wrap && tracks.wrap_in(size)).then_some(size)
}

/// Whether the scene's fish are all random ones, whose number the user has left open.
fn may_set_count(
    source: &SceneSource,
    scene: &Scene,
    overrides: &[String],
    ranges: &[Range],
) -> bool {
    let keeps_count = |range: &Range| {
        [0.0, 1.0].into_iter().all(|share| {
            let at_end = [overrides, &[format!("{}={}", range.key(), range.at(share))]].concat();
            let varied = source.open_through(&read_bytes, &at_end);
            varied.map_or(true, |varied| varied.starting_fish() == scene.starting_fish())
        })
    };
    let mut set = overrides.iter().flat_map(|text| scene::settings_in(text));
    scene.starting_fish() == scene.settings.fish_count
        && set.all(|setting| setting.key != "flock.count")
        && ranges.iter().all(keeps_count)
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
