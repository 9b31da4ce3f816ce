//! Searches a unit cube for the point at which a noisy experiment gives some target values.
//!
//! One run says little, since two seeds differ and a flock may have two states under one rule. So this
//! is approximate Bayesian computation: each trial is weighted by how near it came, in units of the
//! scatter between neighbouring trials, and each round spreads its trials over the box that holds the
//! best so far. The weights give the interval, and COBYLA climbs to the peak of their density.

use cobyla::{Func, RhoBeg};

const ROUNDS: usize = 5;
/// The most coordinates of a point. Each has a prime for Halton's sequence.
pub(super) const MAX_DIMENSIONS: usize = PRIMES.len();
const PRIMES: [usize; 4] = [2, 3, 5, 7];
/// The next round's box holds this share of a round's number of trials: the best ones.
const KEPT_SHARE: f64 = 0.2;
/// The box is then widened by this share at each end.
const MARGIN: f64 = 0.2;
/// The weights are evened out until they count as this many equal trials.
const FEWEST_EFFECTIVE_TRIALS: f64 = 12.0;
/// A quarter of all pairs of normal values differ by less than this many standard deviations.
const QUARTILE_DIFFERENCE: f64 = 0.451;

/// What one of an experiment's values is to be.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Value(f64),
    Least,
}

pub(super) struct Trial {
    pub point: Vec<f64>,
    pub values: Vec<f64>,
}

pub(super) struct Outcome {
    pub best: Vec<f64>,
    /// For each coordinate, the range that holds 95% of the weight.
    pub intervals: Vec<[f64; 2]>,
    pub trials: Vec<Trial>,
    /// How far each trial was from the aims, as the root mean square in units of the scatter.
    pub misfits: Vec<f64>,
}

type Bounds = Vec<[f64; 2]>;

/// `run_all` gives the values at each of some points.
pub(super) fn search<E>(
    dimensions: usize,
    aims: &[Aim],
    runs: usize,
    mut run_all: impl FnMut(&[Vec<f64>]) -> Result<Vec<Vec<f64>>, E>,
) -> Result<Outcome, E> {
    let per_round = runs.div_ceil(ROUNDS);
    let kept = ((per_round as f64 * KEPT_SHARE) as usize).max(2);
    let mut trials: Vec<Trial> = Vec::new();
    let mut boxes: Vec<Bounds> = Vec::new();
    let mut bounds = vec![[0.0, 1.0]; dimensions];
    let mut scatter = vec![f64::INFINITY; aims.len()];
    let mut target = Vec::new();
    for _ in 0..ROUNDS {
        let numbers = trials.len() + 1..=trials.len() + per_round;
        let points: Vec<_> = numbers.map(|number| halton(number, &bounds)).collect();
        let values = run_all(&points)?;
        trials
            .extend(points.into_iter().zip(values).map(|(point, values)| Trial { point, values }));
        target = target_of(aims, &trials);
        let target = &target;
        // Which trials are near depends on the scatter, and that is taken among the near ones.
        for _ in 0..2 {
            let near = ranked(&trials, target, &scatter);
            scatter = scatter_among(&near[..near.len().min(3 * kept)], &trials, &bounds, target);
        }
        let next = box_around(&ranked(&trials, target, &scatter)[..kept]);
        boxes.push(std::mem::replace(&mut bounds, next));
    }

    let weights = weights_of(&trials, &boxes, |trial| likelihood(trial, &target, &scatter));
    let quantiles = |shares: [f64; 2]| -> Bounds {
        let along = |axis| shares.map(|share| quantile(&trials, &weights, axis, share));
        (0..dimensions).map(along).collect()
    };
    let best = peak(&trials, &weights, &quantiles([0.16, 0.84]));
    let with_best = |([low, high], &best): ([f64; 2], &f64)| [low.min(best), high.max(best)];
    let intervals = quantiles([0.025, 0.975]).into_iter().zip(&best).map(with_best).collect();
    let misfit =
        |it| (squared_errors(it, &target, &scatter).sum::<f64>() / aims.len() as f64).sqrt();
    let misfits = trials.iter().map(misfit).collect();
    Ok(Outcome { best, intervals, trials, misfits })
}

/// `powi` may round otherwise on another platform.
pub(super) fn square(number: f64) -> f64 {
    number * number
}

fn target_of(aims: &[Aim], trials: &[Trial]) -> Vec<f64> {
    let target = |(nth, aim): (usize, &Aim)| match *aim {
        Aim::Value(value) => value,
        Aim::Least => trials.iter().map(|trial| trial.values[nth]).fold(f64::NAN, f64::min),
    };
    aims.iter().enumerate().map(target).collect()
}

/// The nth point of Halton's sequence, which covers a box evenly however soon it is stopped.
fn halton(number: usize, bounds: &Bounds) -> Vec<f64> {
    let coordinate = |(&[low, high], base): (&[f64; 2], usize)| {
        let rests =
            std::iter::successors(Some(number), |rest| Some(rest / base).filter(|&it| it > 0));
        let digits: Vec<_> = rests.map(|rest| rest % base).collect();
        let share =
            digits.iter().rev().fold(0.0, |share, &digit| (share + digit as f64) / base as f64);
        low + share * (high - low)
    };
    bounds.iter().zip(PRIMES).map(coordinate).collect()
}

fn squared_errors(trial: &Trial, target: &[f64], scatter: &[f64]) -> impl Iterator<Item = f64> {
    // `min` also turns the NaN of an undefined value into a miss.
    let errors = trial.values.iter().zip(target).zip(scatter);
    errors.map(|((value, target), scatter)| square((value - target) / scatter).min(1e12))
}

/// Student's t with three degrees of freedom. Its long tails let the other values decide where one
/// cannot be matched.
fn likelihood(trial: &Trial, target: &[f64], scatter: &[f64]) -> f64 {
    squared_errors(trial, target, scatter).map(|error| square(1.0 + error / 3.0).recip()).product()
}

/// The trials, with the likeliest first.
fn ranked<'a>(trials: &'a [Trial], target: &[f64], scatter: &[f64]) -> Vec<&'a Trial> {
    let mut all: Vec<_> = trials.iter().map(|it| (likelihood(it, target, scatter), it)).collect();
    all.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    all.into_iter().map(|(_, trial)| trial).collect()
}

/// The standard deviation of each value, from its differences between some trials and the closest
/// other trial to each.
fn scatter_among(near: &[&Trial], all: &[Trial], bounds: &Bounds, target: &[f64]) -> Vec<f64> {
    let closest_to = |own: &Trial| {
        let distance = |other: &Trial| squared_distance(&own.point, &other.point, bounds);
        let others = all.iter().filter(|other| !std::ptr::eq(*other, own));
        others.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let pairs: Vec<_> = near.iter().filter_map(|&own| Some((own, closest_to(own)?))).collect();
    let of_value = |(nth, target): (usize, &f64)| {
        let differences = pairs.iter().map(|(a, b)| (a.values[nth] - b.values[nth]).abs());
        let mut differences: Vec<_> = differences.filter(|it| it.is_finite()).collect();
        differences.sort_by(f64::total_cmp);
        // Of a flock with two states, half of the pairs may be in different ones.
        let quartile = differences.get(differences.len() / 4).copied().unwrap_or(0.0);
        // A value that never varies must not count as known beyond its rounding.
        (quartile / QUARTILE_DIFFERENCE).max(1e-6 * target.abs()).max(1e-12)
    };
    target.iter().enumerate().map(of_value).collect()
}

/// The squared distance between two points, with each side of a box as the unit along it.
fn squared_distance(from: &[f64], to: &[f64], bounds: &Bounds) -> f64 {
    let offsets = from.iter().zip(to).zip(bounds);
    offsets.map(|((from, to), [low, high])| square((to - from) / (high - low).max(1e-9))).sum()
}

fn box_around(trials: &[&Trial]) -> Bounds {
    let along = |axis: usize| {
        let coordinates = trials.iter().map(|trial| trial.point[axis]);
        let low = coordinates.clone().fold(1.0, f64::min);
        let high = coordinates.fold(0.0, f64::max);
        let margin = MARGIN * (high - low);
        [(low - margin).max(0.0), (high + margin).min(1.0)]
    };
    (0..trials[0].point.len()).map(along).collect()
}

/// The weight of each trial. Where several rounds have tried, each trial counts for less.
fn weights_of(trials: &[Trial], boxes: &[Bounds], likelihood: impl Fn(&Trial) -> f64) -> Vec<f64> {
    let crowding = |trial: &Trial| -> f64 {
        let holds = |bounds: &&Bounds| {
            bounds.iter().zip(&trial.point).all(|(&[low, high], at)| (low..=high).contains(at))
        };
        let volume = |it: &Bounds| it.iter().map(|[low, high]| high - low).product::<f64>();
        boxes.iter().filter(holds).map(|bounds| volume(bounds).max(1e-30).recip()).sum()
    };
    let mut likelihoods: Vec<_> = trials.iter().map(likelihood).collect();
    let greatest = likelihoods.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    likelihoods.iter_mut().for_each(|it| *it /= greatest);
    for _ in 0..16 {
        let squares: f64 = likelihoods.iter().map(|it| it * it).sum();
        if square(likelihoods.iter().sum()) >= FEWEST_EFFECTIVE_TRIALS * squares {
            break;
        }
        likelihoods.iter_mut().for_each(|it| *it = (*it * it.sqrt()).sqrt());
    }
    likelihoods.into_iter().zip(trials).map(|(it, trial)| it / crowding(trial)).collect()
}

/// The coordinate below which a share of the weight lies.
fn quantile(trials: &[Trial], weights: &[f64], axis: usize, share: f64) -> f64 {
    let mut sorted: Vec<_> = trials.iter().map(|trial| trial.point[axis]).zip(weights).collect();
    sorted.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let mut rest = share * weights.iter().sum::<f64>();
    let found = sorted.into_iter().find(|(_, weight)| {
        rest -= *weight;
        rest <= 0.0
    });
    found.map_or(1.0, |(coordinate, _)| coordinate)
}

/// The highest point of the weights, smoothed over half of the box that holds their `bulk`.
fn peak(trials: &[Trial], weights: &[f64], bulk: &Bounds) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    let depth = |point: &[f64]| -> f64 {
        let kernel = |it: &Trial| {
            let nearness = (1.0 + squared_distance(point, &it.point, bulk)).recip();
            nearness * square(nearness)
        };
        -trials.iter().zip(weights).map(|(trial, weight)| weight * kernel(trial)).sum::<f64>()
            / total
    };
    let points = trials.iter().map(|trial| (depth(&trial.point), &trial.point));
    let start = points.min_by(|(a, _), (b, _)| a.total_cmp(b)).map(|(_, point)| point.clone());
    let start = start.unwrap_or_default();
    let steps = RhoBeg::Set(bulk.iter().map(|[low, high]| (high - low).max(1e-6) / 4.0).collect());
    let cube = vec![(0.0, 1.0); bulk.len()];
    let no_constraints: [&dyn Func<()>; 0] = [];
    let objective = |point: &[f64], (): &mut ()| depth(point);
    // When rounding stops it, that counts as a failure, but the point is the best that it found.
    match cobyla::minimize(objective, &start, &cube, &no_constraints, (), 200, steps, None) {
        Ok((_, point, _)) | Err((_, point, _)) => point,
    }
}
