//! Says which body of air each cell belongs to, by joining the pieces of neighbouring tiles.

use std::sync::Arc;

use bevy::prelude::*;

use super::tile::{TileAir, air_mask, for_each_overlap};
use crate::algorithms::{Workers, join_sets, ones, root_of};
use crate::sand::tile::contains;
use crate::sand::{Grid, TILE, tiles_in};

/// A closed pocket of fewer cells than this is too small for the fluid's nodes to feel. Such gaps
/// come and go in every splash and every heap, and hold no air.
const SMALLEST_POCKET: u32 = 8;
/// How many changed tiles one thread reads at a time.
const TILES_PER_JOB: usize = 8;

/// The body of air that a cell is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Air {
    /// The air that reaches the world's top row.
    Open,
    /// A gap that is too small to count as a pocket.
    Gap,
    /// The closed pocket that has this number.
    Pocket(u32),
}

/// A closed pocket's size, and its first cell, by which a save names it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Extent {
    pub volume: u32,
    pub first: IVec2,
}

/// It depends on the cells alone, numbers included, so a restored world gets the very same.
#[derive(Clone, Debug, Default)]
pub(super) struct AirMap {
    size: IVec2,
    /// Column by column, from the bottom up. Tiles that are all air share one.
    tiles: Vec<Arc<TileAir>>,
    /// For each tile, the index of its first piece among all.
    offsets: Vec<u32>,
    /// For each piece, what it is part of.
    owners: Vec<Air>,
    pub pockets: Vec<Extent>,
}

impl AirMap {
    pub(super) fn of(grid: &Grid) -> Self {
        let size = grid.size();
        let mut tiles: Vec<Arc<TileAir>> = Vec::new();
        for x in (0..size.x).step_by(TILE) {
            for y in (0..size.y).step_by(TILE) {
                let mask = air_mask(grid, IVec2::new(x, y));
                let same = tiles.last().filter(|last| last.mask == mask).cloned();
                tiles.push(same.unwrap_or_else(|| TileAir::new(mask).into()));
            }
        }
        Self::joined(size, tiles)
    }

    /// The map after the changes since a revision of the grid, or `None` if no air has moved.
    pub(super) fn updated(&self, grid: &Grid, revision: u64, workers: Workers) -> Option<Self> {
        let corners: Vec<_> =
            grid.tiles_changed_since(revision).map(|(corner, _)| corner).collect();
        let changed = workers.filter_map(&corners, TILES_PER_JOB, |&corner| {
            let (index, mask) = (self.tile_index(corner), air_mask(grid, corner));
            (mask != self.tiles[index].mask).then(|| (index, Arc::new(TileAir::new(mask))))
        });
        if changed.is_empty() {
            return None;
        }
        let mut tiles = self.tiles.clone();
        changed.into_iter().for_each(|(index, tile)| tiles[index] = tile);
        Some(Self::joined(self.size, tiles))
    }

    /// `None` for a cell that holds neither air nor gas.
    pub(super) fn at(&self, cell: IVec2) -> Option<Air> {
        if !contains(self.size, cell) {
            return None;
        }
        let index = self.tile_index(cell);
        let piece = self.tiles[index].piece_at(cell.x as usize % TILE, cell.y as usize % TILE)?;
        Some(self.owner(index, piece))
    }

    pub(super) fn tiles(&self) -> &[Arc<TileAir>] {
        &self.tiles
    }

    /// The indices of the tiles that hold the cells of a rectangle.
    pub(super) fn tiles_under(&self, cells: IRect) -> impl Iterator<Item = usize> {
        tiles_in(cells, self.size).map(|tile| self.tile_index(IVec2::from(tile) * TILE as i32))
    }

    /// Whether any piece of a tile is part of a closed pocket.
    pub(super) fn has_pocket_in(&self, tile: usize) -> bool {
        let pieces = 0..self.tiles[tile].pieces.len();
        pieces.into_iter().any(|piece| matches!(self.owner(tile, piece), Air::Pocket(_)))
    }

    /// Calls back with each run of a closed pocket: that pocket's number, the first cell of the row
    /// of its tile, and a bit for each of its cells.
    pub(super) fn for_each_enclosed_run(&self, mut found: impl FnMut(usize, IVec2, u64)) {
        for (index, tile) in self.tiles.iter().enumerate() {
            if !self.has_pocket_in(index) {
                continue;
            }
            for y in 0..TILE {
                for run in tile.row(y) {
                    if let Air::Pocket(number) = self.owner(index, run.piece.into()) {
                        found(
                            number as usize,
                            self.corner(index) + IVec2::Y * y as i32,
                            run.bits(),
                        );
                    }
                }
            }
        }
    }

    /// For each two bodies of air, one of this map and one of a later one, the number of cells that
    /// they share. Only pairs with a closed pocket are listed, in order.
    pub(super) fn overlaps(&self, later: &Self) -> Vec<([Air; 2], u32)> {
        let mut overlaps: Vec<([Air; 2], u32)> = Vec::new();
        for (index, (old, new)) in self.tiles.iter().zip(&later.tiles).enumerate() {
            let mut add = |old_piece: usize, new_piece: usize, cells: u32| {
                let pair = [self.owner(index, old_piece), later.owner(index, new_piece)];
                match overlaps.last_mut() {
                    Some((last, sum)) if *last == pair => *sum += cells,
                    _ if pair.iter().any(|it| matches!(it, Air::Pocket(_))) => {
                        overlaps.push((pair, cells))
                    }
                    _ => {}
                }
            };
            if Arc::ptr_eq(old, new) {
                old.pieces.iter().enumerate().for_each(|(nth, piece)| add(nth, nth, piece.volume));
                continue;
            }
            for (was, is) in (0..TILE).map(|y| (old.row(y), new.row(y))) {
                for_each_overlap(was, is, |a, b, cells| {
                    add(was[a].piece.into(), is[b].piece.into(), cells)
                });
            }
        }
        overlaps.sort_unstable();
        overlaps.dedup_by(|later, earlier| {
            let is_same = later.0 == earlier.0;
            earlier.1 += if is_same { later.1 } else { 0 };
            is_same
        });
        overlaps
    }

    fn joined(size: IVec2, tiles: Vec<Arc<TileAir>>) -> Self {
        let mut pieces = 0;
        let offset = |tile: &Arc<TileAir>| {
            pieces += tile.pieces.len() as u32;
            pieces - tile.pieces.len() as u32
        };
        let offsets = tiles.iter().map(offset).collect();
        let mut map = Self { size, tiles, offsets, owners: Vec::new(), pockets: Vec::new() };
        let mut groups: Vec<u32> = (0..pieces).collect();
        (0..map.tiles.len()).for_each(|index| map.join_to_neighbours(index, &mut groups));

        let mut volumes = vec![0; pieces as usize];
        let mut is_open = vec![false; pieces as usize];
        for (index, tile) in map.tiles.iter().enumerate() {
            let mut root =
                |piece: usize| root_of(&mut groups, map.offsets[index] + piece as u32) as usize;
            tile.pieces
                .iter()
                .enumerate()
                .for_each(|(nth, piece)| volumes[root(nth)] += piece.volume);
            if map.corner(index).y + TILE as i32 >= size.y {
                let top_row = tile.row((size.y - 1) as usize % TILE);
                top_row.iter().for_each(|run| is_open[root(run.piece.into())] = true);
            }
        }
        for (index, tile) in map.tiles.iter().enumerate() {
            for piece in &tile.pieces {
                let own = map.owners.len();
                let root = root_of(&mut groups, own as u32) as usize;
                let owner = match volumes[root] {
                    _ if root < own => map.owners[root],
                    _ if is_open[root] => Air::Open,
                    ..SMALLEST_POCKET => Air::Gap,
                    volume => {
                        map.pockets.push(Extent { volume, first: map.corner(index) + piece.first });
                        Air::Pocket(map.pockets.len() as u32 - 1)
                    }
                };
                map.owners.push(owner);
            }
        }
        map
    }

    /// Joins a tile's pieces to those that they touch in the tiles below it and to its left.
    fn join_to_neighbours(&self, index: usize, groups: &mut [u32]) {
        let per_column = self.tiles_per_column();
        let tile = &self.tiles[index];
        let mut join = |other: usize, theirs: u16, own: u16| {
            join_sets(
                groups,
                [self.offsets[other] + u32::from(theirs), self.offsets[index] + u32::from(own)],
            );
        };
        if !index.is_multiple_of(per_column) {
            let (lower, upper) = (self.tiles[index - 1].row(TILE - 1), tile.row(0));
            for_each_overlap(lower, upper, |a, b, _| {
                join(index - 1, lower[a].piece, upper[b].piece)
            });
        }
        if let Some(other) = index.checked_sub(per_column) {
            let left = &self.tiles[other];
            let shared = left.edges[1] & tile.edges[0];
            // Rows that touch above each other are in the same two pieces, so one of them will do.
            for y in ones(shared & !(shared << 1)).map(|y| y as usize) {
                join(other, left.row(y)[left.row(y).len() - 1].piece, tile.row(y)[0].piece);
            }
        }
    }

    pub(super) fn owner(&self, tile: usize, piece: usize) -> Air {
        self.owners[self.offsets[tile] as usize + piece]
    }

    fn tiles_per_column(&self) -> usize {
        (self.size.y as usize).div_ceil(TILE)
    }

    pub(super) fn tile_index(&self, cell: IVec2) -> usize {
        cell.x as usize / TILE * self.tiles_per_column() + cell.y as usize / TILE
    }

    pub(super) fn corner(&self, tile: usize) -> IVec2 {
        let per_column = self.tiles_per_column();
        IVec2::new((tile / per_column) as i32, (tile % per_column) as i32) * TILE as i32
    }
}
