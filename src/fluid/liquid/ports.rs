//! Ports: the places where liquid enters or leaves the world, which are drains, sources and open edges.
//!
//! To the solver each is an orifice, through which liquid flows at √(2 g · head) by Torricelli's law.
//! The cells that this adds or takes away are then made or removed at the surface, as for any flow.

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::fluid::area::Area;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Nodes, Orifice};
use crate::fluid::{MAX_SPEED, NODE};
use crate::sand::{Grid, GridWriter, MaterialId};

/// Heads below this many cells count as this, so that an orifice is never infinitely wide.
const LEAST_HEAD: f32 = 1.0;

/// One side of a cell of liquid, through which liquid can pass.
#[derive(Clone, Copy, Debug)]
pub(super) struct Port {
    /// The cell of liquid, counted from the area's corner.
    pub mouth: IVec2,
    /// The liquid that passes.
    pub liquid: MaterialId,
    /// The cells a tick that enter the world here. It is negative for those that leave.
    pub inflow: f32,
    pub is_drain: bool,
    pub orifice: Orifice,
}

/// What lies beyond a port.
struct Beyond {
    /// The height in the world of the surface there, or `None` for a drain.
    level: Option<f32>,
    supplies: Option<MaterialId>,
    swallows: bool,
}

/// Finds the ports beside the `liquid`. `active_solids` are those that may be drains or sources.
pub(super) fn find(
    area: &Area,
    grid: &Grid,
    liquid: &Bitmap,
    active_solids: &Bitmap,
    nodes: &Nodes,
    conditions: &Conditions,
) -> Vec<Port> {
    let material_at = |local: IVec2| grid.get(area.origin + local).unwrap_or_default().material;
    let mut ports = Vec::new();
    let mut add = |mouth: IVec2, beyond: Beyond| {
        ports.extend(port(area.origin, mouth, material_at(mouth), beyond, nodes, conditions));
    };
    for solid in liquid.grown(active_solids).cells() {
        let id = material_at(solid);
        let material = &conditions.materials[id];
        if !material.may_be_port() {
            continue;
        }
        let supplies = material.poured().filter(|&it| conditions.materials[it].is_runny());
        let sides = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y].map(|way| solid + way);
        for mouth in sides.into_iter().filter(|&mouth| liquid.contains(mouth)) {
            if material.swallows(material_at(mouth)) {
                add(mouth, Beyond { level: None, supplies: None, swallows: true });
            } else if supplies == Some(material_at(mouth)) {
                // A source fills the empty cells beside it, so it keeps liquid as high as itself.
                let top =
                    (solid.y..).find(|&y| material_at(solid.with_y(y)) != id).unwrap_or(solid.y);
                add(
                    mouth,
                    Beyond { level: Some((area.origin.y + top) as f32), supplies, swallows: false },
                );
            }
        }
    }
    for (x, level) in conditions.rules.open_edges(grid.size()) {
        let edge = (0..liquid.height() as i32).map(|y| IVec2::new(x - area.origin.x, y));
        for mouth in edge.filter(|&mouth| liquid.contains(mouth)) {
            let supplies = Some(conditions.first_liquid);
            add(mouth, Beyond { level: Some(level as f32), supplies, swallows: true });
        }
    }
    ports
}

fn port(
    origin: IVec2,
    mouth: IVec2,
    liquid: MaterialId,
    beyond: Beyond,
    nodes: &Nodes,
    conditions: &Conditions,
) -> Option<Port> {
    let (node, within) = nodes.owner_of(mouth);
    let node_height = (origin.y + mouth.y - within.y) as f32 + NODE as f32 / 2.0;
    let outside =
        conditions.pressure_of(beyond.level.map_or(0.0, |level| (level - node_height).max(0.0)));
    let excess = nodes.pressure[node] - outside;
    let passes = if excess >= 0.0 { beyond.swallows } else { beyond.supplies == Some(liquid) };
    if nodes.is_fluid[node] == 0.0 || !passes {
        return None;
    }
    // The flow grows with the root of the pressure. The solver takes it as proportional, at the
    // ratio that the last tick's pressure gives.
    let head = excess.abs().max(conditions.pressure_of(LEAST_HEAD));
    let speed = (2.0 * NODE as f32 * head).sqrt().min(MAX_SPEED);
    let orifice = Orifice { node, outside, conductance: speed / (NODE as f32 * head) };
    Some(Port { mouth, liquid, inflow: 0.0, is_drain: beyond.level.is_none(), orifice })
}

pub(super) fn open(ports: &[Port], nodes: &mut Nodes) {
    nodes.orifices = ports.iter().map(|port| port.orifice).collect();
}

/// Reads each port's flow from the solved pressure.
pub(super) fn measure(ports: &mut [Port], nodes: &Nodes) {
    for Port { inflow, orifice, .. } in ports {
        let flow = orifice.conductance * (orifice.outside - nodes.pressure[orifice.node]);
        *inflow = (flow * NODE as f32).clamp(-MAX_SPEED, MAX_SPEED);
    }
}

pub(super) fn is_beside_drain(at: IVec2, grid: &GridWriter, conditions: &Conditions) -> bool {
    let sides = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y].map(|way| grid.get(at + way));
    sides.iter().any(|side| conditions.materials[side.material].swallows(grid.get(at).material))
}
