//! The fluid's part of a tick: solves every area of liquid and of air, and then moves their cells.

use bevy::prelude::*;

use super::air::{self, Wind};
use super::area::{Area, bounds_of};
use super::currents::{Currents, Field, STAYS_AWAKE};
use super::drives::Drives;
use super::liquid::{self, Flow, Moves};
use super::rules::Conditions;
use super::{FluidRules, HeldStirrer, Jets, Pushes};
use crate::algorithms::{Cores, SimdLevel, TileMap, Workers};
use crate::sand::{FlowState, FlowTile, Grid, Materials, Pockets, SandRules};
use crate::tick::Clock;

/// Levelling leaves a tile's liquid to the fluid for this many ticks after it last moved.
const STIRRED_FOR: u8 = 150;

/// The tiles in which the grid marks cells as carried, so that the marks can be taken away again.
#[derive(Resource, Default)]
pub(super) struct MarkedTiles(TileMap<()>);

/// An area that is waiting to be solved.
enum Job {
    Liquid(Area),
    Air(Area),
}

enum Solved {
    Liquid(Box<(Flow, Moves)>),
    Air(Box<Wind>),
}

/// Solves all areas, moves their cells, and stores the currents for the next tick.
pub(super) fn flow(
    mut currents: ResMut<Currents>,
    mut grid: ResMut<Grid>,
    mut marked: ResMut<MarkedTiles>,
    mut flow_state: ResMut<FlowState>,
    mut pockets: ResMut<Pockets>,
    materials: Res<Materials>,
    rules: Res<FluidRules>,
    sand: Res<SandRules>,
    clock: Res<Clock>,
    jets: Res<Jets>,
    stirrer: Res<HeldStirrer>,
    pushes: Res<Pushes>,
    workers: Res<Workers>,
    simd_level: Res<SimdLevel>,
) {
    flow_state.is_on = true;
    flow_state.tiles = default();
    let is_still = currents.liquid.is_still() && currents.air.is_still();
    if is_still && marked.0.is_empty() && currents.gusts.is_empty() {
        return;
    }
    let conditions = Conditions::new(&materials, &pockets, *rules, *sand, *clock);
    let drives = Drives { jets: &jets.0, stirrer: stirrer.0 };
    let cores = Cores::new(*workers, *simd_level);

    let liquid_jobs = liquid::areas(&currents.liquid, &grid, cores).into_iter().map(Job::Liquid);
    let air_jobs = air::areas(&currents.air, &grid).into_iter().map(Job::Air);
    let solved = solve_all(liquid_jobs.chain(air_jobs).collect(), cores, |job, cores| match job {
        Job::Liquid(area) => {
            let flow = Flow::solve(area, &grid, &currents, drives, &pushes, &conditions, cores);
            Solved::Liquid(flow.into())
        }
        Job::Air(area) => {
            let wind = Wind::solve(
                area,
                &grid,
                &currents.air,
                drives,
                &currents.gusts,
                &conditions,
                cores,
            );
            Solved::Air(wind.into())
        }
    });

    currents.liquid = Field::default();
    currents.air = Field::default();
    let mut air_changes = Vec::new();
    // The areas of liquid come before those of air, because moving a liquid relies on the cells
    // being just as they were read.
    grid.edit(|grid| {
        for (area, solved) in solved.into_iter().enumerate() {
            match solved {
                Solved::Liquid(solved) => {
                    let (mut flow, moves) = *solved;
                    let carried = cores.widen(
                        #[inline(always)]
                        || flow.move_cells(moves, grid, &conditions),
                    );
                    let corners = flow.area.tiles.iter().map(|&tile| bounds_of(tile).min);
                    grid.mark_all_carried(corners, &carried, flow.area.origin, cores.workers());
                    for (key, tile) in flow.field.0.iter() {
                        let has_waves = tile.ticks_awake > STAYS_AWAKE - STIRRED_FOR;
                        flow_state.tiles.insert(key, FlowTile { area, has_waves });
                    }
                    air_changes.push(std::mem::take(&mut flow.air_changes));
                    currents.liquid.0.append(std::mem::take(&mut flow.field.0));
                }
                Solved::Air(mut wind) => {
                    wind.move_cells(grid, &conditions);
                    currents.air.0.append(std::mem::take(&mut wind.field.0));
                }
            }
        }
    });
    for changes in air_changes {
        pockets.cavities.extend(changes.cavities);
        changes.aired.into_iter().for_each(|pocket| pockets.air(pocket));
    }
    marked.replace_with(&currents.liquid, &mut grid);

    currents.gusts.retain_mut(|gust| {
        gust.ticks_left = gust.ticks_left.saturating_sub(1);
        gust.ticks_left > 0
    });
}

/// Solves every area. A large one shares each of its loops between the threads. Each small one is
/// one thread's job, in which threads that are left over can take a part.
fn solve_all(
    jobs: Vec<Job>,
    cores: Cores,
    solve: impl Fn(Job, Cores) -> Solved + Sync,
) -> Vec<Solved> {
    let is_large = |(Job::Liquid(area) | Job::Air(area)): &Job| area.layout.is_large();
    let mut results: Vec<Option<Solved>> = jobs.iter().map(|_| None).collect();
    let (large, small): (Vec<_>, Vec<_>) =
        jobs.into_iter().zip(&mut results).partition(|(job, _)| is_large(job));
    for (job, result) in large {
        *result = Some(solve(job, cores));
    }
    let within_job = cores.threads_only_if(small.len() <= cores.workers().threads());
    cores.workers().for_each(small.into_iter(), |(job, result)| {
        *result = Some(solve(job, within_job));
    });
    results.into_iter().flatten().collect()
}

/// Discards the currents and leaves all cells to the sand's rules, once the fluid has been switched
/// off.
pub(super) fn stop(
    mut currents: ResMut<Currents>,
    mut grid: ResMut<Grid>,
    mut marked: ResMut<MarkedTiles>,
    mut flow_state: ResMut<FlowState>,
) {
    *currents = Currents::default();
    *flow_state = FlowState::default();
    marked.replace_with(&currents.liquid, &mut grid);
}

impl MarkedTiles {
    fn replace_with(&mut self, liquid: &Field, grid: &mut Grid) {
        for tile in self.0.keys().filter(|&tile| !liquid.0.contains(tile)) {
            // The grid may have been replaced by a smaller one.
            if grid.get(bounds_of(tile).min).is_some() {
                grid.edit(|grid| grid.mark_carried(bounds_of(tile).min, std::iter::empty()));
            }
        }
        self.0 = liquid.0.keys().map(|tile| (tile, ())).collect();
    }
}
