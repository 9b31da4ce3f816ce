//! Works out each node's density from its liquids, their warmth, and the grains and bubbles in them.

use bevy::prelude::*;

use super::contents::Contents;
use crate::fluid::area::Area;
use crate::fluid::drift::{lying_on, lying_under, packing};
use crate::fluid::rules::{Conditions, WATER};
use crate::fluid::solver::{Nodes, block_of};
use crate::fluid::{NODE, NODES_A_SIDE};
use crate::sand::{Grid, Heat};

/// The range that densities are clamped to, relative to water's. With a wider one the solver would
/// need many more iterations.
const DENSITY: std::ops::RangeInclusive<f32> = 0.2..=14.0;
/// The share of its density that a liquid loses for each degree of warmth. It is ten times that of
/// real water, so that a heater turns a tank over while one watches.
const EXPANSION: f32 = 0.002;
/// The difference from the room's temperature, in degrees, beyond which it expands no further.
const MAX_WARMTH: f32 = 150.0;
/// The share of its weight or lift that a lone grain or bubble passes to the liquid. The rest goes
/// into sinking or rising through it.
const ENTRAINMENT: f32 = 0.12;
const CELLS_IN_NODE: f32 = (NODE * NODE) as f32;

/// The density of each node, relative to water's.
pub(super) fn densities(
    area: &Area,
    grid: &Grid,
    contents: &Contents,
    nodes: &Nodes,
    conditions: &Conditions,
) -> Vec<f32> {
    let materials = conditions.materials;
    let relative = |density: f32| (density / WATER).clamp(*DENSITY.start(), *DENSITY.end());
    let first = relative(materials[conditions.first_liquid].density);
    let mut densities = vec![first; nodes.layout.len()];

    for (id, cells) in &contents.kinds.other_liquids {
        let difference = relative(materials[*id].density) - first;
        for y in 0..nodes.layout.rows {
            for column in 0..cells.columns() {
                let rows = std::array::from_fn(|row| cells.word(column, y * NODE + row));
                let all =
                    std::array::from_fn(|row| contents.kinds.runny.word(column, y * NODE + row));
                for nth in (0..NODES_A_SIDE).filter(|_| rows != [0; NODE]) {
                    let node = nodes.layout.index(column * NODES_A_SIDE + nth, y);
                    let count =
                        |rows| (block_of(rows, nth) & nodes.open_part[node]).count_ones() as f32;
                    densities[node] += difference * count(rows) / count(all).max(1.0);
                }
            }
        }
        for part in (0..nodes.parts.len()).map(|nth| nodes.layout.spare(nth)) {
            let count = |set| nodes.cells_in(set, part).count_ones() as f32;
            densities[part] += difference * count(cells) / count(&contents.kinds.runny).max(1.0);
        }
    }

    let cell_at = |local: IVec2| grid.get(area.origin + local).unwrap_or_default();
    for at in contents.kinds.maybe_warm.cells() {
        let warmth =
            (cell_at(at).heat.celsius() - Heat::ROOM.celsius()).clamp(-MAX_WARMTH, MAX_WARMTH);
        densities[nodes.node_of(at)] *= 1.0 - EXPANSION * warmth / CELLS_IN_NODE;
    }
    if !contents.adrift.is_empty() {
        add_what_drifts(&mut densities, contents, nodes, |at| {
            materials[cell_at(at).material].density
        });
    }
    densities.iter_mut().for_each(|density| *density = density.max(*DENSITY.start()));
    densities
}

/// Adds the weight of grains and the lift of bubbles. `density_at` gives that of the cell at a place.
fn add_what_drifts(
    densities: &mut [f32],
    Contents { kinds, adrift, .. }: &Contents,
    nodes: &Nodes,
    density_at: impl Fn(IVec2) -> f32,
) {
    // A grain that lies on a plant, or is caught under one, presses on that and not on the liquid.
    // Its weight would otherwise drive a current for ever, without its ever sinking.
    let unheld = &kinds.open - &kinds.plants;
    let (propped, trapped) = (lying_on(&unheld, adrift), lying_under(&unheld, adrift));
    for at in adrift.cells() {
        let own = (density_at(at) / WATER).min(*DENSITY.end());
        let density = &mut densities[nodes.node_of(at)];
        if if own > *density { &propped } else { &trapped }.contains(at) {
            continue;
        }
        let share = ENTRAINMENT.lerp(1.0, packing(adrift, at));
        *density += (own - *density) * share / CELLS_IN_NODE;
    }
}
