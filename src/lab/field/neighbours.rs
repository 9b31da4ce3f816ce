//! Where the neighbours of a fish sit, as that fish sees them.

use bevy::math::{DVec2, Vec2};

use super::{Distribution, chosen_fish};
use crate::algorithms::{KdTree, Seeker, Workers};
use crate::lab::Sample;
use crate::lab::chart::{AxisScale, Chart, Marks};

/// The squares along each side of the map. The number is odd, so the fish is in the middle of one.
const SQUARES: usize = 25;

/// A map with the fish in its middle, heading up.
#[derive(Default)]
pub(crate) struct NeighbourMap {
    /// How far it reaches from the fish each way, which the first flock sets.
    reach: Option<f64>,
    /// The number of fish whose neighbours have been counted.
    fish: u64,
    /// The neighbours in each square, by row from behind and by column from the left.
    counts: [[u64; SQUARES]; SQUARES],
}

impl NeighbourMap {
    fn side(&self) -> f64 {
        2.0 * self.reach.unwrap_or_default() / SQUARES as f64
    }

    /// The middle of the nth row or column.
    fn middle(&self, nth: usize) -> f64 {
        (nth as f64 - (SQUARES / 2) as f64) * self.side()
    }

    /// Each square's column and row, with the neighbours that a fish has there in a unit of area.
    fn densities(&self) -> impl Iterator<Item = ([usize; 2], f64)> {
        let area = self.fish as f64 * self.side() * self.side();
        let squares = (0..SQUARES).flat_map(|y| (0..SQUARES).map(move |x| [x, y]));
        squares
            .filter(move |_| area > 0.0)
            .map(move |[x, y]| ([x, y], self.counts[y][x] as f64 / area))
    }
}

impl Distribution for NeighbourMap {
    fn add(&mut self, sample: &Sample, _workers: Workers) {
        if sample.fish.is_empty() {
            return;
        }
        let reach = *self.reach.get_or_insert(sample.group_radius.into());
        let side = self.side();
        let tree = tree_of(sample);
        for own in chosen_fish(sample) {
            let fish = sample.fish[own];
            let Some(heading) = fish.velocity.as_dvec2().try_normalize() else { continue };
            self.fish += 1;
            // The circle takes in the corners of the map, with a little to spare for rounding.
            let mut near =
                Within { squared_radius: (2.01 * reach * reach) as f32, found: Vec::new() };
            tree.seek(fish.position, &mut near);
            for other in near.found.into_iter().filter(|&other| other != own) {
                let offset = shortest_way(fish.position, sample.fish[other].position, sample.torus);
                let seen = DVec2::new(-heading.perp_dot(offset), heading.dot(offset));
                let square = ((seen + reach) / side).floor();
                if square.min_element() >= 0.0 && square.max_element() < SQUARES as f64 {
                    self.counts[square.y as usize][square.x as usize] += 1;
                }
            }
        }
    }

    fn to_csv(&self) -> String {
        let rows = self.densities().map(|([x, y], density)| {
            format!("{},{},{density},{}\n", self.middle(x), self.middle(y), self.counts[y][x])
        });
        format!("right,ahead,density,neighbours\n{}", rows.collect::<String>())
    }

    fn chart(&self) -> Chart {
        let scale = |name| AxisScale::of_numbers(name, (0..SQUARES).map(|nth| self.middle(nth)));
        Chart {
            up: Some(scale("ahead of the fish")),
            marks: Marks::Plane,
            samples: self.densities().map(|(square, density)| (square, vec![density])).collect(),
            ..Chart::new(scale("to its right"), "neighbours in a unit of area")
        }
    }
}

fn tree_of(sample: &Sample) -> KdTree {
    KdTree::new(sample.fish.iter().map(|fish| fish.position), sample.torus)
}

fn shortest_way(from: Vec2, to: Vec2, torus: Option<Vec2>) -> DVec2 {
    let offset = to.as_dvec2() - from.as_dvec2();
    torus.map(|size| size.as_dvec2()).map_or(offset, |size| offset - (offset / size).round() * size)
}

/// The index of each fish that is measured, with that of the nearest other.
pub(in crate::lab) fn nearest_others(sample: &Sample) -> impl Iterator<Item = [usize; 2]> {
    let tree = tree_of(sample);
    chosen_fish(sample).into_iter().filter_map(move |own| {
        let (other, _) = tree.nearest_other(sample.fish[own].position, own as u32)?;
        Some([own, other as usize])
    })
}

struct Within {
    squared_radius: f32,
    found: Vec<usize>,
}

impl Seeker for Within {
    fn furthest(&self) -> f32 {
        self.squared_radius
    }

    fn wants(&self, squared_distance: f32, _index: u32) -> bool {
        squared_distance <= self.squared_radius
    }

    fn take(&mut self, _squared_distance: f32, index: u32) {
        self.found.push(index as usize);
    }
}
