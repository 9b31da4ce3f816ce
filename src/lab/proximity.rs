//! Finds each fish's nearest neighbour and its group. It takes one pass over a grid of squares or,
//! where fish are piled too densely for a grid, searches a k-d tree.

use std::ops::Range;

use bevy::math::{IVec2, Rect, Vec2};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16, u32x16};

use crate::algorithms::{
    KdTree, SimdLevel, counting_sort, items_by_place, join_sets, root_of, squared_distance,
};

/// With more fish than this in the average fish's square, the tree is faster.
const CROWDED: u64 = 48;
/// The number of distances that one SIMD step computes. Three squares side by side seldom hold more
/// fish than this.
const LANES: usize = 16;

/// The results of the search. Each list has one value for each position that was given.
#[derive(Default)]
pub(super) struct Proximity {
    /// The distance to the nearest other fish. It is infinite for a lone fish.
    pub nearest: Vec<f32>,
    /// The fish's group, given as the lowest index among its members. A group is all the fish that
    /// are joined by steps shorter than the radius.
    pub groups: Vec<u32>,
}

impl Proximity {
    /// Searches a list of positions. `torus` is the region's size if its edges wrap. Without SIMD
    /// it always uses the tree.
    pub(super) fn of(
        places: &[Vec2],
        torus: Option<Vec2>,
        radius: f32,
        simd_level: SimdLevel,
    ) -> Self {
        if let Some(level) = simd_level.0
            && let Some(grid) = Grid::new(places, torus, radius)
        {
            return dispatch!(level, simd => grid.search(simd, radius));
        }
        let tree = KdTree::new(places.iter().copied(), torus);
        Self { nearest: tree.nearest_distances(), groups: tree.groups(radius) }
    }

    /// For the first member of each group, the number of fish in it. All others have 0.
    pub(super) fn group_sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.groups.len()];
        self.groups.iter().for_each(|&first| sizes[first as usize] += 1);
        sizes
    }
}

/// The positions, sorted by the square that they lie in, with the squares row by row. A position's
/// index in this order is its *slot*.
struct Grid {
    /// The coordinates by slot. `xs` and `ys` end in [`LANES`] spare values, so that a SIMD load
    /// never runs past their end.
    xs: Vec<f32>,
    ys: Vec<f32>,
    /// The slot of each place that was given.
    slots: Vec<u32>,
    /// The first slot of each square, followed by the total number of positions.
    starts: Vec<u32>,
    squares: IVec2,
    origin: Vec2,
    per_unit: Vec2,
    /// Two positions within this distance lie in the same or in adjacent squares, whatever the
    /// rounding.
    reach: f32,
    /// The region's size if its edges wrap, and infinity if they do not.
    torus: Vec2,
}

impl Grid {
    /// Sorts the positions into a grid. Returns `None` if it would have too few squares or too
    /// crowded ones, so that the tree is the better choice.
    fn new(places: &[Vec2], torus: Option<Vec2>, radius: f32) -> Option<Self> {
        let bounds = match torus {
            Some(size) => Rect { min: Vec2::ZERO, max: size },
            None => places.iter().fold(Rect::EMPTY, |bounds, &at| bounds.union_point(at)),
        };
        let size = bounds.size();
        let reach = radius.max((size.element_product() / (2 * places.len()) as f32).sqrt());
        let squares = (size / (reach * 1.001 + size.max_element() * 1e-6)).as_ivec2();
        // So small a reach may have underflowed, and then no longer bounds the number of squares.
        if squares.min_element() < 3 || reach < 1e-15 {
            return None;
        }
        let mut grid = Self {
            xs: Vec::with_capacity(places.len() + LANES),
            ys: Vec::with_capacity(places.len() + LANES),
            slots: vec![0; places.len()],
            starts: vec![0; squares.element_product() as usize + 1],
            squares,
            origin: bounds.min,
            per_unit: squares.as_vec2() / size,
            reach,
            torus: torus.unwrap_or(Vec2::INFINITY),
        };
        let number = |square: IVec2| (square.y * squares.x + square.x) as u32;
        let numbers: Vec<_> = places.iter().map(|&at| number(grid.square_of(at))).collect();
        counting_sort(
            SimdLevel::OFF,
            numbers.iter().copied(),
            0,
            &mut grid.starts,
            &mut grid.slots,
        );
        let counts = grid.starts.array_windows().map(|[start, end]| u64::from(end - start));
        if counts.map(|count| count * count).sum::<u64>() > CROWDED * places.len() as u64 {
            return None;
        }
        let mut by_slot = numbers;
        items_by_place(&grid.slots, 0, &mut by_slot);
        for (axis, along) in [&mut grid.xs, &mut grid.ys].into_iter().enumerate() {
            along.extend(by_slot.iter().map(|&index| places[index as usize][axis]));
            along.extend([0.0; LANES]);
        }
        Some(grid)
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, radius: f32) -> Proximity {
        let count = self.slots.len();
        let mut nearest = Vec::with_capacity(count);
        let mut parents: Vec<u32> = (0..(count + LANES) as u32).collect();
        for slot in 0..count {
            let square = self.square_of(self.place(slot));
            let mut least = f32x16::splat(simd, f32::INFINITY);
            for row in [square.y - 1, square.y, square.y + 1] {
                for Range { start: mut first, end } in
                    self.slots_in(row, square.x - 1..square.x + 2)
                {
                    while first < end {
                        let lanes_before =
                            |end: usize| (1 << end.saturating_sub(first).min(LANES)) - 1;
                        let earlier = lanes_before(end.min(slot));
                        let others = earlier | lanes_before(end) & !lanes_before(slot + 1);
                        let squared = self.squared_distances(simd, slot, first);
                        least =
                            mask32x16::from_bitmask(simd, others).select(least.min(squared), least);
                        // Each pair is joined once, from its later slot.
                        let near = squared.simd_lt(radius * radius).to_bitmask() & earlier;
                        join_all(simd, &mut parents, slot, first, near);
                        first += LANES;
                    }
                }
            }
            let mut least = least.reduce_min();
            if least > self.reach * self.reach {
                least = self.look_further(slot, square, least);
            }
            nearest.push(least.sqrt());
        }

        let mut names = vec![u32::MAX; count];
        let name = |(index, &slot): (u32, &u32)| {
            let name = &mut names[root_of(&mut parents, slot) as usize];
            *name = index.min(*name);
            *name
        };
        Proximity {
            groups: (0..).zip(&self.slots).map(name).collect(),
            nearest: self.slots.iter().map(|&slot| nearest[slot as usize]).collect(),
        }
    }

    /// Finds the squared distance to the nearest other fish, for a fish that has none within
    /// `reach`. `least` is the best found in the adjacent squares. The search doubles its width
    /// until nothing outside it can be nearer.
    fn look_further(&self, slot: usize, square: IVec2, mut least: f32) -> f32 {
        let mut searched = 1;
        while least > (searched as f32 * self.reach).powi(2)
            && searched < self.squares.max_element()
        {
            searched *= 2;
            let [across, up] = self.squares.min(IVec2::splat(searched)).to_array();
            for row in square.y - up..=square.y + up {
                for slots in self.slots_in(row, square.x - across..square.x + across + 1) {
                    let others = slots.filter(|&other| other != slot);
                    least = others.map(|it| self.squared_distance(slot, it)).fold(least, f32::min);
                }
            }
        }
        least
    }

    /// The slots in some columns of one row of squares, as two ranges: those inside the grid, and
    /// those that are reached across a wrapped edge.
    #[inline(always)]
    fn slots_in(&self, row: i32, columns: Range<i32>) -> [Range<usize>; 2] {
        let IVec2 { x: width, y: height } = self.squares;
        let wraps = self.torus.x < f32::INFINITY;
        let row = match (0..height).contains(&row) {
            true => row,
            false if wraps => row.rem_euclid(height),
            false => return [0..0, 0..0],
        };
        let start = |column: i32| self.starts[(row * width + column.clamp(0, width)) as usize];
        let slots = |first, end| start(first) as usize..start(end) as usize;
        let beyond = if wraps && columns.start < 0 {
            slots(columns.start + width, width)
        } else if wraps && columns.end > width {
            slots(0, columns.end - width)
        } else {
            0..0
        };
        [slots(columns.start, columns.end), beyond]
    }

    #[inline(always)]
    fn squared_distance(&self, a: usize, b: usize) -> f32 {
        squared_distance(self.place(a), self.place(b), self.torus)
    }

    /// The squared distances from one slot to the [`LANES`] slots that start at `first`.
    #[inline(always)]
    fn squared_distances<S: Simd>(&self, simd: S, slot: usize, first: usize) -> f32x16<S> {
        let dx = (f32x16::from_slice(simd, &self.xs[first..][..LANES]) - self.xs[slot]).abs();
        let dy = (f32x16::from_slice(simd, &self.ys[first..][..LANES]) - self.ys[slot]).abs();
        let dx = dx.min(self.torus.x - dx);
        let dy = dy.min(self.torus.y - dy);
        dx * dx + dy * dy
    }

    #[inline(always)]
    fn place(&self, slot: usize) -> Vec2 {
        Vec2::new(self.xs[slot], self.ys[slot])
    }

    #[inline(always)]
    fn square_of(&self, at: Vec2) -> IVec2 {
        ((at - self.origin) * self.per_unit).as_ivec2().clamp(IVec2::ZERO, self.squares - 1)
    }
}

/// Joins a slot's group with the groups of some other slots, by union-find. Bit n of `lanes`
/// selects the slot `first + n`.
#[inline(always)]
fn join_all<S: Simd>(simd: S, parents: &mut [u32], slot: usize, first: usize, mut lanes: u64) {
    let theirs = u32x16::from_slice(simd, &parents[first..][..LANES]);
    // Slots that have the same parent as this one are in its group already.
    lanes &= theirs.simd_ne(parents[slot]).to_bitmask();
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize;
        lanes &= theirs.simd_ne(theirs[lane]).to_bitmask();
        join_sets(parents, [slot as u32, (first + lane) as u32]);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn fish_that_are_all_but_in_one_place_are_no_distance_apart() {
        let found =
            Proximity::of(&[Vec2::ZERO, Vec2::splat(1e-30)], None, 0.0, SimdLevel::default());
        assert_eq!(found.nearest, [0.0; 2]);
    }

    #[test]
    fn the_grid_finds_the_very_distances_and_groups_that_the_tree_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        let mut compared = 0;
        for case in 0..200 {
            let size = Vec2::new(rng.random_range(3.0..60.0), rng.random_range(3.0..60.0));
            let torus = (case % 2 == 0).then_some(size);
            let radius = rng.random_range(0.0..2.0);
            // The coordinates are squared, so that one corner is crowded and some fish are far from
            // any other.
            let place = |_| Vec2::new(rng.random(), rng.random()).powf(2.0) * size;
            let places: Vec<_> = (0..2 + case * 2).map(place).collect();
            let tree = KdTree::new(places.iter().copied(), torus);
            for simd_level in SimdLevel::all() {
                let found = Proximity::of(&places, torus, radius, simd_level);
                assert_eq!(found.nearest, tree.nearest_distances(), "case {case}");
                assert_eq!(found.groups, tree.groups(radius), "case {case}");
            }
            compared += usize::from(Grid::new(&places, torus, radius).is_some());
        }
        assert!(compared > 150);
    }
}
