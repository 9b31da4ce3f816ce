//! The order parameters of a flock, after Tunstrøm et al. 2013.

use bevy::math::{DVec2, Vec2};

use crate::flock::FishState;

/// Polarisation and rotation. `torus` is the region's size if its edges wrap.
pub(super) fn order(fish: &[FishState], torus: Option<Vec2>) -> [f64; 2] {
    if fish.is_empty() {
        return [0.0; 2];
    }
    let count = fish.len() as f64;
    let [xs, ys] = [0, 1].map(|axis| {
        let along = fish.iter().map(|fish| f64::from(fish.position[axis])).collect();
        from_centre(along, torus.map(|size| size[axis].into()))
    });
    let headings = || fish.iter().map(|fish| fish.velocity.as_dvec2().normalize_or_zero());
    let outwards = xs.into_iter().zip(ys).map(|offset| DVec2::from(offset).normalize_or_zero());
    let circling: f64 = outwards.zip(headings()).map(|(out, ahead)| out.perp_dot(ahead)).sum();
    [headings().sum::<DVec2>().length(), circling.abs()].map(|sum| (sum / count).min(1.0))
}

/// Each coordinate's offset from the mean. A circle is first cut open where that leaves the
/// coordinates closest together, so a flock that straddles the edge measures as it would elsewhere.
fn from_centre(mut along: Vec<f64>, circle: Option<f64>) -> Vec<f64> {
    if let Some(side) = circle {
        let cut = tightest_cut(along.clone(), side);
        along.iter_mut().filter(|at| **at < cut).for_each(|at| *at += side);
    }
    let mean = along.iter().sum::<f64>() / along.len() as f64;
    along.iter_mut().for_each(|at| *at -= mean);
    along
}

/// Moving the coordinates below the cut one lap on gives the least variance.
fn tightest_cut(mut along: Vec<f64>, side: f64) -> f64 {
    along.sort_unstable_by(f64::total_cmp);
    let count = along.len() as f64;
    let mut sum: f64 = along.iter().sum();
    // The sum of squares about the mean, against that of no cut.
    let (mut spread, mut best) = (0.0, (0.0, 0.0));
    for &[at, next] in along.array_windows() {
        spread += side * (2.0 * at + side - (2.0 * sum + side) / count);
        sum += side;
        if spread < best.0 && at < next {
            best = (spread, next);
        }
    }
    best.1
}
