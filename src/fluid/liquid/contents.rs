//! Finds which of an area's nodes are liquid, and which of its cells follow their flow.

use super::enclosed_air::{Vents, cells_of};
use super::kinds::Kinds;
use super::sheets::thin_sheets;
use crate::algorithms::Bitmap;
use crate::fluid::area::Area;
use crate::fluid::currents::Field;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Nodes, block_of};
use crate::fluid::{NODE, NODES_A_SIDE};

/// The solver treats a node as liquid if at least this share of it is wet, and otherwise as air.
const FULL_ENOUGH: f32 = 0.5;

/// What an area holds at the start of a tick.
pub(super) struct Contents {
    pub kinds: Kinds,
    /// The grains and bubbles that the flow carries.
    pub adrift: Bitmap,
    /// The liquid that follows the flow, with all that is suspended in it. Lone drops and thin
    /// films are left to the sand's rules.
    pub carried: Bitmap,
    /// The share of each node that is under water.
    pub fill: Vec<f32>,
    pub vents: Vents,
}

impl Contents {
    /// Sets the walls of the `nodes`, marks those that are liquid, and finds the cells that they carry.
    #[inline(always)]
    pub(super) fn new(
        kinds: Kinds,
        area: &Area,
        stored: &Field,
        conditions: &Conditions,
        nodes: &mut Nodes,
    ) -> Self {
        let Kinds { open, wet, runny, plants, .. } = &kinds;
        nodes.find_open_parts(open, true);
        nodes.open_faces();
        area.load_details(stored, nodes);
        let (mut fill, mut in_liquid_nodes) = fill_nodes(wet, nodes);
        fill_parts(wet, nodes, &mut fill, &mut in_liquid_nodes);
        for node in thin_sheets(&fill, nodes, conditions) {
            make_liquid(node, wet, nodes, &mut in_liquid_nodes);
        }
        let vents = Vents::open(nodes, &fill, conditions);
        vents
            .nodes()
            .flat_map(|node| cells_of(nodes, node))
            .for_each(|at| in_liquid_nodes.remove(at));
        let carried = joined_to_bulk(wet, &in_liquid_nodes);
        let adrift = (&carried - runny) - plants;
        Self { kinds, adrift, carried, fill, vents }
    }
}

/// Marks the nodes that are full enough to be liquid. Returns the share of each node that is wet,
/// and the wet cells in the open parts of the liquid nodes.
fn fill_nodes(wet: &Bitmap, nodes: &mut Nodes) -> (Vec<f32>, Bitmap) {
    let Nodes { layout, cores, open_part, is_fluid, .. } = nodes;
    let mut fill = layout.zeros();
    let mut in_liquid_nodes = wet.cleared();
    let cores = cores.threads_only_if(layout.is_large());
    let rows_each = layout.rows_per_job(cores);
    let jobs = layout.rows_mut(&mut fill, rows_each).zip(layout.rows_mut(is_fluid, rows_each));
    cores.for_each_in_runs(
        jobs.zip(in_liquid_nodes.bands_mut(rows_each * NODE)).enumerate(),
        #[inline(always)]
        |(nth, ((fill, is_fluid), mut in_liquid_nodes))| {
            for row in 0..fill.len() / layout.stride {
                let y = nth * rows_each + row;
                for column in 0..wet.columns() {
                    let x = column * NODES_A_SIDE;
                    let kept = fill_across_tile(
                        std::array::from_fn(|above| wet.word(column, y * NODE + above)),
                        &open_part[layout.index(x, y)..][..NODES_A_SIDE],
                        &mut fill[row * layout.stride + x..][..NODES_A_SIDE],
                        &mut is_fluid[row * layout.stride + x..][..NODES_A_SIDE],
                    );
                    for (above, kept) in kept.into_iter().enumerate() {
                        *in_liquid_nodes.word_mut(column, row * NODE + above) = kept;
                    }
                }
            }
        },
    );
    (fill, in_liquid_nodes)
}

/// Does what [`fill_nodes`] does for one row of a tile's nodes. Its cells are given, and returned, as a
/// word for each row.
#[inline(always)]
fn fill_across_tile(
    wet: [u64; NODE],
    open_parts: &[u16],
    fill: &mut [f32],
    is_fluid: &mut [f32],
) -> [u64; NODE] {
    let mut kept = [0; NODE];
    if wet == [u64::MAX; NODE] {
        fill.fill(1.0);
        is_fluid.fill(1.0);
        kept = wet;
    } else if wet != [0; NODE] {
        for nth in 0..NODES_A_SIDE {
            let block = block_of(wet, nth) & open_parts[nth];
            fill[nth] = fill_of(block, open_parts[nth]);
            if fill[nth] >= FULL_ENOUGH {
                is_fluid[nth] = 1.0;
                for (row, kept) in kept.iter_mut().enumerate() {
                    *kept |= u64::from(block >> (row * NODE) & 0xf) << (nth * NODE);
                }
            }
        }
    }
    kept
}

/// Does what [`fill_nodes`] does for the parts of the nodes that walls cut apart.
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
