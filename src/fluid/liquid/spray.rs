//! Passes momentum between the flow and single cells: drops that leave it, and things that fall in.

use bevy::prelude::*;

use super::contents::Contents;
use super::exchange::Moved;
use crate::fluid::NODE;
use crate::fluid::area::Area;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::Nodes;
use crate::sand::{Cell, Grid, GridWriter};
use crate::tick::Purpose;

// The next two speeds are in cells a tick, at a gravity of 1.
/// A drop that the flow leaves behind flies on if it was faster than this.
const SLOWEST_DROP: f32 = 1.5;
/// An advancing surface throws spray if it is faster than this.
const SLOWEST_SPRAY: f32 = 4.0;
/// The chance that a cell of such a surface is thrown.
const SPRAY_CHANCE: f32 = 0.025;

/// Gives the drops that have come away from the flow the velocity that they had in it.
pub(super) fn release_drops(
    area: &Area,
    grid: &Grid,
    contents: &Contents,
    nodes: &Nodes,
    conditions: &Conditions,
) -> Vec<(IVec2, Cell)> {
    let drops = (&contents.kinds.runny - &contents.carried) - &contents.kinds.moving;
    let launched = |local: IVec2| {
        let velocity = nodes.velocity_at(local);
        let at = area.origin + local;
        let is_fast = velocity.length() > SLOWEST_DROP * conditions.ripple_speed();
        let dither = conditions.dice.fraction_at(Purpose::SPRAY, at);
        Some((at, grid.get(at).filter(|_| is_fast)?.thrown(velocity, dither)))
    };
    drops.cells().into_iter().filter_map(launched).collect()
}

/// Adds to the flow the momentum of the drops and grains that have hit it, or that a blast has
/// thrown within it. Returns the drops, now at rest.
pub(super) fn absorb_impacts(
    area: &Area,
    grid: &Grid,
    contents: &Contents,
    nodes: &mut Nodes,
) -> Vec<(IVec2, Cell)> {
    let cell_at = |local: IVec2| grid.get(area.origin + local).unwrap_or_default();
    let change = |local: IVec2, node: usize| {
        (cell_at(local).velocity() - nodes.centre_velocity(node)) / (NODE * NODE) as f32
    };
    let mut changes = Vec::new();
    let mut stopped = Vec::new();
    for drop in (&contents.kinds.moving & &contents.carried).cells() {
        changes.push((nodes.node_of(drop), change(drop, nodes.node_of(drop))));
        stopped.push((area.origin + drop, cell_at(drop).at_rest()));
    }

    for grain in contents.adrift.cells().into_iter().filter(|&grain| cell_at(grain).speed > 0) {
        // A grain only ever pushes the liquid down. If the liquid already sinks faster than the
        // grain, it is not slowed.
        let node = nodes.node_of(grain);
        changes.push((node, Vec2::Y * change(grain, node).y.min(0.0)));
    }
    for (node, change) in changes {
        nodes.accelerate(node, change);
    }
    stopped
}

/// Throws a few cells off a fast surface as spray. The sand's rules then move them, and not the
/// flow.
pub(super) fn throw(
    origin: IVec2,
    grid: &mut GridWriter,
    moved: &mut Moved,
    nodes: &Nodes,
    conditions: &Conditions,
) {
    for &local in &moved.newly_wet {
        let at = origin + local;
        let roll = |nth: usize| conditions.dice.reroll(nth).fraction_at(Purpose::SPRAY, at);
        if roll(1) >= SPRAY_CHANCE || !grid.get(at + IVec2::Y).is_empty() {
            continue;
        }
        let velocity = nodes.velocity_at(local);
        let speed = velocity.length();
        if speed > SLOWEST_SPRAY * conditions.ripple_speed() && velocity.y > -speed / 4.0 {
            let scatter = Vec2::new(roll(2) - 0.5, 0.2 + roll(3) / 2.0) * speed * 0.6;
            grid.set(at, grid.get(at).thrown(velocity + scatter, roll(0)));
            moved.carried.remove(local);
        }
    }
}
