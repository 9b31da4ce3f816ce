//! Keeps a jet or a sheet in the flow although it is too thin to fill its nodes by half. It would
//! otherwise fall apart into drops wherever it lay across the border between two.

use super::enclosed_air::cells_of;
use crate::algorithms::Bitmap;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Layout, Nodes, WHOLE};

/// A sheet flies at more than this speed, in cells a tick at a gravity of 1.
const SLOWEST: f32 = 2.0;
/// A node that lies beside one as full as this is part of an ordinary surface.
const FULLEST: f32 = 0.8;

/// Marks as liquid the nodes through which such a sheet flies, and adds their `wet` cells to
/// `in_liquid_nodes`. `fill` is the share of each node that is wet.
#[inline(always)]
pub(super) fn keep_thin_sheets(
    wet: &Bitmap,
    fill: &[f32],
    nodes: &mut Nodes,
    in_liquid_nodes: &mut Bitmap,
    conditions: &Conditions,
) {
    let is_partly_wet = |fill: f32, is_fluid: f32| (fill > 0.0) & (is_fluid == 0.0);
    for node in Layout::nodes_where([fill, &nodes.is_fluid], is_partly_wet) {
        let stride = nodes.layout.stride;
        let is_airborne = [node, node - 1, node + 1, node - stride, node + stride]
            .into_iter()
            .all(|near| nodes.open_part[near] == WHOLE && fill[near] < FULLEST);
        if is_airborne && nodes.centre_velocity(node).length() > SLOWEST * conditions.ripple_speed()
        {
            nodes.is_fluid[node] = 1.0;
            cells_of(nodes, node)
                .filter(|&at| wet.contains(at))
                .for_each(|at| in_liquid_nodes.insert(at));
        }
    }
}
