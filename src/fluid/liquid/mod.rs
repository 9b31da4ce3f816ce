//! One tick of the liquid in one area: reads the cells, solves for the flow, and moves the cells by
//! it.
//!
//! - `reach` chooses the tiles to solve, `kinds` sorts their cells, and `contents` finds the nodes
//!   that are liquid. `sheets` keeps thin ones in the flow, and `weight` gives each node its density.
//!   `enclosed_air` and `ports` say what lies beyond the liquid, and `wind_stress` how the wind
//!   pushes it.
//! - After the solve, `surface` finds the liquid's new outline, `smoothing` tidies it, and
//!   `exchange` plans and makes the swaps that match it, within each connected piece.
//! - `heat` carries temperatures along, and `spray` handles drops that leave the flow or land in
//!   it.

mod contents;
mod enclosed_air;
mod exchange;
mod heat;
mod kinds;
mod ports;
mod reach;
mod sheets;
mod smoothing;
mod spray;
mod surface;
mod weight;
mod wind_stress;

use bevy::prelude::*;

use super::area::Area;
use super::currents::{Currents, Field, NODE, tile_of};
use super::drift::{Carrier, Drift, Medium};
use super::drives::{Drives, Pushes};
use super::rules::Conditions;
use super::solver::{Accuracy, Nodes, cells_of_block, for_each_block};
use crate::algorithms::{Bitmap, Cores};
use crate::sand::{Cell, Grid, GridWriter};
use contents::Contents;
use enclosed_air::AirChanges;
use exchange::{Moved, Plan};
use heat::CarriedHeat;
use kinds::Kinds;
use ports::Port;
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

/// With this many cells that may be warm, reading their heat takes far longer than planning the moves.
const MANY_WARM_CELLS: u32 = 20_000;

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
    pub air_changes: AirChanges,
}

/// How the cells of a [`Flow`] are to move.
pub(super) struct Moves {
    plan: Plan,
    heat: Option<CarriedHeat>,
    drift: Drift,
}

impl Flow {
    /// Solves the flow in one area, and plans the moves of its cells and their heat. It only reads the
    /// grid, so several areas can be solved at the same time.
    pub(super) fn solve(
        area: Area,
        grid: &Grid,
        currents: &Currents,
        drives: Drives,
        pushes: &Pushes,
        conditions: &Conditions,
        cores: Cores,
    ) -> (Self, Moves) {
        let stored = &currents.liquid;
        let read_kinds = || {
            cores.widen(
                #[inline(always)]
                || Kinds::read(&area, grid, conditions, cores),
            )
        };
        let workers = cores.workers().only_if(area.layout.is_large());
        let (kinds, mut nodes) = workers.both(read_kinds, || area.load(stored, cores));
        let mut contents = cores.widen(
            #[inline(always)]
            || Contents::new(kinds, &area, stored, conditions, &mut nodes),
        );
        let air_changes = enclosed_air::enclose(
            area.origin,
            &mut nodes,
            &contents.vents,
            [&contents.kinds.air, &contents.kinds.runny],
            conditions,
        );
        contents.fill.resize(nodes.layout.len(), 0.0);
        let liquid = &contents.carried & &contents.kinds.runny;
        let hanging = contents.kinds.air.select(&liquid, |air| air.below).cells();
        enclosed_air::roughen_hanging_surface(
            area.origin,
            &hanging,
            &nodes,
            &mut contents.fill,
            conditions,
        );
        let mut ports =
            ports::find(&area, grid, &liquid, &contents.kinds.active_solids, &nodes, conditions);
        ports::open(&ports, &mut nodes);
        let density = weight::densities(&area, grid, &contents, &nodes, conditions);

        let mut handed_over = spray::release_drops(&area, grid, &contents, &nodes, conditions);
        let nodes_crossed = nodes.advect();
        let ripple_speed = conditions.ripple_speed();
        nodes.slow_down(DRAG * ripple_speed, WALL_FRICTION);
        handed_over.extend(spray::absorb_impacts(&area, grid, &contents, &mut nodes));
        slow_among_plants(&(&contents.kinds.plants & &contents.carried), &mut nodes);
        if !currents.air.is_still() {
            let surface = contents.kinds.air.select(&liquid, |air| air.above);
            wind_stress::apply(
                area.origin,
                &surface,
                &liquid,
                &currents.air,
                &mut nodes,
                conditions,
            );
        }
        pushes.apply(&area, &mut nodes);
        drives.apply(&area, &mut nodes);

        let accuracy =
            Accuracy { tolerance: 0.02 * ripple_speed, max_iterations: 24, compressibility: 1e-7 };
        nodes.project(conditions.gravity, &contents.fill, &density, &[], accuracy);
        nodes.extrapolate(nodes_crossed.max(1) + 1);
        ports::measure(&mut ports, &nodes);
        let mut field = area.store(&nodes, stored, CALM * ripple_speed);
        area.store_details(&nodes, &mut field, CALM * ripple_speed);
        // The sand's rules know neither suction nor a drain's pull, so such tiles must not sleep.
        let draining =
            ports.iter().filter(|port| port.is_drain && port.inflow.abs() > CALM * ripple_speed);
        for cell in hanging.into_iter().chain(draining.map(|port| port.mouth)) {
            field.keep_awake(tile_of(area.origin + cell));
        }
        contents.vents.nodes().for_each(|node| nodes.detach(node));
        let flow = Self { area, nodes, contents, handed_over, field, air_changes };
        let moves = flow.plan_moves(grid, &ports, conditions);
        (flow, moves)
    }

    /// Plans the moves of the liquid, and beside that those of its heat and of what drifts in it.
    fn plan_moves(&self, grid: &Grid, ports: &[Port], conditions: &Conditions) -> Moves {
        let Self { area: Area { origin, .. }, nodes, contents, .. } = self;
        let (origin, cores) = (*origin, nodes.cores);
        let of_liquid = || {
            cores.widen(
                #[inline(always)]
                || Plan::new(origin, contents, nodes, ports, conditions),
            )
        };
        let of_the_rest = || {
            let heat = cores.widen(
                #[inline(always)]
                || CarriedHeat::read(origin, grid, contents, nodes, conditions),
            );
            let bed = contents.carried.select(&contents.kinds.bed, |liquid| liquid.above);
            let open = &contents.kinds.open;
            let carrier = Carrier { medium: Medium::Liquid, origin, grid, open, nodes, conditions };
            (heat, carrier.plan(&contents.adrift, &bed))
        };
        // A job that another thread has taken cannot be shared further, as much heat must be.
        let goes_beside =
            nodes.layout.is_worth_two_threads() && contents.kinds.warm_cells < MANY_WARM_CELLS;
        let (plan, (heat, drift)) =
            cores.workers().only_if(goes_beside).both(of_liquid, of_the_rest);
        Moves { plan, heat, drift }
    }

    /// Moves the area's cells by the solved flow. Returns the cells that the flow carries, which
    /// the sand's rules must not move again.
    #[inline(always)]
    pub(super) fn move_cells(
        &self,
        Moves { plan, heat, drift }: Moves,
        grid: &mut GridWriter,
        conditions: &Conditions,
    ) -> Bitmap {
        let Self { area, nodes, contents, .. } = self;
        for &(at, cell) in &self.handed_over {
            grid.set(at, cell);
        }
        let mut moved = exchange::follow_flow(plan, area.origin, grid, contents, nodes, conditions);
        self.report_to_gates(grid, &moved);
        if let Some(heat) = heat {
            heat.apply(area.origin, grid, &moved, conditions, nodes.cores);
        }
        spray::throw(area.origin, grid, &mut moved, nodes, conditions);

        drift.carry_out(grid, &contents.kinds.open, conditions);
        // A film that is too thin for the nodes reaches a drain by the sand's rules.
        for at in contents.kinds.active_solids.grown(&moved.carried).cells() {
            if nodes.is_fluid[nodes.owner_of(at).0] == 0.0
                && ports::is_beside_drain(area.origin + at, grid, conditions)
            {
                moved.carried.remove(at);
            }
        }
        moved.carried
    }

    /// A gate that parts the liquid counts its cells exactly. Where liquid can go round a gate, as
    /// in a loop of pipe or in open water, only the current says how much goes through.
    fn report_to_gates(&self, grid: &GridWriter, moved: &Moved) {
        let origin = self.area.origin;
        for gate in grid.gates() {
            if gate.count_transfers(origin, &moved.reached, &moved.transfers).is_err() {
                let is_carried = |at: IVec2| {
                    self.contents.carried.contains(at - origin)
                        && self.contents.kinds.runny.contains(at - origin)
                };
                let liquid_at = |at| is_carried(at).then(|| grid.get(at).material);
                gate.count_current(liquid_at, |point| self.field.velocity_at(point));
            }
        }
    }
}

/// Slows the liquid in each node by as much as it has of `plants`.
fn slow_among_plants(plants: &Bitmap, nodes: &mut Nodes) {
    for y in (0..plants.height()).step_by(NODE) {
        for_each_block(plants, y, |corner, cells| {
            let Some(first) = cells_of_block(corner, cells).next() else { return };
            let node = nodes.node_of(first);
            nodes.drag_towards(node, Vec2::ZERO, PLANT_DRAG * cells.count_ones() as f32 / 16.0);
        });
    }
}
