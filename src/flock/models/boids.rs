//! Boids (Reynolds 1987): the sums of separation, alignment and cohesion.
//!
//! For a fish i and its neighbours j at a distance r:
//!
//! - Separation is Σ (xᵢ − xⱼ) / r².
//! - Alignment is Σ (vⱼ − vᵢ).
//! - Cohesion is Σ (xⱼ − xᵢ).
//!
//! Each sum is scaled to length 1 here, and multiplied by its weight in `steering`.

use crate::algorithms::ones;
use crate::flock::neighbours::{
    Group, Kernel, Lanes, Neighbours, Other, Pair, SAME_PLACE, Sums, add_where, unit,
};

/// The running sums of a group of boids, one to a lane. With `MIXED_SPECIES`, fish keep their
/// distance from any fish, but align and cohere with their own species only.
pub(in crate::flock) struct BoidSums<L: Lanes, const MIXED_SPECIES: bool> {
    separation: Pair<L>,
    /// The differences in velocity are summed and not averaged, since only the direction is used.
    /// The fish itself adds zero.
    alignment: Pair<L>,
    cohesion: Pair<L>,
    /// How many fish are at exactly this fish's position, itself included.
    sharing: L::Floats,
}

impl<L: Lanes, const MIXED_SPECIES: bool> Sums<L> for BoidSums<L, MIXED_SPECIES> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self { separation: [zero; 2], alignment: [zero; 2], cohesion: [zero; 2], sharing: zero }
    }

    #[inline(always)]
    fn add<const HAS_BLIND_ANGLE: bool>(
        &mut self,
        kernel: &Kernel,
        group: &Group<L>,
        other: Other<L>,
        is_hidden: impl Fn(usize) -> bool,
    ) {
        let lanes = group.lanes;
        let one = lanes.splat(1.0);
        let Other { slot, offset: [dx, dy], squared_distance, motion: [vx, vy] } = other;
        let mut aligns = lanes.less(squared_distance, group.alignment_reach);
        let mut coheres = lanes.less(squared_distance, group.cohesion_reach);
        if MIXED_SPECIES {
            let theirs = lanes.splat(kernel.hash.species_numbers[slot]);
            let is_same_species = lanes.equal(theirs, group.species);
            aligns = aligns & is_same_species;
            coheres = coheres & is_same_species;
        }
        let mut separates = lanes.at_most(squared_distance, group.separation_reach);
        if HAS_BLIND_ANGLE {
            let sees = group.sees([dx, dy], lanes.sqrt(squared_distance));
            aligns = aligns & sees;
            coheres = coheres & sees;
            separates = separates & sees;
        }
        let shares_place = lanes.less(squared_distance, lanes.splat(SAME_PLACE));
        if lanes.skips(aligns | coheres | separates | shares_place) || is_hidden(slot) {
            return;
        }

        let push = lanes.keep(separates & !shares_place, one / squared_distance);
        self.separation = [self.separation[0] - dx * push, self.separation[1] - dy * push];
        self.sharing = lanes.add_where(shares_place, self.sharing, one);

        let difference = [vx - group.motion[0], vy - group.motion[1]];
        add_where(lanes, aligns, &mut self.alignment, difference);
        add_where(lanes, coheres, &mut self.cohesion, [dx, dy]);
    }

    #[inline(always)]
    fn finish(self, kernel: &Kernel, group: &Group<L>, out: &mut [Neighbours]) {
        let lanes = group.lanes;
        let away = lanes.store_pair(unit(lanes, self.separation));
        let to_match = lanes.store_pair(unit(lanes, self.alignment));
        let to_centre = lanes.store_pair(unit(lanes, self.cohesion));
        for (lane, out) in out.iter_mut().enumerate().take(L::COUNT) {
            *out = Neighbours {
                away: away[lane],
                to_match: to_match[lane],
                to_centre: to_centre[lane],
            };
        }
        let sharing = ones(lanes.bits(lanes.less(lanes.splat(1.0), self.sharing)));
        for lane in sharing.map(|lane| lane as usize) {
            if let Some(out) = out.get_mut(lane) {
                out.away = kernel.way_to_part(group.first + lane);
            }
        }
    }
}
