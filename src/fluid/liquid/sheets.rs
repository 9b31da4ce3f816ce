//! Keeps a jet or a sheet in the flow although it is too thin to fill its nodes by half. It would
//! otherwise fall apart into drops wherever it lay across the border between two.

use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Nodes, WHOLE};

/// A sheet flies at more than this speed, in cells a tick at a gravity of 1.
const SLOWEST: f32 = 2.0;
/// A node that lies beside one as full as this is part of an ordinary surface.
const FULLEST: f32 = 0.8;

/// The nodes through which a thin sheet flies, and which therefore count as liquid. `fill` is the share
/// of each node that is wet.
#[inline(always)]
pub(super) fn thin_sheets(fill: &[f32], nodes: &Nodes, conditions: &Conditions) -> Vec<usize> {
    let mut found = nodes.layout.nodes_where(
        nodes.cores,
        #[inline(always)]
        |band| {
            let [fill, is_fluid] = [band.of(fill, 0), band.of(&nodes.is_fluid, 0)];
            #[inline(always)]
            move |i| (fill[i] > 0.0) & (is_fluid[i] == 0.0)
        },
    );
    found.retain(|&node| {
        let stride = nodes.layout.stride;
        let is_airborne = [node, node - 1, node + 1, node - stride, node + stride]
            .into_iter()
            .all(|near| nodes.open_part[near] == WHOLE && fill[near] < FULLEST);
        is_airborne && nodes.centre_velocity(node).length() > SLOWEST * conditions.ripple_speed()
    });
    found
}
