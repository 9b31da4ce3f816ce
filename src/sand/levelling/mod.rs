//! Lets connected liquid find its level. No local rule can do that, because none lifts water up the
//! far arm of a U-tube.
//!
//! In each tick a few cells go from the highest surface of each pool of still liquid to its lowest
//! opening, as if all the liquid between had shifted along. Every move lowers the centre of mass,
//! so levelling comes to an end, and then costs nothing until a cell changes again.
//!
//! `tile_row` finds each `run` of liquid, `band` and `pools` join the runs that touch, and `surface` finds
//! where each pool can give and take cells. `air_pressure` parts those by the air above them, and
//! this file moves them.

mod air_pressure;
mod band;
mod gates;
mod pools;
mod run;
mod surface;
mod tile_row;

use bevy::prelude::*;

use super::patch::{SIDES, UP};
use super::writer::GridWriter;
use super::{Cause, Cell, Disturbances, FlowState, Grid, Materials, Pockets, Transfer};
use crate::algorithms::{Cores, SimdLevel, Workers};
use crate::tick::{Clock, Dice, Purpose};
use pools::{Change, Pools};
use surface::{HEAD_PER_CELL, SurfaceCell, Surfaces, floats};

/// How many cells a pool moves in a tick for each unit of its liquid's `flow`, when its levels
/// differ by one cell.
const PACE: f32 = 0.5;
/// A wider surface levels faster: each stretch of this many cells adds [`PACE`] once more.
const WIDTH_PER_PACE: f32 = 20.0;
/// At most this share of the openings fills in one tick, so that a level is seen to rise.
const MAX_FILLED: f32 = 0.3;
/// A pool whose levels differ by at least this many cells is handed to the fluid, if that is on.
const UNEVEN: i32 = 3;
/// While the fluid makes waves, levelling runs only once in this many ticks. It then has many
/// changed tiles to read and little to do.
const INTERVAL_WITH_WAVES: u64 = 8;

/// What levelling remembers between ticks, so that it reads only what has changed. It is derived
/// from the grid, and so is not saved.
#[derive(Resource, Default)]
pub(super) struct Levelling {
    pools: Pools,
    /// Whether the last pass left any pool uneven.
    unfinished: bool,
    /// Whether anything floated on a pool in the last pass.
    has_floating_cover: bool,
    /// The count of the pockets' changes at the last pass.
    pocket_changes: u64,
}

/// Moves some cells of each uneven pool from its highest sources to its lowest openings.
pub(super) fn level(
    mut grid: ResMut<Grid>,
    mut state: ResMut<Levelling>,
    materials: Res<Materials>,
    flow: Res<FlowState>,
    mut pockets: ResMut<Pockets>,
    mut disturbances: ResMut<Disturbances>,
    clock: Res<Clock>,
    workers: Res<Workers>,
    simd_level: Res<SimdLevel>,
) {
    let cores = Cores::new(*workers, *simd_level);
    disturbances.uneven.clear();
    let interval = if flow.has_waves() { INTERVAL_WITH_WAVES } else { 1 };
    if !clock.tick.is_multiple_of(interval) {
        return;
    }
    // Several passes in one tick make up for the ticks that were skipped, so that waves in one pool
    // do not slow the levelling of another.
    for pass in 0..interval as usize {
        let dice = if pass == 0 { clock.dice() } else { clock.dice().reroll(pass) };
        pockets.update(&grid, &materials, Cause::Tick, *workers);
        let Some((surfaces, unbalanced)) =
            state.uneven_surfaces(&grid, &materials, &pockets, dice, cores)
        else {
            break;
        };
        for ends in unbalanced.chunks(2).filter(|ends| flow.tile_at(ends[0]).is_none()) {
            disturbances.uneven.extend(ends);
        }
        let mut writer = grid.writer();
        let mut transfers = Vec::new();
        let mut has_own_work = false;
        let same_surface = |a: &SurfaceCell, b: &SurfaceCell| a.surface == b.surface;
        let openings = surfaces.openings.chunk_by(same_surface);
        for (sources, openings) in surfaces.sources.chunk_by(same_surface).zip(openings) {
            let ends = [&sources[0], &openings[0]];
            if is_left_to_flow(ends, &flow, &writer, &materials, &mut disturbances) {
                if pass == 0 {
                    trickle(&mut writer, &materials, sources, &openings[0], &mut transfers);
                }
                continue;
            }
            has_own_work = true;
            let pairs =
                sources.iter().zip(openings).take(quota(sources, openings, &materials, dice));
            for (source, opening) in pairs.take_while(|(source, it)| source.drains_into(it)) {
                transfer(&mut writer, &materials, source, opening, &mut transfers);
            }
        }
        grid.commit();
        gates::report(&transfers, &grid);
        if !has_own_work {
            break;
        }
    }
}

impl Levelling {
    /// The sources and openings of the pools that are uneven, and two places on each that air
    /// pressure would move. `None` if nothing has changed that could have made one so.
    fn uneven_surfaces(
        &mut self,
        grid: &Grid,
        materials: &Materials,
        pockets: &Pockets,
        dice: Dice,
        cores: Cores,
    ) -> Option<(Surfaces, Vec<IVec2>)> {
        let change = self.pools.update(grid, materials, cores);
        let has_other_air =
            std::mem::replace(&mut self.pocket_changes, pockets.changes()) != pockets.changes();
        let matters = change == Change::NearLiquid
            || (change != Change::None && self.has_floating_cover)
            || has_other_air;
        if self.pools.segments() == 0 || !(matters || self.unfinished) {
            return None;
        }
        let mut surfaces = Surfaces::find(&self.pools, grid, materials, cores.workers());
        let unbalanced = surfaces.part_by_air(pockets, grid, materials);
        surfaces.sort_uneven(dice);
        self.unfinished = !surfaces.sources.is_empty() || !unbalanced.is_empty();
        self.has_floating_cover = surfaces.has_floating_cover;
        Some((surfaces, unbalanced))
    }
}

/// Whether the pool with this highest source and lowest opening is left to the fluid to even out.
/// If it is far from level and the fluid is not moving it yet, this asks the fluid to start.
fn is_left_to_flow(
    [source, opening]: [&SurfaceCell; 2],
    flow: &FlowState,
    writer: &GridWriter,
    materials: &Materials,
    disturbances: &mut Disturbances,
) -> bool {
    if !flow.is_on || !materials[source.liquid].is_runny() {
        return false;
    }
    // The opening may lie in a tile that has no liquid, which the fluid would drop at once. A cell
    // of liquid beside it stands in for it.
    let is_wet = |at: &IVec2| writer.get(*at).material == source.liquid;
    let beside = SIDES.into_iter().map(|side| opening.at + side).find(is_wet);
    let ends = [source.at, beside.unwrap_or(opening.at)];
    match ends.map(|end| flow.tile_at(end)) {
        [Some(high), Some(low)] => high.area == low.area && (high.has_waves || low.has_waves),
        _ if source.head - opening.head >= UNEVEN * HEAD_PER_CELL => {
            disturbances.uneven.extend(ends);
            true
        }
        tiles => tiles.iter().flatten().any(|tile| tile.has_waves),
    }
}

/// Moves a single cell in a pool that is left to the fluid, so that liquid still passes through a
/// pipe that is too fine for the fluid's nodes. The cell comes from an open surface, since a gap
/// under a ceiling would break a siphon.
fn trickle(
    writer: &mut GridWriter,
    materials: &Materials,
    sources: &[SurfaceCell],
    opening: &SurfaceCell,
    transfers: &mut Vec<Transfer>,
) {
    let is_open =
        |source: &&SurfaceCell| !materials[writer.get(source.at + UP).material].phase.is_firm();
    if let Some(source) = sources.iter().find(is_open).filter(|source| source.drains_into(opening))
    {
        transfer(writer, materials, source, opening, transfers);
    }
}

/// How many cells a pool moves in this tick. The number grows with the square root of the
/// difference in level, as the speed of a jet does (Torricelli's law).
fn quota(
    sources: &[SurfaceCell],
    openings: &[SurfaceCell],
    materials: &Materials,
    dice: Dice,
) -> usize {
    let highest = &sources[0];
    let lowest = &openings[0];
    let head = (highest.head - lowest.head) as f32 / HEAD_PER_CELL as f32;
    let breadth = 1.0 + sources.len().min(openings.len()) as f32 / WIDTH_PER_PACE;
    let cells = PACE * materials[highest.liquid].flow * head.sqrt() * breadth;
    let most = (openings.len() as f32 * MAX_FILLED).max(1.0);
    // The number is rounded at random, so that a rate of less than one cell a tick still moves
    // some.
    (cells.min(most) + dice.fraction_at(Purpose::FLOW, highest.at)) as usize
}

/// Moves one cell of liquid from a source to an opening.
fn transfer(
    writer: &mut GridWriter,
    materials: &Materials,
    source: &SurfaceCell,
    opening: &SurfaceCell,
    transfers: &mut Vec<Transfer>,
) {
    let cell = writer.get(source.at);
    let displaced = writer.get(opening.at);
    // An earlier move in this tick may have emptied the source or filled the opening.
    if cell.material != source.liquid || displaced.material != opening.holds {
        return;
    }
    if opening.surface.is_interface() {
        return writer.swap_in_pool(source.at, opening.at, transfers);
    }
    // Whatever floats on the opening rises by a cell, and whatever floats on the source sinks.
    let top_of = |writer: &GridWriter, from: IVec2| {
        let is_floating =
            |y| floats(&materials[writer.get(from.with_y(y)).material], &materials[cell.material]);
        (from.y..).find(|&y| !is_floating(y)).unwrap_or(from.y)
    };
    let top = top_of(writer, opening.at);
    if !writer.get(opening.at.with_y(top)).is_empty() {
        return;
    }
    for at in (opening.at.y..top).rev().map(|y| opening.at.with_y(y)) {
        writer.note_move(at, at + UP);
        writer.set(at + UP, writer.get(at));
    }
    writer.note_transfer(source.at, opening.at, transfers);
    let head = ((source.head - opening.head) / HEAD_PER_CELL) as f32;
    let jet = (head.sqrt() / 2.0).min(materials[cell.material].flow) as i8;
    writer.set(opening.at, Cell { drift: jet * opening.outwards, ..cell });
    let top = source.at.with_y(top_of(writer, source.at + UP) - 1);
    for at in (source.at.y..top.y).map(|y| top.with_y(y)) {
        writer.note_move(at + UP, at);
        writer.set(at, writer.get(at + UP));
    }
    writer.set(top, Cell::EMPTY);
}
