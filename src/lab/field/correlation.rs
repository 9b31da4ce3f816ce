//! The correlation of velocity fluctuations over distance, and its length (Cavagna et al. 2010).

use std::ops::AddAssign;

use bevy::math::{DVec2, Rect, Vec2};

use super::{Distribution, chosen_fish};
use crate::algorithms::{KdTree, Workers, squared_distance};
use crate::lab::Sample;
use crate::lab::chart::Chart;

const MAX_BINS: usize = 4096;
/// Pairs are summed in parts, one for every so many fish. The parts depend on the fish alone, so the
/// sums have the same bits at any number of threads.
const FISH_PER_PART: usize = 256;
/// Fluctuations below this share of the speed are rounding, and have no correlation.
const ROUNDING: f64 = 1e-6;

#[derive(Default)]
pub(crate) struct Correlation {
    /// The width of a bin, which the first flock with two fish sets.
    width: Option<f32>,
    /// Each fish paired with itself, which gives the mean squared fluctuation.
    own: Bin,
    bins: Vec<Bin>,
}

/// Sums over some pairs of fish.
#[derive(Clone, Copy, Default)]
struct Bin {
    pairs: f64,
    distances: f64,
    products: f64,
}

impl AddAssign for Bin {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.pairs += other.pairs;
        self.distances += other.distances;
        self.products += other.products;
    }
}

impl Correlation {
    pub(crate) fn of(sample: &Sample, workers: Workers) -> Self {
        let mut correlation = Self::default();
        correlation.add(sample, workers);
        correlation
    }

    /// The mean distance, the correlation and the number of pairs in each bin that has any. The first
    /// point is a correlation of 1 at a distance of 0.
    fn points(&self) -> impl Iterator<Item = [f64; 3]> {
        let scale = self.own.products / self.own.pairs;
        let bins = [&self.own].into_iter().chain(&self.bins).filter(|bin| bin.pairs > 0.0);
        bins.map(move |it| [it.distances / it.pairs, it.products / it.pairs / scale, it.pairs])
    }

    /// The distance at which the line through the points first falls to zero, or NaN.
    pub(crate) fn length(&self) -> f64 {
        let mut steps = self.points().zip(self.points().skip(1));
        steps
            .find(|(_, [_, correlation, _])| *correlation <= 0.0)
            .map_or(f64::NAN, |([near, above, _], [far, below, _])| {
                near + (far - near) * above / (above - below)
            })
    }
}

impl Distribution for Correlation {
    fn add(&mut self, sample: &Sample, workers: Workers) {
        let velocities = sample.fish.iter().map(|fish| fish.velocity.as_dvec2());
        let velocities = velocities.filter(|velocity| velocity.is_finite());
        let mean = velocities.clone().sum::<DVec2>() / velocities.count() as f64;
        let fish = chosen_fish(sample).into_iter().map(|nth| sample.fish[nth]);
        let (places, fluctuations): (Vec<Vec2>, Vec<DVec2>) =
            fish.map(|fish| (fish.position, fish.velocity.as_dvec2() - mean)).unzip();
        let count = places.len();
        let products: f64 = fluctuations.iter().map(|own| own.length_squared()).sum();
        let bounds = places.iter().fold(Rect::EMPTY, |bounds, &at| bounds.union_point(at));
        let extent = bounds.size().length();
        if count < 2
            || extent == 0.0
            || products <= count as f64 * (mean * ROUNDING).length_squared()
        {
            return;
        }
        self.own += Bin { pairs: count as f64, distances: 0.0, products };

        let mut width = *self.width.get_or_insert_with(|| {
            let nearest = KdTree::new(places.iter().copied(), sample.torus).nearest_distances();
            let usual = nearest.into_iter().map(f64::from).sum::<f64>() / count as f64;
            (usual as f32).max(extent / MAX_BINS as f32).max(f32::MIN_POSITIVE)
        });
        // A flock that has outgrown the bins gets ones that are twice as wide.
        while extent / width > (MAX_BINS + 1) as f32 && width.is_finite() {
            width *= 2.0;
            self.width = Some(width);
            let merge = |pair: &[Bin]| {
                let mut merged = pair[0];
                pair[1..].iter().for_each(|&bin| merged += bin);
                merged
            };
            self.bins = self.bins.chunks(2).map(merge).collect();
        }
        let last = ((extent / width) as usize).min(MAX_BINS);
        let torus = sample.torus.unwrap_or(Vec2::INFINITY);
        let parts = count.div_ceil(FISH_PER_PART);
        let sum_part = |part: usize| {
            let mut bins = vec![Bin::default(); last + 1];
            for own in (part..count).step_by(parts) {
                for (&place, &other) in places[..own].iter().zip(&fluctuations) {
                    let distance = squared_distance(places[own], place, torus).sqrt();
                    let products = fluctuations[own].dot(other);
                    bins[((distance / width) as u32 as usize).min(last)] +=
                        Bin { pairs: 1.0, distances: distance.into(), products };
                }
            }
            bins
        };
        self.bins.resize(self.bins.len().max(last + 1), Bin::default());
        for part in workers.only_if(parts > 2).map((0..parts).collect(), sum_part) {
            self.bins.iter_mut().zip(part).for_each(|(total, bin)| *total += bin);
        }
    }

    fn to_csv(&self) -> String {
        let row = |[distance, value, pairs]: [f64; 3]| format!("{distance},{value},{pairs}\n");
        format!("distance,correlation,pairs\n{}", self.points().map(row).collect::<String>())
    }

    fn chart(&self) -> Chart {
        let points = self.points().map(|[distance, correlation, _]| (distance, correlation));
        Chart::of_curve("distance", "correlation of velocity fluctuations", points)
    }
}
