//! Measures a flock's polarisation and rotation, the order parameters of Tunstrøm et al. 2013.

use bevy::math::{DVec2, Vec2};

use crate::flock::FishState;

/// Polarisation and rotation, or NaN for too few fish. `torus` is the region's size if it wraps.
///
/// A fish whose velocity is not known counts only towards the centre of mass.
pub(super) fn order(fish: &[FishState], torus: Option<Vec2>) -> [f64; 2] {
    let [xs, ys] = offsets_from_centre(fish, torus);
    let mut count = 0.0;
    let mut headings = DVec2::ZERO;
    let mut circling = 0.0;
    let with_offsets = fish.iter().zip(xs.into_iter().zip(ys));
    for (fish, offset) in with_offsets.filter(|(fish, _)| !fish.velocity.is_nan()) {
        let heading = fish.velocity.as_dvec2().normalize_or_zero();
        count += 1.0;
        headings += heading;
        circling += DVec2::from(offset).normalize_or_zero().perp_dot(heading);
    }
    // With no fish this is 0 / 0, which is NaN. `clamp` keeps that, and `min` would not.
    let [polarisation, rotation] =
        [headings.length(), circling.abs()].map(|sum| (sum / count).clamp(0.0, 1.0));
    // A lone fish is its own centre, so there is nothing for it to circle.
    [polarisation, if fish.len() < 2 { f64::NAN } else { rotation }]
}

/// The root mean square distance of the fish from their centre of mass, or NaN if there are none.
pub(super) fn spread(fish: &[FishState], torus: Option<Vec2>) -> f64 {
    let offsets = offsets_from_centre(fish, torus).into_iter().flatten();
    (offsets.map(|offset| offset * offset).sum::<f64>() / fish.len() as f64).sqrt()
}

fn offsets_from_centre(fish: &[FishState], torus: Option<Vec2>) -> [Vec<f64>; 2] {
    [0, 1].map(|axis| {
        let along = fish.iter().map(|fish| f64::from(fish.position[axis])).collect();
        from_centre(along, torus.map(|size| size[axis].into()))
    })
}

/// Returns each coordinate's offset from their mean. If the axis wraps, `circle` is its length, and
/// it is first cut open where that leaves the coordinates closest together. So a flock that
/// straddles the edge measures as it would elsewhere.
fn from_centre(mut along: Vec<f64>, circle: Option<f64>) -> Vec<f64> {
    if let Some(side) = circle {
        let cut = tightest_cut(&along, side);
        along.iter_mut().for_each(|at| *at += if *at < cut { side } else { 0.0 });
    }
    let mean = along.iter().sum::<f64>() / along.len() as f64;
    along.iter_mut().for_each(|at| *at -= mean);
    along
}

/// Finds where to cut a wrapped axis of length `side`: the place that leaves the least variance
/// once `side` is added to every coordinate below it.
fn tightest_cut(along: &[f64], side: f64) -> f64 {
    // On a torus no coordinate is negative, so their bits sort as they do, and faster.
    let mut bits: Vec<_> = along.iter().map(|&at| (at as f32).abs().to_bits()).collect();
    bits.sort_unstable();
    let along: Vec<f64> = bits.into_iter().map(|bits| f32::from_bits(bits).into()).collect();
    let count = along.len() as f64;
    let mut sum: f64 = along.iter().sum();
    // How far the sum of squares about the mean lies above that with no cut.
    let mut spread = 0.0;
    let mut least_spread = 0.0;
    let mut best_cut = 0.0;
    for &[at, next] in along.array_windows() {
        spread += side * (2.0 * at + side - (2.0 * sum + side) / count);
        sum += side;
        if spread < least_spread && at < next {
            least_spread = spread;
            best_cut = next;
        }
    }
    best_cut
}
