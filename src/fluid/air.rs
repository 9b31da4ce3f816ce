//! One tick of the air in one area: hot gas lifts it, blasts swell it, and it carries light things.

use bevy::prelude::*;

use super::NODE;
use super::area::{Area, TileRow, bounds_of};
use super::currents::{Field, Gust};
use super::drift::{Carrier, Drift, Medium, lying_on};
use super::drives::Drives;
use super::rules::Conditions;
use super::solver::{Accuracy, Nodes};
use crate::algorithms::{Bitmap, Cores};
use crate::sand::{Air, Flag, Grid, GridWriter, Heat, TILE, tiles_in};

/// The share of its speed that air loses in a tick.
const DRAG: f32 = 0.01;
/// Beside a wall, air also loses this share of its speed in a tick for each cell a tick that it
/// has.
const WALL_FRICTION: f32 = 0.02;
/// Vorticity confinement acts for this many ticks after the air was last disturbed, with the
/// strength [`VORTICITY_STRENGTH`].
const VORTICITY_TICKS: u16 = 30;
const VORTICITY_STRENGTH: f32 = 0.03;
/// Air that is slower than this, in cells a tick, counts as calm.
const CALM: f32 = 0.12;
/// Gas that is this many degrees warmer than the room lifts the air with its full strength.
const FULL_LIFT_AT: f32 = 300.0;
/// The upward speed that a node full of such gas gains in a tick, in cells a tick at a gravity of
/// 1.
const LIFT: f32 = 0.8;
/// The speed of a gust at the edge of its blast, in cells a tick.
const GUST_SPEED: f32 = 5.0;
/// Wind need not be exact, so it gets few iterations. The air is also slightly compressible, so
/// that a blast in a sealed room has a solution.
const ACCURACY: Accuracy = Accuracy { tolerance: 0.03, max_iterations: 3, compressibility: 1e-3 };

/// The areas of air to solve: the active tiles and those next to them. Beyond those, the air counts
/// as open and at rest.
pub(super) fn areas(field: &Field, grid: &Grid) -> Vec<Area> {
    let around = |tile| tiles_in(bounds_of(tile).inflate(TILE as i32), grid.size());
    Area::group(field.active_tiles().flat_map(around).map(|tile| (tile, grid.size().y)).collect())
}

/// An area's air, with its flow solved and its cells yet to be moved.
pub(super) struct Wind {
    /// The cells that air can flow through: all but solids, pools of liquid, and the grains that
    /// lie on those.
    open: Bitmap,
    drift: Drift,
    /// The velocity and pressure to store for the next tick.
    pub field: Field,
}

impl Wind {
    /// Solves the wind in one area. It only reads the grid, so several areas can be solved at the
    /// same time.
    pub(super) fn solve(
        area: Area,
        grid: &Grid,
        stored: &Field,
        drives: Drives,
        gusts: &[Gust],
        conditions: &Conditions,
        cores: Cores,
    ) -> Self {
        let ([unwalled, grains, gas], _) = area.read_masks::<3, ()>(
            grid,
            cores,
            #[inline(always)]
            |TileRow { bits, in_world, .. }, _| {
                [
                    in_world & !bits.solids() & !bits.cells(Flag::InPool),
                    bits.powders(),
                    bits.gases(),
                ]
            },
        );
        let bed = lying_on(&unwalled, &grains);
        let open = &unwalled - &bed;

        let mut nodes = area.load(stored, cores);
        nodes.find_open_parts(&open, false);
        for (is_fluid, &open_part) in nodes.is_fluid.iter_mut().zip(&nodes.open_part) {
            *is_fluid = f32::from(open_part != 0);
        }
        open_borders(&area, grid.size(), &mut nodes);
        open_edges(&area, grid.size(), conditions, &mut nodes);
        nodes.open_faces();

        nodes.advect();
        // Vorticity confinement adds energy, and would keep the air from ever coming to rest. So it
        // is used only where there is smoke to curl, and only while something drives the air.
        if area.ticks_undisturbed(stored) < VORTICITY_TICKS && !gas.is_empty() {
            nodes.confine_vorticity(VORTICITY_STRENGTH);
        }
        nodes.slow_down(DRAG, WALL_FRICTION);
        let lift = LIFT * conditions.ripple_speed() / (NODE * NODE) as f32;
        for at in gas.cells() {
            let warmth = grid.get(area.origin + at).unwrap_or_default().heat.celsius()
                - Heat::ROOM.celsius();
            nodes.accelerate(
                nodes.node_of(at),
                Vec2::Y * lift * (warmth / FULL_LIFT_AT).clamp(-1.0, 1.0),
            );
        }
        drives.apply(&area, &mut nodes);
        let ones = vec![1.0; area.layout.len()];
        nodes.project(0.0, &ones, &ones, &sources(gusts, &area), ACCURACY);

        let field = area.store(&nodes, stored, CALM);
        let adrift = (&grains - &bed) | &gas;
        let bed = open.select(&bed, |air| air.above);
        let origin = area.origin;
        let carrier =
            Carrier { medium: Medium::Air, origin, grid, open: &open, nodes: &nodes, conditions };
        let drift = carrier.plan(&adrift, &bed);
        Self { open, drift, field }
    }

    pub(super) fn move_cells(&self, grid: &mut GridWriter, conditions: &Conditions) {
        self.drift.carry_out(grid, &self.open, conditions);
    }
}

/// Lets the open air blow in and out at the world's sides and top. A fan that stands at an edge would
/// otherwise have to draw all its air from in front of itself.
fn open_edges(area: &Area, world_size: IVec2, conditions: &Conditions, nodes: &mut Nodes) {
    let last = world_size - 1;
    let along = |axis: usize, count: usize| (area.origin[axis]..).step_by(NODE).take(count);
    let sides = along(1, area.layout.rows).flat_map(|y| [IVec2::new(0, y), last.with_y(y)]);
    let top = along(0, area.layout.columns).map(|x| last.with_x(x));
    for at in sides.chain(top).filter(|&at| conditions.pockets.air_at(at) == Some(Air::Open)) {
        if let Some(node) = area.node_at(at) {
            nodes.is_fluid[node] = 0.0;
        }
    }
}

/// Makes the nodes just outside an area's tiles open air, unless they lie beyond the world's edge.
fn open_borders(area: &Area, world_size: IVec2, nodes: &mut Nodes) {
    let side = TILE as i32;
    for &tile in &area.tiles {
        let corner = bounds_of(tile).min;
        for way in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
            let next = corner + way * side;
            let is_in_world = next.cmpge(IVec2::ZERO).all() && next.cmplt(world_size).all();
            if !is_in_world || area.tiles.binary_search(&(next / side).to_array()).is_ok() {
                continue;
            }
            let first = corner + way.max(IVec2::ZERO) * (side - 1);
            let offset = way.x as isize + way.y as isize * area.layout.step(1);
            for along in (0..side).step_by(NODE) {
                if let Some(node) = area.node_at(first + way.abs().yx() * along) {
                    nodes.open_part[node.wrapping_add_signed(offset)] = u16::MAX;
                }
            }
        }
    }
}

/// Each node inside a blast, with the net flow out of it that makes the gust. Blasts that overlap
/// do not add up.
fn sources(gusts: &[Gust], area: &Area) -> Vec<(usize, f32)> {
    let mut sources = Vec::new();
    for gust in gusts {
        let radius = i32::from(gust.radius).max(NODE as i32);
        // All that a disc gives off passes through its edge, so outflow · πr² = speed · 2πr, with r
        // in nodes.
        let outflow = 2.0 * GUST_SPEED * NODE as f32 / radius as f32;
        let rect = IRect::from_center_half_size(gust.at.into(), IVec2::splat(radius));
        sources.extend(area.nodes_in(rect).map(|(node, _)| (node, outflow)));
    }
    sources.sort_by_key(|&(node, _)| node);
    sources.dedup_by_key(|&mut (node, _)| node);
    sources
}
