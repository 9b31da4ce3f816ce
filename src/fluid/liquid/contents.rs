//! Sorts an area's cells into walls, liquid, what hangs in the liquid, and air.

use bevy::prelude::*;

use super::enclosed_air::{Vents, cells_of};
use super::sheets::thin_sheets;
use crate::algorithms::{Bitmap, ones, runs_through};
use crate::fluid::area::Area;
use crate::fluid::currents::Field;
use crate::fluid::drift::lying_on;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Nodes, block_of};
use crate::fluid::{NODE, NODES_A_SIDE};
use crate::sand::{Flag, Grid, MaterialId, TILE};

/// The solver treats a node as liquid if at least this share of it is wet, and otherwise as air.
const FULL_ENOUGH: f32 = 0.5;
/// A heap of grains that touches a liquid moves with it, as far as this many cells in.
const SOAKING_DEPTH: usize = 24;
/// Gas counts as a bubble up to this many cells under a liquid.
const BUBBLE_HEIGHT: usize = 4;

/// What an area holds at the start of a tick.
pub(super) struct Contents {
    /// The cells that are not walls. Walls are solids, the bed, and whatever lies outside the
    /// area's tiles.
    pub open: Bitmap,
    /// The powders and thick liquids that lie on something firm.
    pub bed: Bitmap,
    /// The cells of *runny* liquids, which are thin enough to have momentum and follow the flow.
    pub runny: Bitmap,
    /// Each runny liquid other than the world's first liquid, with its cells.
    pub other_liquids: Vec<(MaterialId, Bitmap)>,
    /// The runny cells that have a velocity of their own, such as falling drops.
    pub moving: Bitmap,
    /// The runny cells that may be warmer or colder than the room.
    pub maybe_warm: Bitmap,
    /// How many of those there are.
    pub warm_cells: u32,
    pub plants: Bitmap,
    /// The solids that have something to do, among which are the drains and the sources.
    pub active_solids: Bitmap,
    /// The grains and bubbles that the flow carries.
    pub adrift: Bitmap,
    /// The empty cells and gas, which liquid can move into.
    pub air: Bitmap,
    /// The liquid that follows the flow, with all that is suspended in it. Lone drops and thin
    /// films are left to the sand's rules.
    pub carried: Bitmap,
    /// The share of each node that is under water.
    pub fill: Vec<f32>,
    pub vents: Vents,
}

impl Contents {
    /// Reads an area's cells from the grid. It also sets the walls of the `nodes`, and marks those
    /// that are liquid.
    #[inline(always)]
    pub(super) fn read(
        area: &Area,
        grid: &Grid,
        stored: &Field,
        conditions: &Conditions,
        nodes: &mut Nodes,
    ) -> Self {
        let [mut inside, mut solid, mut grains, mut runny] = [(); 4].map(|()| area.bitmap());
        let [mut plants, mut gas, mut moving, mut maybe_warm] = [(); 4].map(|()| area.bitmap());
        let mut active_solids = area.bitmap();
        let mut warm_cells = 0;
        let mut other_liquids: Vec<(MaterialId, Bitmap)> = Vec::new();
        let is_first_runny = conditions.materials[conditions.first_liquid].is_runny();
        area.for_each_row(
            grid,
            #[inline(always)]
            |column, y, bits, in_world| {
                let at_rest = bits.cells(Flag::InPool);
                let known = if is_first_runny { bits.still_water() } else { 0 };
                let mut thick = 0;
                for bit in ones(bits.liquids() & !known) {
                    let local = IVec2::new((column * TILE) as i32 + bit, y as i32);
                    let id = grid.get(area.origin + local).unwrap_or_default().material;
                    if !conditions.materials[id].is_runny() {
                        thick |= 1 << bit;
                    } else if id != conditions.first_liquid {
                        let known = other_liquids.iter().position(|(other, _)| *other == id);
                        let nth = known.unwrap_or_else(|| {
                            other_liquids.push((id, area.bitmap()));
                            other_liquids.len() - 1
                        });
                        other_liquids[nth].1.insert(local);
                    }
                }
                let liquid = bits.liquids() & !thick;
                *inside.word_mut(column, y) = in_world;
                *solid.word_mut(column, y) = bits.solids() & !at_rest;
                *active_solids.word_mut(column, y) =
                    bits.solids() & !at_rest & !bits.cells(Flag::Resting);
                *plants.word_mut(column, y) = bits.solids() & at_rest;
                *grains.word_mut(column, y) = bits.powders() | thick;
                *gas.word_mut(column, y) = bits.gases();
                *runny.word_mut(column, y) = liquid;
                *moving.word_mut(column, y) = liquid & !at_rest;
                let warm = liquid & !bits.cells(Flag::FallsFreely);
                *maybe_warm.word_mut(column, y) = warm;
                warm_cells += warm.count_ones();
            },
        );

        let unwalled = &inside - &solid;
        let bed = lying_on(&unwalled, &grains);
        let open = &unwalled - &bed;
        let adrift = &grains - &bed;
        let loose = &adrift | &plants;
        let wet = under_water(&runny, &adrift, &plants, &gas);
        let air = (&open - &wet) - &loose;

        nodes.find_open_parts(&open, true);
        nodes.open_faces();
        area.load_details(stored, nodes);
        let (mut fill, mut in_liquid_nodes) = fill_nodes(&wet, nodes);
        fill_parts(&wet, nodes, &mut fill, &mut in_liquid_nodes);
        for node in thin_sheets(&fill, nodes, conditions) {
            make_liquid(node, &wet, nodes, &mut in_liquid_nodes);
        }
        let vents = Vents::open(nodes, &fill, conditions);
        vents
            .nodes()
            .flat_map(|node| cells_of(nodes, node))
            .for_each(|at| in_liquid_nodes.remove(at));
        let carried = joined_to_bulk(&wet, &in_liquid_nodes);
        let adrift = (&carried - &runny) - &plants;
        Self {
            adrift,
            open,
            bed,
            runny,
            other_liquids,
            moving,
            maybe_warm,
            warm_cells,
            plants,
            active_solids,
            vents,
            air,
            carried,
            fill,
        }
    }
}

/// The *wet* cells: the liquid, with the grains, plants and bubbles that are in it or float on it.
#[inline(always)]
fn under_water(liquid: &Bitmap, grains: &Bitmap, plants: &Bitmap, gas: &Bitmap) -> Bitmap {
    let mut wet = liquid.clone();
    if !plants.is_empty() {
        soak_downwards(&mut wet, plants);
    }
    if !grains.is_empty() {
        let wettable = &wet | grains;
        for _ in 0..SOAKING_DEPTH {
            let wider = wet.grown(&wettable);
            if wider == wet {
                break;
            }
            wet = wider;
        }
        soak_downwards(&mut wet, &(plants | grains));
    }
    if !gas.is_empty() {
        let wettable = &wet | gas;
        for _ in 0..BUBBLE_HEIGHT {
            wet = wet.select(&wettable, |it| it.own | it.above);
        }
    }
    wet
}

/// Wets all of the `porous` cells that liquid reaches by going down and sideways. A dry core in a
/// thicket or a heap would be open air to the solver, into which the liquid round it poured for ever.
#[inline(always)]
fn soak_downwards(wet: &mut Bitmap, porous: &Bitmap) {
    let columns = wet.columns();
    for y in (0..wet.height()).rev().filter(|&y| porous.row(y as i32).iter().any(|&word| word != 0))
    {
        let mut soak = |column: usize| {
            let cells = porous.word(column, y);
            if cells & !wet.word(column, y) == 0 {
                return;
            }
            let own = wet.word(column, y);
            let left = column.checked_sub(1).map_or(0, |left| wet.word(left, y) >> 63);
            let near = own << 1
                | own >> 1
                | left
                | wet.word(column + 1, y) << 63
                | wet.word(column, y + 1);
            *wet.word_mut(column, y) |= runs_through((near | own) & cells, cells);
        };
        // A pass each way carries the wetness from one word to the next.
        (0..columns).for_each(&mut soak);
        (0..columns).rev().for_each(soak);
    }
}

/// Marks the nodes that are full enough to be liquid. Returns the share of each node that is wet,
/// and the wet cells in the open parts of the liquid nodes.
#[inline(always)]
fn fill_nodes(wet: &Bitmap, nodes: &mut Nodes) -> (Vec<f32>, Bitmap) {
    let mut fill = nodes.layout.zeros();
    let mut in_liquid_nodes = wet.cleared();
    for y in 0..nodes.layout.rows {
        for column in 0..wet.columns() {
            let rows: [u64; NODE] = std::array::from_fn(|row| wet.word(column, y * NODE + row));
            let first = nodes.layout.index(column * NODES_A_SIDE, y);
            let mut kept = [0; NODE];
            if rows == [u64::MAX; NODE] {
                fill[first..first + NODES_A_SIDE].fill(1.0);
                nodes.is_fluid[first..first + NODES_A_SIDE].fill(1.0);
                kept = rows;
            } else if rows != [0; NODE] {
                for nth in 0..NODES_A_SIDE {
                    let open_part = nodes.open_part[first + nth];
                    let block = block_of(rows, nth) & open_part;
                    fill[first + nth] = fill_of(block, open_part);
                    if fill[first + nth] >= FULL_ENOUGH {
                        nodes.is_fluid[first + nth] = 1.0;
                        for (row, kept) in kept.iter_mut().enumerate() {
                            *kept |= u64::from(block >> (row * NODE) & 0xf) << (nth * NODE);
                        }
                    }
                }
            }
            for (row, kept) in kept.into_iter().enumerate() {
                *in_liquid_nodes.word_mut(column, y * NODE + row) = kept;
            }
        }
    }
    (fill, in_liquid_nodes)
}

/// Does the same for the parts of the nodes that walls cut apart.
fn fill_parts(wet: &Bitmap, nodes: &mut Nodes, fill: &mut [f32], in_liquid_nodes: &mut Bitmap) {
    for part in (0..nodes.parts.len()).map(|nth| nodes.layout.spare(nth)).collect::<Vec<_>>() {
        fill[part] = fill_of(nodes.cells_in(wet, part), nodes.open_part[part]);
        if fill[part] >= FULL_ENOUGH {
            make_liquid(part, wet, nodes, in_liquid_nodes);
        }
    }
}

/// Marks a node or a part as liquid, and adds its wet cells to `in_liquid_nodes`.
fn make_liquid(node: usize, wet: &Bitmap, nodes: &mut Nodes, in_liquid_nodes: &mut Bitmap) {
    nodes.is_fluid[node] = 1.0;
    cells_of(nodes, node).filter(|&at| wet.contains(at)).for_each(|at| in_liquid_nodes.insert(at));
}

/// The share of a node that would be wet if it had no walls. Each row counts alike however much of
/// it is wall, so a level surface gives the same share on a sloping shore as in open water, and
/// stays level.
#[inline(always)]
fn fill_of(wet: u16, open_part: u16) -> f32 {
    if open_part == u16::MAX || wet == 0 {
        return wet.count_ones() as f32 / 16.0;
    }
    let share_of = |row: usize| {
        let count = |cells: u16| (cells >> (row * NODE) & 0xf).count_ones() as f32;
        count(wet) / count(open_part)
    };
    // A row that is all wall counts as the nearest row that is not.
    let lowest = open_part.trailing_zeros() as usize / NODE;
    let highest = open_part.ilog2() as usize / NODE;
    (0..NODE).map(|row| share_of(row.clamp(lowest, highest))).sum::<f32>() / NODE as f32
}

/// The wet cells that are connected to the bulk of a liquid by a path of wet cells no longer than a
/// node.
#[inline(always)]
fn joined_to_bulk(wet: &Bitmap, in_liquid_nodes: &Bitmap) -> Bitmap {
    // A cell needs a wet neighbour to start from, since a lone drop that falls through the air in a
    // liquid node is no part of the bulk.
    let mut carried = wet.select(in_liquid_nodes, |it| it.left | it.right | it.below | it.above);
    for _ in 0..NODE {
        carried = carried.grown(wet);
    }
    carried
}
