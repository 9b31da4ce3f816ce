//! Chooses the tiles whose liquid is solved: the active ones, and those nearby that their liquid is
//! connected to.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy::prelude::*;

use crate::algorithms::{Cores, TileKey, TileMap};
use crate::fluid::area::{Area, TILES_PER_JOB, bounds_of};
use crate::fluid::currents::Field;
use crate::fluid::{MAX_SPEED, NODE};
use crate::sand::{Grid, TILE, tiles_in};

/// How many tiles along a pipe or a stream are solved from an active tile. Beyond that, liquid
/// stands like a wall until the motion comes nearer, so a splash in an ocean costs no more than one
/// in a lake.
const REACH: u8 = 48;
// In broad water, a step to the next tile uses up this much of `REACH`. Motion dies away fastest
// downwards, and a flow at depth needs the surface above it.
const STEP_DOWN: u8 = 24;
const STEP_ASIDE: u8 = 16;
const STEP_UP: u8 = 8;
/// How many cells round the liquid are solved too: its furthest move in a tick, and a node more to
/// extrapolate its velocity into.
const MARGIN: i32 = MAX_SPEED as i32 + NODE as i32;

/// A summary of where a tile holds liquid.
#[derive(Clone, Copy)]
struct LiquidExtent {
    /// A bit for each row that has any liquid. `columns` has one for each such column.
    rows: u64,
    columns: u64,
    cells: u32,
}

impl LiquidExtent {
    #[inline(always)]
    fn of(tile: TileKey, grid: &Grid) -> Self {
        let mut extent = Self { rows: 0, columns: 0, cells: 0 };
        for (y, bits) in grid.tile_bits(bounds_of(tile).min).iter().enumerate() {
            extent.rows |= u64::from(bits.liquids() != 0) << y;
            extent.columns |= bits.liquids();
            extent.cells += bits.liquids().count_ones();
        }
        extent
    }

    /// The rectangle that the tile's liquid may get to in this tick. The tile must hold some
    /// liquid.
    fn bounds(self, tile: TileKey) -> IRect {
        let corner = bounds_of(tile).min;
        let low = UVec2::new(self.columns.trailing_zeros(), self.rows.trailing_zeros());
        let high = UVec2::new(self.columns.ilog2(), self.rows.ilog2()) + 1;
        IRect::from_corners(corner + low.as_ivec2(), corner + high.as_ivec2()).inflate(MARGIN)
    }

    /// The direction of each edge of the tile that its liquid touches.
    fn ways_out(self) -> impl Iterator<Item = IVec2> + Clone {
        let last = TILE - 1;
        let edges = [self.columns, self.columns >> last, self.rows, self.rows >> last];
        let ways = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y].into_iter().zip(edges);
        ways.filter(|(_, bits)| bits & 1 == 1).map(|(way, _)| way)
    }
}

/// The areas of liquid to solve in this tick.
pub(in crate::fluid) fn areas(field: &Field, grid: &Grid, cores: Cores) -> Vec<Area> {
    let read = |tile| {
        cores.widen(
            #[inline(always)]
            || LiquidExtent::of(tile, grid),
        )
    };
    let active: Vec<_> = field.active_tiles().collect();
    let known = cores.workers().map_items(&active, TILES_PER_JOB, |&tile| (tile, read(tile)));
    let mut known: TileMap<_> = known.into_iter().collect();
    let mut extent_of = |tile| *known.get_or_insert_with(tile, || read(tile));
    // The queue is sorted by distance, so each tile is first reached by its shortest way
    // (Dijkstra's algorithm).
    let mut queue: BinaryHeap<_> = active.iter().map(|&tile| Reverse((0, tile))).collect();
    let mut seen = TileMap::default();
    let mut tops = TileMap::default();
    while let Some(Reverse((distance, tile))) = queue.pop() {
        let extent = extent_of(tile);
        if extent.rows == 0 || seen.contains(tile) {
            continue;
        }
        seen.insert(tile, ());
        let bounds = extent.bounds(tile);
        for near in tiles_in(bounds, grid.size()) {
            let top = tops.get_or_insert_with(near, || 0);
            *top = bounds.max.y.min(grid.size().y).max(*top);
        }
        if distance >= REACH {
            continue;
        }
        let joined = extent.ways_out().map(|way| IVec2::from(tile) + way);
        let joined = joined.filter(|&next| grid.get(next * TILE as i32).is_some());
        let joined = joined.map(|next| next.to_array());
        let is_broad = |tile| extent_of(tile).cells as usize > TILE * TILE / 2;
        let is_narrow = !joined.clone().chain([tile]).any(is_broad);
        let step = |next: TileKey| match next[1] - tile[1] {
            _ if is_narrow => 1,
            -1 => STEP_DOWN,
            0 => STEP_ASIDE,
            _ => STEP_UP,
        };
        let unseen = joined.filter(|&next| !seen.contains(next));
        queue.extend(unseen.map(|next| Reverse((distance + step(next), next))));
    }
    Area::group(tops)
}
