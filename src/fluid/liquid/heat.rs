//! Carries heat with the flow. The cells inside a liquid stay put, so their temperatures move instead.
//!
//! Temperatures only ever change places, so the total heat stays exactly as it is.

use bevy::prelude::*;

use super::contents::Contents;
use super::exchange::Moved;
use crate::algorithms::{Bitmap, Cores, Pieces, cell_under, cells_along, order_of};
use crate::fluid::NODE;
use crate::fluid::rules::Conditions;
use crate::fluid::solver::{Nodes, block_of, cells_of_block, for_each_block};
use crate::sand::{Cell, Grid, GridWriter, Heat, MaterialId};
use crate::tick::Purpose;

const CELLS_PER_JOB: usize = 512;
const NODE_ROWS_PER_JOB: usize = 8;
/// How many different lots are drawn to break ties. So many are sorted in one pass.
const LOTS: u32 = 2048;
const DEAL: Purpose = Purpose::named("dealing heat");

/// The temperatures that the flow brings, read before any cell moves.
pub(super) struct CarriedHeat {
    /// The places that have warm or cold liquid in them or upstream of them.
    near_warmth: Bitmap,
    /// Each of those places, with the cell of liquid that is upstream of it.
    upstream: Vec<(IVec2, Cell)>,
}

impl CarriedHeat {
    /// Reads the temperatures upstream, or returns `None` if all the liquid is at room temperature.
    #[inline(always)]
    pub(super) fn read(
        origin: IVec2,
        grid: &Grid,
        contents: &Contents,
        nodes: &Nodes,
        conditions: &Conditions,
    ) -> Option<Self> {
        if contents.kinds.warm_cells == 0 {
            return None;
        }
        let liquid = &contents.carried & &contents.kinds.runny;
        let warm = &contents.kinds.maybe_warm & &liquid;
        if warm.is_empty() {
            return None;
        }
        // No liquid moves further than this: a step along each axis, and two cells more when its
        // surface is evened out.
        let reach = 2 * nodes.top_speed().ceil() as usize + 2;
        let mut in_reach = warm.clone();
        for _ in 0..reach {
            in_reach = in_reach.grown(&contents.kinds.open);
        }
        // All cells round their shift with the same random offset, so that a slow flow moves its
        // temperatures together and loses none.
        let roll = |axis: u64| conditions.dice.fraction(Purpose::DITHER, axis);
        let dither = Vec2::new(roll(0), roll(1));
        let sources =
            Sources { open: &contents.kinds.open, liquid: &liquid, warm: &warm, nodes, dither };
        let is_shared = contents.kinds.warm_cells as usize >= 2 * CELLS_PER_JOB;
        let rows: Vec<_> = (0..in_reach.height()).step_by(NODE).collect();
        let upstream = nodes.cores.threads_only_if(is_shared).flat_map(
            rows.chunks(NODE_ROWS_PER_JOB),
            #[inline(always)]
            |rows| {
                let mut upstream = Vec::with_capacity(CELLS_PER_JOB);
                let mut note =
                    |at, from| upstream.push((at, grid.get(origin + from).unwrap_or_default()));
                for &y in rows {
                    sources.of_row(&in_reach, y, &mut note);
                }
                upstream
            },
        );
        let mut near_warmth = warm;
        upstream.iter().for_each(|&(at, _)| near_warmth.insert(at));
        Some(Self { near_warmth, upstream })
    }

    /// Gives the moved liquid the warmth of the same liquid upstream, as nearly as it can.
    pub(super) fn apply(
        self,
        origin: IVec2,
        grid: &mut GridWriter,
        moved: &Moved,
        conditions: &Conditions,
        cores: Cores,
    ) {
        // A swapped cell may have come from far away, and must not bring its heat from there.
        let mut from_afar: Vec<_> =
            moved.swapped.iter().filter(|&&at| !self.near_warmth.contains(at)).collect();
        from_afar.sort_unstable_by_key(|at| at.to_array());
        from_afar.dedup();

        let pieces = cores.widen(
            #[inline(always)]
            || Pieces::of(&moved.carried),
        );
        let change = |at: IVec2, source: Option<Cell>| {
            let cell = grid.get(origin + at);
            let material = &conditions.materials[cell.material];
            let wanted = source.unwrap_or(cell.with_warmth(Cell::EMPTY.warmth()));
            let changes = wanted.material == cell.material
                && wanted.warmth() != cell.warmth()
                && material.is_runny()
                && !material.keeps_temperature
                && moved.carried.contains(at);
            changes.then(|| {
                let piece = pieces.at_or_beside(at).map_or(0, |piece| piece as u32 + 1);
                let [wanted, own] = [wanted, cell].map(|it| rank_of(it.warmth()));
                let lot = conditions.dice.roll_at(DEAL, origin + at) as u32 % LOTS;
                Change { pool: (piece, cell.material), wanted, own, lot, at: origin + at }
            })
        };
        let mut changes = cores
            .workers()
            .filter_map(&self.upstream, CELLS_PER_JOB, |&(at, it)| change(at, Some(it)));
        changes.extend(from_afar.into_iter().filter_map(|&at| change(at, None)));
        deal_out(&changes, grid);
    }
}

/// Finds where the liquid of each cell comes from.
struct Sources<'a> {
    open: &'a Bitmap,
    liquid: &'a Bitmap,
    warm: &'a Bitmap,
    nodes: &'a Nodes,
    dither: Vec2,
}

impl Sources<'_> {
    /// As [`Self::of_block`], for some `cells` in the row of nodes whose lowest cells are at `y`.
    #[inline(always)]
    fn of_row(&self, cells: &Bitmap, y: usize, mut found: impl FnMut(IVec2, IVec2)) {
        for_each_block(
            cells,
            y,
            #[inline(always)]
            |corner, cells| self.of_block(corner, cells, &mut found),
        );
    }

    /// Calls back with each of some `cells` of the node at a corner, and with its source, if either of
    /// the two is warm.
    #[inline(always)]
    fn of_block(&self, corner: IVec2, mut cells: u16, mut found: impl FnMut(IVec2, IVec2)) {
        let node = self.nodes.layout.index(corner.x as usize / NODE, corner.y as usize / NODE);
        // All cells of a node have the same shift unless walls cut it apart, so most can be judged together.
        let common_shift = (self.nodes.open_part[node] != 0).then(|| self.shift_in(node));
        if let Some(shift) = common_shift {
            let swept = IRect::from_corners(corner, corner - shift);
            let swept = IRect { max: swept.max + NODE as i32, ..swept };
            if !self.warm.has_any_in(swept.inflate(1)) {
                return;
            }
            if self.open.has_all_in(swept) {
                let block = |set: &Bitmap, corner| block_of(set.rows_from(corner), 0);
                let direct = cells & block(self.liquid, corner - shift);
                let warm = block(self.warm, corner) | block(self.warm, corner - shift);
                cells_of_block(corner, direct & warm).for_each(|at| found(at, at - shift));
                cells &= !direct;
            }
        }
        for at in cells_of_block(corner, cells) {
            let is_warm = |&source: &IVec2| self.warm.contains(at) || self.warm.contains(source);
            let shift = common_shift.unwrap_or_else(|| self.shift_in(self.nodes.node_of(at)));
            if let Some(source) = self.of_cell(at, shift).filter(is_warm) {
                found(at, source);
            }
        }
    }

    /// The furthest liquid upstream of a cell that no wall hides, or else some beside it.
    #[inline(always)]
    fn of_cell(&self, at: IVec2, shift: IVec2) -> Option<IVec2> {
        let path = cells_along(at, at - shift).take_while(|&cell| self.open.contains(cell));
        let beside = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].map(|way| at + way);
        let is_liquid = |cell: &IVec2| self.liquid.contains(*cell);
        path.filter(is_liquid).last().or_else(|| beside.into_iter().find(is_liquid))
    }

    #[inline(always)]
    fn shift_in(&self, node: usize) -> IVec2 {
        cell_under(self.nodes.centre_velocity(node) + self.dither)
    }
}

/// A cell of liquid whose warmth the flow changes.
struct Change {
    /// The connected piece of liquid that the cell is in, and its material.
    pool: (u32, MaterialId),
    /// The [ranks](rank_of) of the warmth that the cell should have, and of its own.
    wanted: u32,
    own: u32,
    /// Breaks ties, so that no side is favoured.
    lot: u32,
    at: IVec2,
}

/// Deals the warmths that the changing cells of each pool hold out among them again: the coldest to
/// the cell that should be coldest, and so on up.
///
/// To copy from upstream would use some cells twice and others not at all, wherever the flow
/// stretches or turns. Dealing comes as near to that as it can while each is used exactly once.
fn deal_out(changes: &[Change], grid: &mut GridWriter) {
    let by_material = sorted(&changes.iter().collect::<Vec<_>>(), |it| it.pool.1.index() as u32);
    for pool in sorted(&by_material, |it| it.pool.0).chunk_by(|a, b| a.pool == b.pool) {
        // Each sort is stable, so the last decides and the earlier ones break its ties.
        let by_lot = sorted(pool, |change| change.lot);
        let by_own = sorted(&by_lot, |change| change.own);
        let by_wanted = sorted(&by_own, |change| change.wanted);
        for (&Change { at, own, .. }, &Change { own: rank, .. }) in
            by_wanted.into_iter().zip(by_own)
        {
            let [warmth, held] = [rank, own].map(warmth_of);
            if warmth.1 != held.1 {
                grid.set(at, grid.get(at).with_warmth(warmth));
            } else if warmth != held {
                grid.set_heat(at, warmth.0);
            }
        }
    }
}

fn sorted<'a>(changes: &[&'a Change], key: impl Fn(&Change) -> u32) -> Vec<&'a Change> {
    let keys: Vec<_> = changes.iter().map(|change| key(change)).collect();
    order_of(&keys).into_iter().map(|nth| changes[nth as usize]).collect()
}

/// A warmth as one number that sorts as it does, only far faster.
fn rank_of((Heat(heat), portions): (Heat, i8)) -> u32 {
    u32::from(heat.abs_diff(i16::MIN)) << u8::BITS | u32::from(portions.abs_diff(i8::MIN))
}

fn warmth_of(rank: u32) -> (Heat, i8) {
    let heat = i16::MIN.wrapping_add_unsigned((rank >> u8::BITS) as u16);
    (Heat(heat), i8::MIN.wrapping_add_unsigned(rank as u8))
}
