//! Vicsek et al. 1995: a fish takes the mean heading of all fish within a radius, itself included.

use bevy::prelude::*;

use crate::flock::neighbours::{
    Group, Kernel, Lanes, Neighbours, Other, Pair, Sums, add_where, unit_or,
};

/// The running sums of the headings round a group of fish, one to a lane.
pub(in crate::flock) struct VicsekSums<L: Lanes> {
    headings: Pair<L>,
}

impl<L: Lanes> Sums<L> for VicsekSums<L> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        Self { headings: [lanes.splat(0.0); 2] }
    }

    #[inline(always)]
    fn add<const HAS_BLIND_ANGLE: bool>(
        &mut self,
        _: &Kernel,
        group: &Group<L>,
        other: Other<L>,
        is_hidden: impl Fn(usize) -> bool,
    ) {
        let lanes = group.lanes;
        let aligns = lanes.less(other.squared_distance, group.alignment_reach);
        if !lanes.skips(aligns) && !is_hidden(other.slot) {
            add_where(lanes, aligns, &mut self.headings, other.motion);
        }
    }

    #[inline(always)]
    fn finish(self, _: &Kernel, group: &Group<L>, out: &mut [Neighbours]) {
        let lanes = group.lanes;
        let headings = lanes.store_pair(unit_or(lanes, self.headings, group.motion));
        for (lane, out) in out.iter_mut().enumerate().take(L::COUNT) {
            *out = Neighbours { to_match: headings[lane], ..default() };
        }
    }
}
