//! Changes cells in some columns of the grid, and wakes the cells around every change.

use std::ops::Range;

use bevy::math::{IRect, IVec2};

use super::row_bits::{Flag, FlagTable, FlankedRow, RowBits};
use super::tile::{self, Column, TILE, Tile};
use super::{Cell, Gate, Heat, MaterialId, Transfer};

/// Write access to a run of whole columns, addressed in world coordinates.
pub(crate) struct GridWriter<'a> {
    size: IVec2,
    column_height: usize,
    first_column: usize,
    /// The range of x that has been scanned in this tick, or is being scanned. Cells outside it
    /// have yet to move.
    pub(super) up_to_date: Range<i32>,
    flag_table: &'a FlagTable,
    gates: &'a [Gate],
    cells: &'a mut [Cell],
    row_bits: &'a mut [RowBits],
    tiles: &'a mut [Tile],
    columns: &'a mut [Column],
}

impl<'a> GridWriter<'a> {
    pub(super) fn new(
        size: IVec2,
        flag_table: &'a FlagTable,
        gates: &'a [Gate],
        cells: &'a mut [Cell],
        row_bits: &'a mut [RowBits],
        tiles: &'a mut [Tile],
        columns: &'a mut [Column],
    ) -> Self {
        Self {
            size,
            column_height: tile::column_height(size),
            first_column: 0,
            up_to_date: 0..size.x,
            flag_table,
            gates,
            cells,
            row_bits,
            tiles,
            columns,
        }
    }

    /// Returns a writer for these columns, and keeps only the columns to their right.
    pub(super) fn split_off(&mut self, columns: Range<usize>) -> Self {
        fn take<'a, T>(items: &mut &'a mut [T], range: Range<usize>) -> &'a mut [T] {
            let (head, rest) = std::mem::take(items).split_at_mut(range.end);
            *items = rest;
            &mut head[range.start..]
        }
        let own = columns.start - self.first_column..columns.end - self.first_column;
        let start = own.start * self.column_height;
        let end = own.end * self.column_height;
        self.first_column = columns.end;
        Self {
            first_column: columns.start,
            up_to_date: self.up_to_date.clone(),
            cells: take(&mut self.cells, start * TILE..end * TILE),
            row_bits: take(&mut self.row_bits, start..end),
            tiles: take(&mut self.tiles, start / TILE..end / TILE),
            columns: take(&mut self.columns, own),
            ..*self
        }
    }

    /// A writer for the same columns, which can be split up without using this one up.
    pub(super) fn reborrow(&mut self) -> GridWriter<'_> {
        GridWriter {
            up_to_date: self.up_to_date.clone(),
            cells: self.cells,
            row_bits: self.row_bits,
            tiles: self.tiles,
            columns: self.columns,
            ..*self
        }
    }

    pub(super) fn width(&self) -> i32 {
        self.size.x
    }

    pub(super) fn is_asleep(&self) -> bool {
        !self.columns.iter().any(|column| column.is_active)
    }

    pub(super) fn height(&self) -> i32 {
        self.size.y
    }

    #[inline]
    pub(super) fn contains(&self, at: IVec2) -> bool {
        tile::contains(self.size, at)
    }

    /// The cell at a place. Beyond the edge of the world there is wall.
    #[inline(always)]
    pub(crate) fn get(&self, at: IVec2) -> Cell {
        if self.contains(at) { self.cells[self.cell_index(at)] } else { Cell::of(MaterialId::EDGE) }
    }

    /// Reads the materials of a cell of the world and of the eight around it, bottom row first.
    ///
    /// It fills `around` in place: returning it would copy bytes just written, which stalls the
    /// CPU.
    #[inline(always)]
    pub(super) fn read_around(&self, at: IVec2, around: &mut [[MaterialId; 3]; 3]) {
        let is_inner =
            (1..TILE - 1).contains(&(at.x as usize % TILE)) && at.y > 0 && self.contains(at + 1);
        if !is_inner {
            return self.read_across_edges(at, around);
        }
        let rows = &self.cells[self.cell_index(at) - TILE - 1..][..2 * TILE + 3];
        for (nth, id) in around.as_flattened_mut().iter_mut().enumerate() {
            *id = rows[nth / 3 * TILE + nth % 3].material;
        }
    }

    #[inline(never)]
    fn read_across_edges(&self, at: IVec2, around: &mut [[MaterialId; 3]; 3]) {
        let is_inside = at.min_element() > 0 && self.contains(at + 1);
        for x in [0, 1, 2] {
            let lowest = at + IVec2::new(x as i32, 0) - 1;
            if is_inside {
                let column = &self.cells[self.cell_index(lowest)..][..=2 * TILE];
                (0..3).for_each(|y| around[y][x] = column[y * TILE].material);
            } else {
                (0..3).for_each(|y| around[y][x] = self.get(lowest + IVec2::Y * y as i32).material);
            }
        }
    }

    /// The materials on the four sides of a cell of the world.
    #[inline(always)]
    pub(super) fn materials_beside(&self, at: IVec2) -> [MaterialId; 4] {
        let mut around = Default::default();
        self.read_around(at, &mut around);
        [around[1][0], around[1][2], around[0][1], around[2][1]]
    }

    /// How many empty cells lie straight below a place, up to `most`.
    #[inline]
    pub(super) fn clear_below(&self, at: IVec2, most: i32) -> i32 {
        let column = at.x as usize / TILE;
        let x = at.x as usize % TILE;
        let is_clear = |row: &&RowBits| row.cells(Flag::Filled) >> x & 1 == 0;
        self.bits_below(column, at.y, most).iter().rev().take_while(is_clear).count() as i32
    }

    /// The masks of up to `most` rows below a column's row, with the lowest first.
    #[inline(always)]
    pub(super) fn bits_below(&self, column: usize, y: i32, most: i32) -> &[RowBits] {
        let row = self.row_index(column, y);
        &self.row_bits[row - most.min(y) as usize..row]
    }

    #[inline(always)]
    pub(super) fn bits(&self, column: usize, y: i32) -> &RowBits {
        &self.row_bits[self.row_index(column, y)]
    }

    /// A column's row and the row below it, which must be inside the world. A column that this writer
    /// lacks counts as empty, which only matters to cells outside its strip.
    #[inline(always)]
    pub(super) fn flanked_rows(&self, column: usize, y: i32) -> [FlankedRow<'_>; 2] {
        let with_below = |row: usize| self.row_bits.get(row.wrapping_sub(1)..)?.first_chunk();
        let row = self.row_index(column, y);
        let [left, own, right] =
            [row.wrapping_sub(self.column_height), row, row + self.column_height]
                .map(|row| with_below(row).unwrap_or(&[RowBits::EMPTY; 2]));
        [1, 0].map(|nth| FlankedRow { left: &left[nth], own: &own[nth], right: &right[nth] })
    }

    #[inline(always)]
    pub(super) fn cells(&self, column: usize, y: i32) -> &[Cell] {
        &self.cells[self.row_index(column, y) * TILE..][..TILE]
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, at: IVec2, cell: Cell) {
        self.write(at, cell);
        self.wake_around(at.x as usize / TILE, at.y, 1 << (at.x as usize % TILE));
    }

    #[inline(always)]
    pub(crate) fn swap(&mut self, a: IVec2, b: IVec2) {
        self.note_swap(a, b);
        self.swap_unnoted(a, b);
    }

    #[inline(always)]
    fn swap_unnoted(&mut self, a: IVec2, b: IVec2) {
        let cell = self.get(a);
        self.set(a, self.get(b));
        self.set(b, cell);
    }

    /// Swaps two cells of one pool, which may be far apart. If there are gates, both moves are added
    /// to `transfers`, for the caller to report to them.
    #[inline(always)]
    pub(crate) fn swap_in_pool(&mut self, a: IVec2, b: IVec2, transfers: &mut Vec<Transfer>) {
        self.note_transfer(a, b, transfers);
        self.note_transfer(b, a, transfers);
        self.swap_unnoted(a, b);
    }

    /// Records that the cell at `from` is about to go through its pool, if there are gates.
    #[inline(always)]
    pub(super) fn note_transfer(&self, from: IVec2, to: IVec2, transfers: &mut Vec<Transfer>) {
        if !self.gates.is_empty() {
            transfers.push(Transfer { from, to, material: self.get(from).material, cells: 1.0 });
        }
    }

    /// Tells the gates that the cell at `from` is about to move to `to`.
    #[inline(always)]
    pub(crate) fn note_move(&self, from: IVec2, to: IVec2) {
        if !self.gates.is_empty() {
            self.tell_gates(from, to);
        }
    }

    /// Tells the gates that two cells are about to change places.
    #[inline(always)]
    pub(super) fn note_swap(&self, a: IVec2, b: IVec2) {
        if !self.gates.is_empty() {
            self.tell_gates(a, b);
            self.tell_gates(b, a);
        }
    }

    #[cold]
    fn tell_gates(&self, from: IVec2, to: IVec2) {
        let material = self.get(from).material;
        self.gates.iter().for_each(|gate| gate.note_move(from, to, material));
    }

    pub(crate) fn gates(&self) -> &'a [Gate] {
        self.gates
    }

    /// Whether a turn in a column's row could cross a gate.
    #[inline(always)]
    pub(super) fn is_near_gate(&self, column: usize, y: i32) -> bool {
        let left = (column * TILE) as i32;
        self.gates.iter().any(|gate| gate.is_near(IRect::new(left, y, left + TILE as i32, y + 1)))
    }

    /// Marks the places of a tile that the fluid carries. `rows` gives a word for each row from the
    /// bottom, and rows that it leaves out get no marks.
    pub(crate) fn mark_carried(&mut self, corner: IVec2, rows: impl Iterator<Item = u64>) {
        let column = corner.x as usize / TILE;
        let first = self.row_index(column, corner.y);
        for (y, carried) in (0..TILE).zip(rows.chain(std::iter::repeat(0))) {
            // Liquid that the fluid no longer carries may have somewhere to fall, and a drain beside
            // it may now take it. So both are woken.
            let released =
                std::mem::replace(&mut self.row_bits[first + y].carried, carried) & !carried;
            if released != 0 {
                self.columns[column - self.first_column].is_active = true;
                self.wake_around(column, corner.y + y as i32, released);
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_carried(&self, at: IVec2) -> bool {
        self.row_bits[self.row_index_at(at)].carried >> (at.x as usize % TILE) & 1 == 1
    }

    #[inline(always)]
    fn write(&mut self, at: IVec2, cell: Cell) {
        let row = self.row_index_at(at);
        let x = at.x as usize % TILE;
        self.cells[row * TILE + x] = cell;
        self.row_bits[row].set_flags(x, self.flag_table.of(cell));
        self.tiles[row / TILE].touched = true;
        self.columns[at.x as usize / TILE - self.first_column].is_active = true;
    }

    /// Moves some cells of a column's row straight down into empty cells, and gives them a speed.
    #[inline(always)]
    pub(super) fn drop_cells(&mut self, column: usize, y: i32, cells: u64, steps: i32, speed: i16) {
        let from = self.row_index(column, y);
        let to = from - steps as usize;
        let (lower, upper) = self.cells.split_at_mut(from * TILE);
        let sources = &mut upper[..TILE];
        let targets = &mut lower[to * TILE..][..TILE];
        let mut rest = cells;
        while rest != 0 {
            let first = rest.trailing_zeros() as usize;
            let run = first..first + (rest >> first).trailing_ones() as usize;
            for (source, target) in sources[run.clone()].iter_mut().zip(&mut targets[run]) {
                *target = std::mem::take(source).with_speed(speed);
            }
            // Adding the lowest set bit carries through the lowest run of ones, which clears that
            // run.
            rest &= rest.wrapping_add(1 << first);
        }
        let (lower, upper) = self.row_bits.split_at_mut(from);
        upper[0].drop_into(&mut lower[to], cells);
        for (row, y) in [(from, y), (to, y - steps)] {
            self.tiles[row / TILE].touched = true;
            self.wake_around(column, y, cells);
        }
    }

    /// Changes a cell's temperature, and wakes only that cell.
    #[inline(always)]
    pub(crate) fn set_heat(&mut self, at: IVec2, heat: Heat) {
        let index = self.cell_index(at);
        let was = std::mem::replace(&mut self.cells[index].heat, heat);
        if was == Heat::ROOM || heat == Heat::ROOM {
            self.write(at, self.cells[index]);
        } else {
            // The cell was warm and still is, so its flags do not change and its column is already
            // active.
            self.tiles[index / (TILE * TILE)].touched = true;
        }
        self.wake(at);
    }

    /// Adds steps of [`Heat`] to a cell of the world.
    #[inline(always)]
    pub(super) fn add_heat(&mut self, at: IVec2, gain: i16) {
        self.set_heat(at, Heat(self.cells[self.cell_index(at)].heat.0.saturating_add(gain)));
    }

    /// The cells of the row below a column's row, and of that row itself. After swapping any, call
    /// [`Self::note_sinking`].
    #[inline(always)]
    pub(super) fn cells_and_below(&mut self, column: usize, y: i32) -> (&mut [Cell], &mut [Cell]) {
        let row = self.row_index(column, y);
        self.cells[(row - 1) * TILE..][..2 * TILE].split_at_mut(TILE)
    }

    /// Updates the masks after the grains `from` of a column's row have swapped with the water `to`
    /// in the row below, and marks both as moved. All the grains must have the same flags, and so
    /// must all the water.
    #[inline(always)]
    pub(super) fn note_sinking(&mut self, column: usize, y: i32, from: u64, to: u64) {
        let flags =
            |y, cells: u64| self.flag_table.of(self.cells(column, y)[cells.ilog2() as usize]);
        let changed = flags(y, from) ^ flags(y - 1, to);
        for (y, cells) in [(y, from), (y - 1, to)] {
            let row = self.row_index(column, y);
            self.row_bits[row].flip_flags(cells, changed);
            self.row_bits[row].moved |= cells;
            self.tiles[row / TILE].touched = true;
            self.wake_around(column, y, cells);
        }
    }

    #[inline]
    pub(super) fn has_moved(&self, at: IVec2) -> bool {
        self.row_bits[self.row_index_at(at)].moved >> (at.x as usize % TILE) & 1 == 1
    }

    /// Notes that the cell now at a place has had its turn in this tick.
    #[inline]
    pub(super) fn mark_moved(&mut self, at: IVec2) {
        self.row_bits[self.row_index_at(at)].moved |= 1 << (at.x as usize % TILE);
    }

    #[inline]
    pub(super) fn is_new(&self, at: IVec2) -> bool {
        self.contains(at)
            && self.row_bits[self.row_index_at(at)].new >> (at.x as usize % TILE) & 1 == 1
    }

    /// Notes that the cell at a place has come into being in this tick.
    #[inline]
    pub(super) fn mark_new(&mut self, at: IVec2) {
        self.row_bits[self.row_index_at(at)].new |= 1 << (at.x as usize % TILE);
    }

    /// Which rows of a column's tile may hold awake cells.
    #[inline]
    pub(super) fn awake_rows(&self, column: usize, bottom: i32) -> u64 {
        self.tiles[self.row_index(column, bottom) / TILE].awake_rows
    }

    /// The cells of a column's row that are awake and have not moved yet.
    #[inline]
    pub(super) fn due(&self, column: usize, y: i32) -> u64 {
        let bits = self.bits(column, y);
        bits.awake & !bits.moved & bits.cells(Flag::Filled)
    }

    #[inline]
    pub(super) fn put_to_sleep(&mut self, column: usize, y: i32, cells: u64) {
        self.row_bits[self.row_index(column, y)].awake &= !cells;
    }

    /// Wakes some cells for the next tick. Their row must already be among its tile's `awake_rows`.
    #[inline(always)]
    pub(super) fn keep_awake(&mut self, column: usize, y: i32, cells: u64) {
        self.row_bits[self.row_index(column, y)].awake |= cells;
    }

    #[inline(always)]
    pub(super) fn wake(&mut self, at: IVec2) {
        let row = self.row_index_at(at);
        self.row_bits[row].awake |= 1 << (at.x as usize % TILE);
        self.tiles[row / TILE].awake_rows |= 1 << (row % TILE);
    }

    /// Wakes some cells of a column's row, and the eight around each.
    #[inline(always)]
    fn wake_around(&mut self, column: usize, y: i32, cells: u64) {
        self.wake_three_rows(column, y, cells << 1 | cells | cells >> 1);
        let first_and_last = 1 | 1 << 63;
        if cells & first_and_last != 0 {
            self.wake_next_columns(column, y, cells);
        }
    }

    #[inline(never)]
    fn wake_next_columns(&mut self, column: usize, y: i32, cells: u64) {
        if cells & 1 != 0 && column > 0 {
            self.columns[column - 1 - self.first_column].is_active = true;
            self.wake_three_rows(column - 1, y, 1 << 63);
        }
        if cells >> 63 != 0 && (column + 1) * TILE < self.size.x as usize {
            self.columns[column + 1 - self.first_column].is_active = true;
            self.wake_three_rows(column + 1, y, 1);
        }
    }

    #[inline(always)]
    fn wake_three_rows(&mut self, column: usize, y: i32, cells: u64) {
        let row = self.row_index(column, y);
        let below = (y - 1) as usize % TILE;
        let crosses_tiles = below > TILE - 3;
        if crosses_tiles {
            return self.wake_across_tiles(row, y, cells);
        }
        self.row_bits[row - 1..row + 2].iter_mut().for_each(|bits| bits.awake |= cells);
        self.tiles[row / TILE].awake_rows |= 0b111 << below;
    }

    #[inline(never)]
    fn wake_across_tiles(&mut self, middle: usize, y: i32, cells: u64) {
        let lowest = middle - usize::from(y > 0);
        let highest = middle + usize::from(y + 1 < self.size.y);
        for row in lowest..=highest {
            self.row_bits[row].awake |= cells;
            self.tiles[row / TILE].awake_rows |= 1 << (row % TILE);
        }
    }

    #[inline(always)]
    fn row_index(&self, column: usize, y: i32) -> usize {
        (column - self.first_column) * self.column_height + y as u32 as usize
    }

    #[inline(always)]
    fn row_index_at(&self, at: IVec2) -> usize {
        self.row_index(at.x as u32 as usize / TILE, at.y)
    }

    #[inline]
    fn cell_index(&self, at: IVec2) -> usize {
        self.row_index_at(at) * TILE + at.x as usize % TILE
    }
}
