//! Couzin et al. 2002: zones of repulsion, orientation and attraction, of which the first overrules
//! the others. With `merged_zones` the outer two are one, as in Couzin et al. 2005.

use bevy::prelude::*;

use crate::flock::neighbours::{
    Group, Kernel, Lanes, Neighbours, Other, Pair, SAME_PLACE, Sums, add_where,
};

/// The running sums of a group of fish in Couzin's model, one to a lane.
pub(in crate::flock) struct CouzinSums<L: Lanes> {
    /// The sum of the unit vectors to the fish in the zone of repulsion.
    repulsion: Pair<L>,
    /// The sum of the headings in the zone of orientation, without the fish's own.
    orientation: Pair<L>,
    /// The sum of the unit vectors to the fish in the zone of attraction.
    attraction: Pair<L>,
    repelling: L::Floats,
    orienting: L::Floats,
    /// How many fish are at exactly this fish's position, itself included.
    sharing: L::Floats,
}

impl<L: Lanes> Sums<L> for CouzinSums<L> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        let zero = lanes.splat(0.0);
        Self {
            repulsion: [zero; 2],
            orientation: [zero; 2],
            attraction: [zero; 2],
            repelling: zero,
            orienting: zero,
            sharing: zero,
        }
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
        let Other { slot, offset, squared_distance, motion: heading } = other;
        let distance = lanes.sqrt(squared_distance);
        let shares_place = lanes.less(squared_distance, lanes.splat(SAME_PLACE));
        let repels = lanes.less(squared_distance, group.separation_reach) & !shares_place;
        let mut orients = lanes.less(squared_distance, group.alignment_reach) & !shares_place;
        let mut attracts = lanes.less(squared_distance, group.cohesion_reach) & !shares_place;
        if !kernel.merges_zones {
            attracts = attracts & !orients;
        }
        if HAS_BLIND_ANGLE {
            let sees = group.sees(offset, distance);
            orients = orients & sees;
            attracts = attracts & sees;
        }
        if lanes.skips(repels | orients | attracts | shares_place) || is_hidden(slot) {
            return;
        }

        let per_distance = one / distance;
        let towards = [offset[0] * per_distance, offset[1] * per_distance];
        add_where(lanes, repels, &mut self.repulsion, towards);
        add_where(lanes, orients, &mut self.orientation, heading);
        add_where(lanes, attracts, &mut self.attraction, towards);
        self.repelling = self.repelling + lanes.keep(repels, one);
        self.orienting = self.orienting + lanes.keep(orients, one);
        self.sharing = self.sharing + lanes.keep(shares_place, one);
    }

    #[inline(always)]
    fn finish(self, kernel: &Kernel, group: &Group<L>, out: &mut [Neighbours]) {
        let lanes = group.lanes;
        let heading = lanes.store_pair(group.motion);
        let repulsion = lanes.store_pair(self.repulsion);
        let orientation = lanes.store_pair(self.orientation);
        let attraction = lanes.store_pair(self.attraction);
        let repelling = lanes.store(self.repelling);
        let orienting = lanes.store(self.orienting);
        let sharing = lanes.store(self.sharing);
        for (lane, out) in out.iter_mut().enumerate().take(L::COUNT) {
            let heading = heading[lane];
            let headings =
                if orienting[lane] > 0.0 { orientation[lane] + heading } else { Vec2::ZERO };
            let terms = if sharing[lane] > 1.0 {
                Neighbours { away: kernel.way_to_part(group.first + lane), ..default() }
            } else if repelling[lane] > 0.0 {
                Neighbours { away: -repulsion[lane], ..default() }
            } else if kernel.merges_zones {
                Neighbours { to_match: headings, to_centre: attraction[lane], ..default() }
            } else {
                Neighbours {
                    to_match: headings.normalize_or_zero(),
                    to_centre: attraction[lane].normalize_or_zero(),
                    ..default()
                }
            };
            *out = as_one_direction(terms, heading);
        }
    }
}

/// Scales the three terms so that they add up to a unit vector. If they cancel, the fish keeps its
/// heading.
#[inline(always)]
fn as_one_direction(
    Neighbours { away, to_match, to_centre }: Neighbours,
    heading: Vec2,
) -> Neighbours {
    // Below this, the direction of the sum would be that of its rounding error.
    const CANCELLED: f32 = 1e-6;
    let length = (away + to_match + to_centre).length();
    if length < CANCELLED {
        return Neighbours { to_match: heading, ..default() };
    }
    Neighbours { away: away / length, to_match: to_match / length, to_centre: to_centre / length }
}
