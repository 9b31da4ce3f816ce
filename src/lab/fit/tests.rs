//! Tests of the search, on experiments whose answers are known.

use rand::RngExt;

use super::search::{Aim, Outcome, search};
use crate::testing::rng;

/// Searches with an experiment that is given a point and a source of noise from -1 to 1.
fn found(
    seed: u64,
    truth: &[f64],
    experiment: impl Fn(&[f64], &mut dyn FnMut() -> f64) -> Vec<f64>,
) -> Outcome {
    let mut rng = rng(seed);
    let mut noise = || rng.random::<f64>() - rng.random::<f64>();
    let target: Vec<_> = experiment(truth, &mut noise).into_iter().map(Aim::Value).collect();
    let run_all = |points: &[Vec<f64>]| {
        Ok::<_, ()>(points.iter().map(|point| experiment(point, &mut noise)).collect())
    };
    search(truth.len(), &target, 200 * truth.len(), run_all).unwrap()
}

#[test]
fn the_interval_is_narrow_and_nearly_always_holds_the_truth() {
    let outcomes = (0..20).map(|seed| {
        let truth = 0.1 + 0.04 * seed as f64;
        let outcome = found(seed, &[truth], |at, noise| vec![at[0] + 0.03 * noise(), noise()]);
        let [low, high] = outcome.intervals[0];
        assert!((outcome.best[0] - truth).abs() < 0.04 && high - low < 0.2, "{low} to {high}");
        (low..=high).contains(&truth)
    });
    assert!(outcomes.filter(|&holds| holds).count() >= 18);
}

#[test]
fn a_key_that_nothing_depends_on_gets_a_wide_interval_and_does_not_spoil_the_other() {
    let outcome = found(1, &[0.7, 0.2], |at, noise| vec![at[0] * at[0] + 0.01 * noise()]);
    assert!((outcome.best[0] - 0.7).abs() < 0.02, "{:?}", outcome.best);
    assert!(outcome.intervals[1][1] - outcome.intervals[1][0] > 0.6, "{:?}", outcome.intervals);
}

#[test]
fn an_experiment_with_two_states_or_with_undefined_runs_is_fitted_by_the_runs_in_the_right_one() {
    for seed in 0..6 {
        let outcome = found(seed, &[0.4], |at, noise| {
            let state = if at[0] + 0.3 * noise() > 0.4 { 1.0 } else { 0.0 };
            let size = if at[0] > 0.8 { f64::NAN } else { at[0] + 0.2 * state + 0.01 * noise() };
            vec![state + 0.02 * noise(), size]
        });
        assert!((outcome.best[0] - 0.4).abs() < 0.03, "{seed}: {:?}", outcome.best);
    }
}

#[test]
fn a_value_that_is_to_be_least_leads_to_its_minimum() {
    let mut rng = rng(0);
    let mut error = |at: &Vec<f64>| vec![5.0 + (at[0] - 0.3).abs() + 0.01 * rng.random::<f64>()];
    let run_all = |points: &[Vec<f64>]| Ok::<_, ()>(points.iter().map(&mut error).collect());
    let best = search(1, &[Aim::Least], 100, run_all).unwrap().best;
    assert!((best[0] - 0.3).abs() < 0.01, "{best:?}");
}
