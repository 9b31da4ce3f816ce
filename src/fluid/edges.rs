//! Open edges: the world is a stretch of a river, which stands at a given level beyond each side.
//!
//! This file floods the dry cells at an edge, and lets go of drops and films there. Where the flow
//! itself reaches an edge, `liquid/ports.rs` passes it through.

use bevy::prelude::*;

use super::FluidRules;
use super::currents::{Currents, NODE, tile_of};
use crate::sand::{Cell, Grid, Materials, Matter};
use crate::tick::Clock;

pub(super) fn flood_and_drain(
    mut grid: ResMut<Grid>,
    mut currents: ResMut<Currents>,
    rules: Res<FluidRules>,
    materials: Res<Materials>,
    clock: Res<Clock>,
) {
    let size = grid.size();
    let water = materials.first_liquid();
    let mut changes = Vec::new();
    for (x, level) in rules.open_edges(size) {
        for at in (0..size.y).map(|y| IVec2::new(x, y)) {
            let phase = materials[grid.get(at).unwrap_or_default().material].phase;
            // The ripples of the flow are left alone, or filling their troughs would feed them.
            let is_ripple = grid.is_carried(at)
                || (at.y - NODE as i32..at.y).any(|y| grid.is_carried(at.with_y(y)));
            if at.y < level && phase == Matter::Empty && !(is_ripple && at.y + NODE as i32 >= level)
            {
                changes.push((at, materials.fresh(water, at, clock.dice())));
            } else if at.y >= level && phase == Matter::Liquid && !grid.is_carried(at) {
                changes.push((at, Cell::EMPTY));
            }
        }
    }
    if !changes.is_empty() {
        // Levelling sees to a difference of a cell or two.
        if changes.len() > NODE {
            changes.iter().for_each(|&(at, _)| currents.liquid.wake(tile_of(at)));
        }
        grid.place(changes);
    }
}
