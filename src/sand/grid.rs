//! Stores the world's cells, and records which tiles are awake and when each last changed.
//!
//! Cells are stored in full-height columns, [`TILE`] cells wide. A vertical strip of the world is
//! then one slice, which a thread can borrow, and a tile is one run of bytes, ready for upload.

use std::sync::Arc;

use bevy::prelude::*;

use super::row_bits::{Flag, FlagTable, RowBits};
use super::tile::{Column, TILE, Tile, column_height, contains};
use super::writer::GridWriter;
use super::{Cell, Gate, Heat, MaterialId, Materials};
use crate::algorithms::ones;

/// Every cell of the world, with y up and the origin at the lower left.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Grid {
    size: IVec2,
    cells: Vec<Cell>,
    /// One entry for each row of each tile, in the order of `cells`.
    row_bits: Vec<RowBits>,
    tiles: Vec<Tile>,
    columns: Vec<Column>,
    flag_table: FlagTable,
    first_liquid: MaterialId,
    revision: u64,
    /// The revision of the last [`Self::reset`].
    reset_at: u64,
    /// Whether a [`Self::batch`] is under way, which puts off every commit until its end.
    is_batching: bool,
    /// The lines to which moves are reported. There are none between ticks.
    gates: Arc<[Gate]>,
}

impl Grid {
    /// Empties the grid and gives it a new size and materials. Memory is not touched until cells
    /// are placed.
    pub(crate) fn reset(&mut self, size: UVec2, materials: &Materials) {
        let tiles = size.map(|side| side.div_ceil(TILE as u32)).element_product() as usize;
        let revision = self.revision + 1;
        *self = Self {
            size: size.as_ivec2(),
            cells: bytemuck::zeroed_vec(tiles * TILE * TILE),
            row_bits: bytemuck::zeroed_vec(tiles * TILE),
            tiles: bytemuck::zeroed_vec(tiles),
            columns: bytemuck::zeroed_vec((size.x as usize).div_ceil(TILE)),
            flag_table: FlagTable::new(materials),
            first_liquid: materials.first_liquid(),
            revision,
            reset_at: revision,
            is_batching: false,
            gates: default(),
        };
    }

    /// Width and height in cells.
    pub(crate) fn size(&self) -> IVec2 {
        self.size
    }

    /// The cell at a place, if that is inside the world.
    #[inline]
    pub(crate) fn get(&self, at: IVec2) -> Option<Cell> {
        contains(self.size, at).then(|| self.tile_row(at)[at.x as usize % TILE])
    }

    /// The material at a place, if that is inside the world. The cells inside a pool are seldom in the
    /// cache, so the masks of their row answer for them.
    #[inline]
    pub(crate) fn material_at(&self, at: IVec2) -> Option<MaterialId> {
        let x = at.x as usize % TILE;
        let is_water = self.row_bits(at)?.still_water() >> x & 1 == 1;
        Some(if is_water { self.first_liquid } else { self.tile_row(at)[x].material })
    }

    /// The temperature at a place. The masks of a row are far more often in the cache than its cells
    /// are, so the cell is read only if they leave a doubt.
    #[inline]
    pub(crate) fn heat_at(&self, at: IVec2) -> Heat {
        let in_doubt =
            self.row_bits(at).map_or(0, |row| row.cells(Flag::Filled) & !row.known_cool());
        if in_doubt >> (at.x as usize % TILE) & 1 == 0 {
            return Heat::ROOM;
        }
        self.tile_row(at)[at.x as usize % TILE].heat
    }

    /// Whether any cell is hotter than a temperature, which must be at least the room's. Such a cell is
    /// always awake, so few need to be read.
    pub(crate) fn has_heat_above(&self, celsius: f32) -> bool {
        self.awake_tiles().any(|corner| {
            (corner.y..).zip(self.tile_bits(corner)).any(|(y, bits)| {
                let heat_of = |x: i32| self.tile_row(corner.with_y(y))[x as usize].heat;
                ones(bits.maybe_warm()).any(|x| heat_of(x).celsius() > celsius)
            })
        })
    }

    /// Calls back with the first place and the cells of each stretch of a row within an area, which
    /// must lie inside the world. Within one column of tiles, the rows come from the bottom up.
    #[inline]
    pub(crate) fn for_each_row_in(&self, area: IRect, mut visit: impl FnMut(IVec2, &[Cell])) {
        let mut x = area.min.x;
        while x < area.max.x {
            let first = x as usize % TILE;
            let length = (TILE - first).min((area.max.x - x) as usize);
            for start in (area.min.y..area.max.y).map(|y| IVec2::new(x, y)) {
                visit(start, &self.tile_row(start)[first..first + length]);
            }
            x += length as i32;
        }
    }

    pub(super) fn gates(&self) -> &[Gate] {
        &self.gates
    }

    /// Has moves reported to these gates from now on, and returns those that there were before.
    pub(crate) fn set_gates(&mut self, gates: Arc<[Gate]>) -> Arc<[Gate]> {
        std::mem::replace(&mut self.gates, gates)
    }

    /// The [`TILE`] cells of the tile's row that holds a place. The place must be inside the world.
    #[inline]
    fn tile_row(&self, at: IVec2) -> &[Cell] {
        &self.cells[self.row_index(at) * TILE..][..TILE]
    }

    #[inline]
    fn row_index(&self, at: IVec2) -> usize {
        at.x as usize / TILE * column_height(self.size) + at.y as usize
    }

    /// A bit for each cell of a column's row that has a flag. Above the top of the world, none has.
    #[inline]
    pub(super) fn bits(&self, column: usize, y: i32, flag: Flag) -> u64 {
        let row = column * column_height(self.size) + y as usize;
        if y < self.size.y { self.row_bits[row].cells(flag) } else { 0 }
    }

    /// The masks of the tile's row that holds a place, if that is inside the world.
    #[inline]
    pub(crate) fn row_bits(&self, at: IVec2) -> Option<&RowBits> {
        contains(self.size, at).then(|| &self.row_bits[self.row_index(at)])
    }

    /// The masks of the rows from a place of the world up to the top of its tile, or of the world.
    #[inline]
    pub(crate) fn tile_bits(&self, from: IVec2) -> &[RowBits] {
        let column = from.x as usize / TILE * column_height(self.size);
        let top = (from.y as usize + 1).next_multiple_of(TILE).min(self.size.y as usize);
        &self.row_bits[column + from.y as usize..column + top]
    }

    /// The lower left corner of each tile that has a cell for the next scan to look at.
    pub(crate) fn awake_tiles(&self) -> impl Iterator<Item = IVec2> {
        let columns =
            (0..).zip(self.columns.iter().zip(self.tiles.chunks(self.tiles_per_column())));
        columns.filter(|(_, (column, _))| column.is_active).flat_map(|(x, (_, tiles))| {
            let awake = (0..).zip(tiles).filter(|(_, tile)| tile.awake_rows != 0);
            awake.map(move |(y, _)| IVec2::new(x, y) * TILE as i32)
        })
    }

    /// Lets `change` read and write cells in any order, and then commits. It is for use outside the
    /// scan.
    #[inline(always)]
    pub(crate) fn edit(&mut self, change: impl FnOnce(&mut GridWriter)) {
        change(&mut self.writer());
        self.commit();
    }

    /// Makes many changes and commits them once, which saves time because each commit has to look
    /// at every tile of the active columns.
    pub(crate) fn batch(&mut self, changes: impl FnOnce(&mut Self)) {
        let was_batching = std::mem::replace(&mut self.is_batching, true);
        changes(self);
        self.is_batching = was_batching;
        self.commit();
    }

    /// The cells of a column, row by row, from the world's bottom.
    #[inline]
    pub(super) fn column(&self, column: usize) -> &[Cell] {
        &self.cells[column * column_height(self.size) * TILE..][..self.size.y as usize * TILE]
    }

    /// The cell at a place. Beyond the edge of the world there is wall.
    #[inline]
    pub(super) fn get_or_wall(&self, at: IVec2) -> Cell {
        self.get(at).unwrap_or(Cell::of(MaterialId::EDGE))
    }

    /// Changes the cells at some places, outside the scan. Places beyond the world are ignored.
    pub(crate) fn change(
        &mut self,
        places: impl IntoIterator<Item = IVec2>,
        mut change: impl FnMut(IVec2, Cell) -> Cell,
    ) {
        let size = self.size;
        let mut writer = self.writer();
        for at in places.into_iter().filter(|&at| contains(size, at)) {
            let old = writer.get(at);
            let new = change(at, old);
            if new != old {
                writer.set(at, new);
            }
        }
        self.commit();
    }

    /// Puts cells in places, outside the scan. Places beyond the world are ignored.
    pub(crate) fn place(&mut self, cells: impl IntoIterator<Item = (IVec2, Cell)>) {
        let size = self.size;
        let mut writer = self.writer();
        cells
            .into_iter()
            .filter(|&(at, _)| contains(size, at))
            .for_each(|(at, cell)| writer.set(at, cell));
        self.commit();
    }

    /// Whether the fluid has moved the liquid at a place in this tick.
    pub(crate) fn is_carried(&self, at: IVec2) -> bool {
        self.row_bits(at).is_some_and(|bits| bits.carried >> (at.x as usize % TILE) & 1 == 1)
    }

    /// Wakes some cells and marks their tiles as changed, although the cells stay as they are.
    pub(crate) fn touch(&mut self, places: &[IVec2]) {
        let cells: Vec<_> = places.iter().filter_map(|&at| Some((at, self.get(at)?))).collect();
        self.place(cells);
    }

    /// Whether a cell of an area may have changed after a revision.
    pub(crate) fn has_changed_in(&self, area: IRect, revision: u64) -> bool {
        let low = area.min.max(IVec2::ZERO) / TILE as i32;
        let high = (area.max.min(self.size) - 1) / TILE as i32;
        let tile = |x: i32, y: i32| &self.tiles[x as usize * self.tiles_per_column() + y as usize];
        self.was_reset_since(revision)
            || (low.x..=high.x).any(|x| (low.y..=high.y).any(|y| tile(x, y).revision > revision))
    }

    /// A number that grows whenever a cell changes. Code that mirrors the grid keeps it, and later
    /// asks what has changed since.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether the grid was reset after a revision, in which case a mirror of it must start again
    /// from empty.
    pub(crate) fn was_reset_since(&self, revision: u64) -> bool {
        self.reset_at > revision
    }

    /// The lower left corner and the cells, row by row, of each tile changed after a revision.
    ///
    /// The part of a tile that lies outside the world is empty.
    pub(crate) fn tiles_changed_since(
        &self,
        revision: u64,
    ) -> impl Iterator<Item = (IVec2, &[Cell])> {
        let per_column = self.tiles_per_column();
        let columns = if self.revision > revision { &self.columns[..] } else { &[] };
        let changed = (0..columns.len())
            .filter(move |&column| columns[column].revision > revision)
            .flat_map(move |column| column * per_column..(column + 1) * per_column)
            .filter(move |&index| self.tiles[index].revision > revision);
        changed.map(move |index| {
            let corner = IVec2::new((index / per_column) as i32, (index % per_column) as i32);
            (corner * TILE as i32, &self.cells[index * TILE * TILE..][..TILE * TILE])
        })
    }

    /// Every cell that is not empty, in an order that depends on the places alone.
    pub(crate) fn occupied(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        self.tiles_changed_since(0).flat_map(|(corner, cells)| occupied_in_tile(corner, cells))
    }

    /// How many tile rows, of [`TILE`] cells each, the next tick has to look at.
    pub(crate) fn awake_rows(&self) -> usize {
        let columns = self.columns.iter().zip(self.tiles.chunks(self.tiles_per_column()));
        let tiles = columns.filter(|(column, _)| column.is_active).flat_map(|(_, tiles)| tiles);
        tiles
            .filter(|tile| tile.awake_rows != 0)
            .map(|tile| tile.awake_rows.count_ones() as usize)
            .sum()
    }

    fn tiles_per_column(&self) -> usize {
        (column_height(self.size) / TILE).max(1)
    }

    /// Whether the next tick has to look at any cell of a square. `side` must be a power of two up
    /// to [`TILE`], and `corner` a multiple of it that lies inside the world.
    pub(crate) fn is_awake(&self, corner: IVec2, side: usize) -> bool {
        let first = corner.x as usize / TILE * column_height(self.size) + corner.y as usize;
        let columns = u64::MAX >> (TILE - side) << (corner.x as usize % TILE);
        self.tiles[first / TILE].awake_rows != 0
            && self.row_bits[first..][..side].iter().any(|row| row.awake & columns != 0)
    }

    /// Wakes every cell, so that the next tick scans the whole grid.
    #[cfg(test)]
    pub(crate) fn wake_all(&mut self) {
        let size = self.size;
        let mut writer = self.writer();
        for y in 0..size.y {
            for x in 0..size.x {
                let at = IVec2::new(x, y);
                writer.set(at, writer.get(at));
            }
        }
        self.commit();
    }

    /// Borrows every column for changes, to be followed by [`Self::commit`].
    pub(super) fn writer(&mut self) -> GridWriter<'_> {
        let Self { size, flag_table, cells, row_bits, tiles, columns, gates, .. } = self;
        GridWriter::new(*size, flag_table, gates, cells, row_bits, tiles, columns)
    }

    /// Ends a round of changes: gives the tiles that changed a new revision, and clears their `moved`
    /// and `new` bits.
    pub(super) fn commit(&mut self) {
        self.tidy(|tile| tile.touched);
    }

    /// The same after a scan, which has also put cells to sleep in tiles that did not change.
    pub(super) fn commit_scan(&mut self) {
        self.tidy(|_| true);
    }

    /// Commits, and lets the rows without an awake cell sleep in each tile that `needs_it`.
    fn tidy(&mut self, needs_it: impl Fn(&Tile) -> bool) {
        if self.is_batching {
            return;
        }
        let next = self.revision + 1;
        let per_column = self.tiles_per_column();
        for (index, column) in self.columns.iter_mut().enumerate().filter(|(_, it)| it.is_active) {
            let tiles = &mut self.tiles[index * per_column..][..per_column];
            let rows_by_tile = self.row_bits[index * per_column * TILE..].chunks_mut(TILE);
            column.is_active = false;
            // Whatever has changed or moved has also been woken, so sleeping tiles need nothing.
            let awake_tiles =
                tiles.iter_mut().zip(rows_by_tile).filter(|(tile, _)| tile.awake_rows != 0);
            for (tile, rows) in awake_tiles {
                let mut unvisited =
                    if needs_it(tile) { std::mem::take(&mut tile.awake_rows) } else { 0 };
                while unvisited != 0 {
                    let y = unvisited.trailing_zeros();
                    let row = &mut rows[y as usize];
                    row.moved = 0;
                    row.new = 0;
                    row.awake &= row.cells(Flag::Filled);
                    tile.awake_rows |= u64::from(row.awake != 0) << y;
                    unvisited &= unvisited - 1;
                }
                column.is_active |= tile.awake_rows != 0;
                if std::mem::take(&mut tile.touched) {
                    tile.revision = next;
                    column.revision = next;
                    self.revision = next;
                }
            }
        }
    }
}

/// The cells of a tile that are not empty, with their places.
pub(crate) fn occupied_in_tile(
    corner: IVec2,
    cells: &[Cell],
) -> impl Iterator<Item = (IVec2, Cell)> {
    let place = move |i: usize| corner + IVec2::new((i % TILE) as i32, (i / TILE) as i32);
    cells
        .iter()
        .enumerate()
        .filter(|(_, cell)| !cell.is_empty())
        .map(move |(i, cell)| (place(i), *cell))
}
