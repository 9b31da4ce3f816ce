//! A group of fish, one to a lane, and what a model must do to sum over their neighbours.

use bevy::prelude::*;

use super::Neighbours;
use super::kernel::{Kernel, Reach};
use super::lanes::{Lanes, Pair, unit};
use super::sieve::Window;

/// Fish whose squared distance is below this share a place; dividing by it could overflow.
pub(in crate::flock) const SAME_PLACE: f32 = 1e-24;

/// A model's running sums for one [`Group`].
pub(in crate::flock) trait Sums<L: Lanes> {
    fn new(lanes: L) -> Self;

    /// Adds a fish to the sums of every lane that counts it as a neighbour. Each fish is offered to
    /// itself too. `is_hidden` must be asked last, and only about a fish that would otherwise count:
    /// the test is slow, and Inspect learns who the neighbours are from those questions.
    fn add<const HAS_BLIND_ANGLE: bool>(
        &mut self,
        kernel: &Kernel,
        group: &Group<L>,
        other: Other<L>,
        is_hidden: impl Fn(usize) -> bool,
    );

    /// Writes each lane's result.
    fn finish(self, kernel: &Kernel, group: &Group<L>, out: &mut [Neighbours]);
}

/// Fish in consecutive slots of the hash, one in each lane of a vector.
pub(in crate::flock) struct Group<L: Lanes> {
    pub lanes: L,
    /// The slot of the first lane.
    pub first: usize,
    position: Pair<L>,
    /// Each fish's velocity or, in a model of fixed speed, its heading.
    pub motion: Pair<L>,
    /// The unit heading and the cosine of half the field of view, if there is a blind angle.
    view: (Pair<L>, L::Floats),
    /// The size of the world, in flock units.
    region: Vec2,
    /// The index of each fish's species, as a float so that it fits a lane.
    pub species: L::Floats,
    // `sight` and the three reaches are squared radii, so that no root is needed to compare them.
    sight: L::Floats,
    pub separation_reach: L::Floats,
    pub alignment_reach: L::Floats,
    pub cohesion_reach: L::Floats,
}

/// Another fish, as each lane sees it.
pub(in crate::flock) struct Other<L: Lanes> {
    pub slot: usize,
    pub offset: Pair<L>,
    pub squared_distance: L::Floats,
    /// Its velocity or heading, like [`Group::motion`].
    pub motion: Pair<L>,
}

impl<L: Lanes> Group<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, kernel: &Kernel, first: usize) -> Self {
        let hash = kernel.hash;
        let zero = lanes.splat(0.0);
        let mut reaches = [zero; 3];
        let mut species = zero;
        match &kernel.reach {
            Reach::Shared([a, b, c]) => {
                reaches = [lanes.splat(*a), lanes.splat(*b), lanes.splat(*c)]
            }
            Reach::BySpecies(present) => {
                species = lanes.load(&hash.species_numbers[first..]);
                for (id, own_reaches) in present {
                    let is_own = lanes.equal(species, lanes.splat(id.index() as f32));
                    for (reach, &own) in reaches.iter_mut().zip(own_reaches) {
                        *reach = lanes.select(is_own, lanes.splat(own), *reach);
                    }
                }
            }
        }
        let [separation_reach, alignment_reach, cohesion_reach] = reaches;
        let [motion_x, motion_y] = kernel.motions;
        let motion = [lanes.load(&motion_x[first..]), lanes.load(&motion_y[first..])];
        let view = match kernel.view {
            Some(cosine) => (unit(lanes, motion), lanes.splat(cosine)),
            None => ([zero; 2], zero),
        };
        Self {
            lanes,
            first,
            motion,
            view,
            position: [lanes.load(&hash.x[first..]), lanes.load(&hash.y[first..])],
            region: kernel.region.size,
            species,
            sight: lanes.splat((kernel.sight * kernel.sight).max(SAME_PLACE)),
            separation_reach,
            alignment_reach,
            cohesion_reach,
        }
    }

    /// The greatest of each lane's squared radii.
    #[inline(always)]
    pub(super) fn longest_reach(&self) -> L::Floats {
        let [_, longer] = self.lanes.sorted(self.separation_reach, self.alignment_reach);
        self.lanes.sorted(longer, self.cohesion_reach)[1]
    }

    /// Keeps every rule within a squared distance.
    #[inline(always)]
    pub(super) fn limit_reaches(&mut self, limit: L::Floats) {
        let Self { lanes, separation_reach, alignment_reach, cohesion_reach, .. } = self;
        for reach in [separation_reach, alignment_reach, cohesion_reach] {
            [*reach, _] = lanes.sorted(*reach, limit);
        }
    }

    /// The offset from each lane's fish to a place. With `wraps`, it is taken the shortest way round
    /// the world.
    #[inline(always)]
    pub(super) fn offset_to(&self, [x, y]: [f32; 2], wraps: bool) -> Pair<L> {
        let lanes = self.lanes;
        let [dx, dy] = [lanes.splat(x) - self.position[0], lanes.splat(y) - self.position[1]];
        if !wraps {
            return [dx, dy];
        }
        [shortest_way_round(lanes, dx, self.region.x), shortest_way_round(lanes, dy, self.region.y)]
    }

    /// Whether a fish at this offset is in each lane's field of view.
    #[inline(always)]
    pub(in crate::flock) fn sees(&self, [dx, dy]: Pair<L>, distance: L::Floats) -> L::Mask {
        let ([heading_x, heading_y], cosine) = self.view;
        self.lanes.at_most(distance * cosine, heading_x * dx + heading_y * dy)
    }

    /// Offers the chosen fish of a window to the sums. A flock with no blind angle gets a loop that does
    /// not test for one.
    #[inline(always)]
    pub(super) fn offer(
        &self,
        kernel: &Kernel,
        sums: &mut impl Sums<L>,
        window: Window,
        wraps: bool,
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        if kernel.view.is_some() {
            self.offer_each::<true>(kernel, sums, window, wraps, is_hidden);
        } else {
            self.offer_each::<false>(kernel, sums, window, wraps, is_hidden);
        }
    }

    #[inline(always)]
    fn offer_each<const HAS_BLIND_ANGLE: bool>(
        &self,
        kernel: &Kernel,
        sums: &mut impl Sums<L>,
        window: Window,
        wraps: bool,
        is_hidden: impl Fn(usize) -> bool + Copy,
    ) {
        let lanes = self.lanes;
        let [xs, ys] = [window.of(&kernel.hash.x), window.of(&kernel.hash.y)];
        let motions = [window.of(kernel.motions[0]), window.of(kernel.motions[1])];
        window.for_each(
            #[inline(always)]
            |nth| {
                let [dx, dy] = self.offset_to([xs[nth], ys[nth]], wraps);
                let squared_distance = dx * dx + dy * dy;
                if lanes.skips(lanes.at_most(squared_distance, self.sight)) {
                    return;
                }
                let motion = [lanes.splat(motions[0][nth]), lanes.splat(motions[1][nth])];
                let other =
                    Other { slot: window.first + nth, offset: [dx, dy], squared_distance, motion };
                sums.add::<HAS_BLIND_ANGLE>(kernel, self, other, is_hidden);
            },
        );
    }
}

#[inline(always)]
fn shortest_way_round<L: Lanes>(lanes: L, offset: L::Floats, side: f32) -> L::Floats {
    let too_far_ahead = lanes.less(lanes.splat(side / 2.0), offset);
    let too_far_behind = lanes.less(offset, lanes.splat(-side / 2.0));
    offset - lanes.keep(too_far_ahead, lanes.splat(side))
        + lanes.keep(too_far_behind, lanes.splat(side))
}
