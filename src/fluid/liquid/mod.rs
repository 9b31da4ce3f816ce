//! One tick of the liquid in one area: reads the cells, solves for the flow, and moves the cells by
//! it.
//!
//! - `reach` chooses the tiles to solve, `contents` sorts their cells by kind, and `weight` gives
//!   each node its density.
//! - After the solve, `surface` finds the liquid's new outline, `smoothing` tidies it, and
//!   `exchange` swaps cells to match it, within each of the connected `pieces`.
//! - `heat` carries temperatures along, and `spray` handles drops that leave the flow or land in
//!   it.

mod contents;
mod exchange;
mod heat;
mod pieces;
mod reach;
mod smoothing;
mod spray;
mod surface;
mod weight;

use bevy::prelude::*;

use super::area::Area;
use super::currents::Field;
use super::drift::{self, Medium};
use super::drives::{Drives, Pushes};
use super::rules::Conditions;
use super::solver::{Accuracy, Nodes};
use crate::algorithms::{Bitmap, Cores};
use crate::sand::{Cell, Grid, GridWriter};
use contents::Contents;
use heat::CarriedHeat;
pub(super) use reach::areas;

/// The share of its speed that liquid loses in a tick, at a gravity of 1.
const DRAG: f32 = 0.002;
/// Beside a wall, liquid also loses this share of its speed in a tick for each cell a tick that it
/// has.
const WALL_FRICTION: f32 = 0.02;
/// The share of its speed that liquid loses in a tick in a node that is full of water plants.
const PLANT_DRAG: f32 = 0.06;
/// Liquid counts as calm if it is slower than this, in cells a tick at a gravity of 1. Rounding to
/// whole cells keeps about half this speed alive by itself.
const CALM: f32 = 0.13;

/// An area's liquid, with its flow solved and its cells yet to be moved.
pub(super) struct Flow {
    pub area: Area,
    nodes: Nodes,
    contents: Contents,
    /// The drops that join the flow or leave it in this tick, each with its place and its cell with
    /// the new velocity.
    handed_over: Vec<(IVec2, Cell)>,
    /// The velocity and pressure to store for the next tick.
    pub field: Field,
}

impl Flow {
    /// Solves the flow in one area. It only reads the grid, so several areas can be solved at the
    /// same time.
    pub(super) fn solve(
        area: Area,
        grid: &Grid,
        stored: &Field,
        drives: Drives,
        pushes: &Pushes,
        conditions: &Conditions,
        cores: Cores,
    ) -> Self {
        let mut nodes = Nodes::new(area.layout, cores);
        area.load(stored, &mut nodes);
        let contents = cores.widen(
            #[inline(always)]
            || Contents::read(&area, grid, conditions, &mut nodes),
        );
        let density = weight::densities(&area, grid, &contents, &nodes, conditions);

        let mut handed_over = spray::release_drops(&area, grid, &contents, &nodes, conditions);
        let nodes_crossed = nodes.advect();
        handed_over.extend(spray::absorb_impacts(&area, grid, &contents, &mut nodes));
        let ripple_speed = conditions.ripple_speed();
        nodes.slow_down(DRAG * ripple_speed, WALL_FRICTION);
        for plant in (&contents.plants & &contents.carried).cells() {
            nodes.drag_towards(nodes.node_of(plant), Vec2::ZERO, PLANT_DRAG / 16.0);
        }
        pushes.apply(&area, &mut nodes);
        drives.apply(&area, &mut nodes);

        let accuracy =
            Accuracy { tolerance: 0.02 * ripple_speed, max_iterations: 24, compressibility: 1e-7 };
        nodes.project(conditions.gravity, &contents.fill, &density, &[], accuracy);
        nodes.extrapolate(nodes_crossed.max(1) + 1);
        let field = cores.widen(
            #[inline(always)]
            || area.store(&nodes, stored, CALM * ripple_speed),
        );
        Self { area, nodes, contents, handed_over, field }
    }

    /// Moves the area's cells by the solved flow. Returns the cells that the flow carries, which
    /// the sand's rules must not move again.
    #[inline(always)]
    pub(super) fn move_cells(&self, grid: &mut GridWriter, conditions: &Conditions) -> Bitmap {
        let Self { area, nodes, contents, .. } = self;
        for &(at, cell) in &self.handed_over {
            grid.set(at, cell);
        }
        // No liquid moves further than this: a step along each axis, and two cells more when its
        // surface is evened out.
        let reach = 2 * nodes.top_speed().ceil() as usize + 2;
        let heat = CarriedHeat::read(area.origin, grid, contents, nodes, reach, conditions);
        let mut moved = exchange::follow_flow(area.origin, grid, contents, nodes, conditions);
        if let Some(heat) = heat {
            heat.apply(area.origin, grid, &moved, conditions);
        }
        spray::throw(area.origin, grid, &mut moved, nodes, conditions);

        let bed = contents.carried.select(&contents.bed, |liquid| liquid.above);
        let carrier = drift::Carrier {
            medium: Medium::Liquid,
            origin: area.origin,
            open: &contents.open,
            nodes,
            conditions,
        };
        carrier.carry(grid, &contents.adrift, &bed);
        moved.carried
    }
}
