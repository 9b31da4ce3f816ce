//! Tells the solver which air presses on the liquid: the open air, a closed pocket or a vacuum.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::fluid::NODE;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Cushion, Nodes, WHOLE, cells_of_block, right_of_or_above};
use crate::sand::{Air, Pocket};
use crate::tick::{Dice, Purpose};

/// The compliance of a vacuum, whose pressure no flow changes. It is as good as infinite.
const SOFTEST: f32 = 1000.0;
/// A pocket's volume is known only to whole cells. Within this many of them it keeps the pressure
/// that the flow last gave it, or the rounding would shake a small pocket for ever.
const VOLUME_SLACK: f32 = 1.5;
/// Air that is squeezed quickly warms, and loses that heat to its walls, so a pocket is a damped
/// spring. This is its time of relaxation, in ticks at a gravity of 1. It also keeps the mistakes that
/// whole cells make in a bubble's volume from being put right in one tick, like a blast.
const RELAXATION: f32 = 2.0;
/// Liquid that falls faster than this, in cells a tick at a gravity of 1, lets air past its edges.
const CURTAIN_SPEED: f32 = 2.0;
/// A surface that hangs over air is taken to be uneven by up to this share of a node.
const UNEVENNESS: f32 = 0.25;
const RIPPLES: Purpose = Purpose::named("ripples of a hanging surface");

/// The nodes that have been taken out of the liquid, although they are full enough.
pub(super) struct Vents {
    /// Each node of a sheet that peels off a wall, with the node of air in front of the sheet.
    pub sheets: Vec<[usize; 2]>,
    /// The nodes in which the suction has torn the liquid from a ceiling.
    pub cavities: Vec<usize>,
}

impl Vents {
    pub(super) fn open(nodes: &mut Nodes, fill: &[f32], conditions: &Conditions) -> Self {
        let highest = if conditions.pockets.any() { f32::MAX } else { 0.0 };
        let vents = Self {
            sheets: nodes.peeling_sheets(highest),
            cavities: nodes.cavities(nearly_vacuum(conditions), fill),
        };
        vents.nodes().for_each(|node| nodes.is_fluid[node] = 0.0);
        vents
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.sheets.iter().map(|&[node, _]| node).chain(self.cavities.iter().copied())
    }
}

/// The pressure up to which a node counts as being at that of a vacuum.
fn nearly_vacuum(conditions: &Conditions) -> f32 {
    conditions.pressure_of(-conditions.atmosphere() * 0.999)
}

/// What the flow does to the pockets besides squeezing them. Places are cells of the world.
#[derive(Default)]
pub(in crate::fluid) struct AirChanges {
    /// The cells in which a vacuum is opening.
    pub cavities: Vec<IVec2>,
    /// The pockets that only a curtain of falling liquid parts from the open air.
    pub aired: Vec<Air>,
}

/// Gives the nodes their cushions. The two sets have cells that are known to be air and liquid.
pub(super) fn enclose(
    origin: IVec2,
    nodes: &mut Nodes,
    vents: &Vents,
    [air, liquid]: [&Bitmap; 2],
    conditions: &Conditions,
) -> AirChanges {
    let pockets = conditions.pockets;
    if conditions.atmosphere() == 0.0 && !pockets.any() {
        return AirChanges::default();
    }
    let vacuum = nearly_vacuum(conditions);
    let highest = if pockets.any() { f32::INFINITY } else { vacuum };
    let air_in = |node: usize| {
        // Liquid holds no air, and a cell of air has the same as the one before it.
        let airy = nodes.cells_in(air, node);
        let known = nodes.cells_in(liquid, node) | (airy & right_of_or_above(airy));
        let asked = cells_of_block(origin + nodes.corner_of(node), nodes.open_part[node] & !known);
        asked.filter_map(|at| pockets.air_at(at)).max()
    };
    let mut members = BTreeMap::<Air, Vec<usize>>::new();
    for node in nodes.bordering_air(highest) {
        let in_front =
            vents.sheets.binary_search_by_key(&node, |it| it[0]).map(|nth| vents.sheets[nth][1]);
        match air_in(in_front.unwrap_or(node)) {
            Some(pocket @ Air::Pocket(_)) => members.entry(pocket).or_default().push(node),
            // A vacuum that is not yet large enough to be a pocket is listed as a gap.
            None | Some(Air::Gap) if nodes.pressure[node] <= vacuum => {
                members.entry(Air::Gap).or_default().push(node);
            }
            _ => {}
        }
    }

    let is_aired = |node: &usize| {
        let beyond = nodes.air_beyond_curtain(*node, CURTAIN_SPEED * conditions.ripple_speed());
        beyond.is_some_and(|beyond| air_in(beyond) == Some(Air::Open))
    };
    let aired = members.extract_if(Air::Pocket(0).., |_, members| members.iter().any(is_aired));
    let aired = aired.map(|(air, _)| air).collect();
    let cavities = members.get(&Air::Gap).into_iter().flatten();
    let cavities = cavities.flat_map(|&node| cells_of(nodes, node)).map(|at| origin + at).collect();
    let cushion = |(air, members): (Air, Vec<usize>)| match pockets.get(air) {
        Some(pocket) => cushion_of(pocket, nodes.pressure[members[0]], members, conditions),
        None => Cushion {
            nodes: members,
            pressure: conditions.pressure_of(-conditions.atmosphere()),
            compliance: SOFTEST,
        },
    };
    let cushions = members.into_iter().map(cushion).collect();
    nodes.set_cushions(cushions);
    AirChanges { cavities, aired }
}

fn cushion_of(
    pocket: &Pocket,
    last_pressure: f32,
    nodes: Vec<usize>,
    conditions: &Conditions,
) -> Cushion {
    let pressure = conditions.pressure_of(pocket.pressure);
    let per_cell = conditions.pressure_of(pocket.stiffness);
    let slack = VOLUME_SLACK * per_cell;
    let damping = 1.0 + RELAXATION / conditions.ripple_speed();
    Cushion {
        nodes,
        pressure: last_pressure.clamp(pressure - slack, pressure + slack),
        // A unit of flow passes a face that is a node wide.
        compliance: (1.0 / (per_cell * damping * NODE as f32)).min(SOFTEST),
    }
}

/// The open cells of a node or a part, counted from the area's corner.
pub(super) fn cells_of(nodes: &Nodes, node: usize) -> impl Iterator<Item = IVec2> + use<> {
    cells_of_block(nodes.corner_of(node), nodes.open_part[node])
}

/// Roughens the surface where liquid hangs over air. A real one is never quite flat, and that is
/// all it takes for it to fall (the Rayleigh-Taylor instability). A narrow pipe is left alone.
pub(super) fn roughen_hanging_surface(
    origin: IVec2,
    hanging: &[IVec2],
    nodes: &Nodes,
    fill: &mut [f32],
    conditions: &Conditions,
) {
    let dice = Dice::new(conditions.clock.seed, 0);
    for &cell in hanging.iter().filter(|cell| cell.x % NODE as i32 == 0) {
        let node = nodes.node_of(cell);
        if nodes.open_part[node] == WHOLE {
            fill[node] +=
                (dice.fraction_at(RIPPLES, (origin + cell).with_y(0)) - 0.5) * 2.0 * UNEVENNESS;
        }
    }
}
