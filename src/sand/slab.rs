//! Write access to some columns of the grid. Every change wakes the cells around it.

use std::ops::Range;

use bevy::math::IVec2;

use super::grid::{self, Span, TILE, Tile};
use super::{Cell, Heat, MaterialId};

/// A run of whole columns, addressed in world coordinates.
pub(super) struct Slab<'a> {
    size: IVec2,
    column_height: usize,
    first_column: usize,
    /// The x range beyond which cells have yet to move in this tick.
    pub up_to_date: Range<i32>,
    cells: &'a mut [Cell],
    spans: &'a mut [Span],
    tiles: &'a mut [Tile],
}

impl<'a> Slab<'a> {
    pub(super) fn new(
        size: IVec2,
        cells: &'a mut [Cell],
        spans: &'a mut [Span],
        tiles: &'a mut [Tile],
    ) -> Self {
        Self {
            size,
            column_height: grid::column_height(size),
            first_column: 0,
            up_to_date: 0..size.x,
            cells,
            spans,
            tiles,
        }
    }

    /// Gives away these columns and keeps the ones to their right.
    pub(super) fn split_off(&mut self, columns: Range<usize>) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], range: Range<usize>) -> &'a mut [T] {
            let (head, rest) = std::mem::take(items).split_at_mut(range.end);
            *items = rest;
            &mut head[range.start..]
        }
        let [start, end] =
            [columns.start, columns.end].map(|c| (c - self.first_column) * self.column_height);
        self.first_column = columns.end;
        Self {
            first_column: columns.start,
            up_to_date: self.up_to_date.clone(),
            cells: take(&mut self.cells, start * TILE..end * TILE),
            spans: take(&mut self.spans, start..end),
            tiles: take(&mut self.tiles, start / TILE..end / TILE),
            ..*self
        }
    }

    pub(super) fn height(&self) -> i32 {
        self.size.y
    }

    #[inline]
    pub(super) fn contains(&self, at: IVec2) -> bool {
        grid::contains(self.size, at)
    }

    /// The cell at a place. Beyond the edge of the world there is wall.
    #[inline]
    pub(super) fn get(&self, at: IVec2) -> Cell {
        if self.contains(at) { self.cells[self.cell_index(at)] } else { Cell::of(MaterialId::EDGE) }
    }

    /// How many empty cells lie straight below a place, up to `most`.
    #[inline]
    pub(super) fn clear_below(&self, at: IVec2, most: i32) -> i32 {
        let (index, most) = (self.cell_index(at), most.min(at.y));
        let column = &self.cells[index - most as usize * TILE..index];
        column.rchunks_exact(TILE).take_while(|row| row[0].is_empty()).count() as i32
    }

    #[inline(always)]
    pub(super) fn set(&mut self, at: IVec2, cell: Cell) {
        self.cells[self.cell_index(at)] = cell;
        self.tiles[self.span_index(at) / TILE].touched = true;
        self.wake_around(at);
    }

    /// Changes a cell's temperature, and wakes only that cell.
    #[inline]
    pub(super) fn set_heat(&mut self, at: IVec2, heat: Heat) {
        self.cells[self.cell_index(at)].heat = heat;
        self.tiles[self.span_index(at) / TILE].touched = true;
        self.wake(at);
    }

    #[inline]
    pub(super) fn has_moved(&self, at: IVec2) -> bool {
        self.spans[self.span_index(at)].moved >> (at.x as usize % TILE) & 1 == 1
    }

    /// Notes that the cell now at a place has had its turn in this tick.
    #[inline]
    pub(super) fn mark_moved(&mut self, at: IVec2) {
        self.spans[self.span_index(at)].moved |= 1 << (at.x as usize % TILE);
    }

    /// Which rows of a column's tile may hold awake cells.
    #[inline]
    pub(super) fn awake_rows(&self, column: usize, bottom: i32) -> u64 {
        self.tiles[self.span_index(IVec2::new((column * TILE) as i32, bottom)) / TILE].awake_rows
    }

    /// The cells of a column's row that are awake and have not moved yet.
    #[inline]
    pub(super) fn due(&self, column: usize, y: i32) -> u64 {
        let span = self.spans[self.span_index(IVec2::new((column * TILE) as i32, y))];
        span.awake & !span.moved
    }

    #[inline]
    pub(super) fn put_to_sleep(&mut self, at: IVec2) {
        self.spans[self.span_index(at)].awake &= !(1 << (at.x as usize % TILE));
    }

    #[inline]
    pub(super) fn wake(&mut self, at: IVec2) {
        let span = self.span_index(at);
        self.spans[span].awake |= 1 << (at.x as usize % TILE);
        self.tiles[span / TILE].awake_rows |= 1 << (span % TILE);
    }

    /// Wakes a cell and the eight around it.
    #[inline]
    fn wake_around(&mut self, at: IVec2) {
        let (left, below) = ((at.x - 1) as usize % TILE, (at.y - 1) as usize % TILE);
        if left > TILE - 3 || below > TILE - 3 {
            return self.wake_across_tiles(at);
        }
        let span = self.span_index(at);
        for span in &mut self.spans[span - 1..span + 2] {
            span.awake |= 0b111 << left;
        }
        self.tiles[span / TILE].awake_rows |= 0b111 << below;
    }

    #[inline(never)]
    fn wake_across_tiles(&mut self, centre: IVec2) {
        for y in (centre.y - 1).max(0)..(centre.y + 2).min(self.size.y) {
            for x in (centre.x - 1).max(0)..(centre.x + 2).min(self.size.x) {
                self.wake(IVec2::new(x, y));
            }
        }
    }

    #[inline]
    fn span_index(&self, at: IVec2) -> usize {
        (at.x as usize / TILE - self.first_column) * self.column_height + at.y as usize
    }

    #[inline]
    fn cell_index(&self, at: IVec2) -> usize {
        self.span_index(at) * TILE + at.x as usize % TILE
    }
}
