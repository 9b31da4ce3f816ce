//! The tiles and columns that the grid is stored in, and the summaries that let a tick skip them.

use bevy::math::{IRect, IVec2};
use bytemuck::Zeroable;

/// The width of a column and the side of a tile, in cells. It lets a row of a tile be the bits of
/// one `u64`.
pub(crate) const TILE: usize = 64;

/// A summary of one [`TILE`] by [`TILE`] square of a column.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Tile {
    /// A bit for each row that may hold an awake cell.
    pub awake_rows: u64,
    /// Whether a cell has changed since the grid last committed its changes.
    pub touched: bool,
    /// The grid's revision when a cell here last changed.
    pub revision: u64,
}

/// A summary of all the tiles of a column, so that a large world at rest costs next to nothing.
#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Column {
    /// Whether any of the column's tiles may be awake or touched.
    pub is_active: bool,
    /// The latest revision of any of the column's tiles.
    pub revision: u64,
}

/// The number of rows that are stored for each column: the world's height, rounded up to whole
/// tiles.
#[inline]
pub(super) fn column_height(size: IVec2) -> usize {
    (size.y as usize).next_multiple_of(TILE)
}

#[inline]
pub(super) fn contains(size: IVec2, at: IVec2) -> bool {
    (at.x as u32) < size.x as u32 && (at.y as u32) < size.y as u32
}

/// The column and the row of each tile of the world that a rectangle of cells touches.
pub(crate) fn tiles_in(rect: IRect, world_size: IVec2) -> impl Iterator<Item = [i32; 2]> {
    let rect = rect.intersect(IRect::from_corners(IVec2::ZERO, world_size));
    let first = rect.min / TILE as i32;
    let end = if rect.is_empty() { first } else { (rect.max - 1) / TILE as i32 + 1 };
    (first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |y| [x, y]))
}
