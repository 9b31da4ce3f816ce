//! Carries heat with the flow. The cells inside a liquid stay put, so their temperatures move instead.
//!
//! Temperatures only ever change places, so the total heat stays exactly as it is.

use std::sync::LazyLock;

use bevy::prelude::*;

use super::contents::Contents;
use super::exchange::Moved;
use crate::algorithms::{Bitmap, Pieces, Workers, cell_under, cells_along};
use crate::fluid::rules::Conditions;
use crate::fluid::solver::Nodes;
use crate::sand::{Cell, GridWriter, Heat};
use crate::tick::Purpose;

const CELLS_PER_JOB: usize = 1024;
const DEAL: Purpose = Purpose::named("dealing heat");

/// The temperatures that the flow brings, read before any cell moves.
pub(super) struct CarriedHeat {
    /// The places that warm or cold liquid can get to in this tick.
    near_warmth: Bitmap,
    /// Each of those places that has liquid upstream of it, with the cell of that liquid.
    upstream: Vec<(IVec2, Cell)>,
}

impl CarriedHeat {
    /// Reads the temperatures upstream, or returns `None` if all the liquid is at room temperature.
    /// `reach` is the furthest that any liquid moves in this tick, in cells.
    pub(super) fn read(
        origin: IVec2,
        grid: &GridWriter,
        contents: &Contents,
        nodes: &Nodes,
        reach: usize,
        conditions: &Conditions,
    ) -> Option<Self> {
        let liquid = &contents.carried & &contents.runny;
        let mut near_warmth = &contents.maybe_warm & &liquid;
        if near_warmth.is_empty() {
            return None;
        }
        for _ in 0..reach {
            near_warmth = near_warmth.grown(&contents.open);
        }
        // All cells round their shift with the same random offset, so that a slow flow moves its
        // temperatures together and loses none.
        let roll = |axis: u64| conditions.dice.fraction(Purpose::DITHER, axis);
        let dither = Vec2::new(roll(0), roll(1));
        let upstream_of = |&at: &IVec2| {
            let shift = cell_under(nodes.centre_velocity(nodes.node_of(at)) + dither);
            if shift == IVec2::ZERO && liquid.contains(at) {
                return Some((at, grid.get(origin + at)));
            }
            let path = cells_along(at, at - shift).take_while(|&cell| contents.open.contains(cell));
            let beside = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].map(|way| at + way);
            let source = path
                .filter(|&cell| liquid.contains(cell))
                .last()
                .or_else(|| beside.into_iter().find(|&cell| liquid.contains(cell)))?;
            Some((at, grid.get(origin + source)))
        };
        let upstream =
            nodes.cores.workers().filter_map(&near_warmth.cells(), CELLS_PER_JOB, upstream_of);
        Some(Self { near_warmth, upstream })
    }

    /// Gives the moved liquid the warmth of the same liquid upstream, as nearly as it can.
    pub(super) fn apply(
        self,
        origin: IVec2,
        grid: &mut GridWriter,
        moved: &Moved,
        conditions: &Conditions,
        workers: Workers,
    ) {
        // A swapped cell may have come from far away, and must not bring its heat from there.
        let mut from_afar: Vec<_> =
            moved.swapped.iter().filter(|&&at| !self.near_warmth.contains(at)).collect();
        from_afar.sort_unstable_by_key(|at| at.to_array());
        from_afar.dedup();

        let pieces = LazyLock::new(|| Pieces::of(&moved.carried));
        let change = |at: IVec2, source: Option<Cell>| {
            let cell = grid.get(origin + at);
            let material = &conditions.materials[cell.material];
            let wanted = source.unwrap_or(cell.with_warmth(Cell::EMPTY.warmth()));
            let changes = wanted.material == cell.material
                && wanted.warmth() != cell.warmth()
                && material.is_runny()
                && !material.keeps_temperature
                && moved.carried.contains(at);
            changes.then(|| Change {
                pool: pieces.at_or_beside(at).map_or(0, |piece| piece as u64 + 1) << u8::BITS
                    | cell.material.index() as u64,
                warmths: u64::from(rank_of(wanted.warmth())) << u32::BITS
                    | u64::from(rank_of(cell.warmth())),
                lot: conditions.dice.roll_at(DEAL, origin + at),
                at: (origin + at).to_array(),
            })
        };
        let mut changes =
            workers.filter_map(&self.upstream, CELLS_PER_JOB, |&(at, it)| change(at, Some(it)));
        changes.extend(from_afar.into_iter().filter_map(|&at| change(at, None)));
        deal_out(changes, grid);
    }
}

/// A cell of liquid whose warmth the flow changes. They sort by pool, and then coldest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    /// The connected piece of liquid that it is in, and its material.
    pool: u64,
    /// The rank of the warmth that it should have, and in the lower half that of its own.
    warmths: u64,
    /// Breaks ties, so that no side is favoured.
    lot: u64,
    at: [i32; 2],
}

/// Deals the warmths that the changing cells of each pool hold out among them again: the coldest to
/// the cell that should be coldest, and so on up.
///
/// To copy from upstream would use some cells twice and others not at all, wherever the flow
/// stretches or turns. Dealing comes as near to that as it can while each is used exactly once.
fn deal_out(mut changes: Vec<Change>, grid: &mut GridWriter) {
    changes.sort_unstable();
    for pool in changes.chunk_by(|a, b| a.pool == b.pool) {
        let mut ranks: Vec<_> = pool.iter().map(|change| change.warmths as u32).collect();
        ranks.sort_unstable();
        for (change, rank) in pool.iter().zip(ranks) {
            let at = IVec2::from(change.at);
            let [warmth, held] = [rank, change.warmths as u32].map(warmth_of);
            if warmth.1 != held.1 {
                grid.set(at, grid.get(at).with_warmth(warmth));
            } else if warmth != held {
                grid.set_heat(at, warmth.0);
            }
        }
    }
}

/// A warmth as one number that sorts as it does, only far faster.
fn rank_of((Heat(heat), portions): (Heat, i8)) -> u32 {
    u32::from(heat.abs_diff(i16::MIN)) << u8::BITS | u32::from(portions.abs_diff(i8::MIN))
}

fn warmth_of(rank: u32) -> (Heat, i8) {
    let heat = i16::MIN.wrapping_add_unsigned((rank >> u8::BITS) as u16);
    (Heat(heat), i8::MIN.wrapping_add_unsigned(rank as u8))
}
