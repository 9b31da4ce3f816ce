//! Cuts a wide world into vertical strips that threads can scan at the same time.
//!
//! Even strips go first, then odd ones, so two strips at work never touch. The cuts depend on the
//! world's width, the seed and the tick, never on the number of threads, and move every tick so
//! that no seam builds up. No cut is horizontal, so falling never crosses one.

use std::ops::Range;

use super::TILE;
use super::cell::MAX_STEPS;
use crate::tick::{Dice, Purpose};

/// Worlds up to this width are one strip, and so follow the scan order exactly.
const WIDEST_UNCUT: i32 = 256;
/// The width of a strip, in cells.
const WIDTH: i32 = 128;
/// How many cells beyond its strip a turn can reach: a cell's furthest move, and the neighbour that
/// it then wakes.
const MARGIN: i32 = MAX_STEPS as i32 + 1;
// Two strips that are scanned at the same time must never reach into the same column.
const _: () = assert!(WIDTH >= 2 * MARGIN + TILE as i32);

/// The x ranges of the strips in one of a tick's two passes, left to right.
pub(super) fn strips(
    world_width: i32,
    pass: i32,
    dice: Dice,
) -> impl Iterator<Item = Range<i32>> + Send {
    let is_cut = world_width > WIDEST_UNCUT;
    let width = if is_cut { WIDTH } else { WIDEST_UNCUT };
    let shift =
        if is_cut { (dice.roll(Purpose::STRIP_CUTS, 0) % (2 * WIDTH as u64)) as i32 } else { 0 };
    (pass * width - shift..world_width)
        .step_by(2 * width as usize)
        .map(move |start| start.max(0)..(start + width).min(world_width))
        .filter(|strip| !strip.is_empty())
}

/// The columns that hold an x range.
pub(super) fn columns(xs: &Range<i32>) -> Range<usize> {
    xs.start as usize / TILE..(xs.end as usize).div_ceil(TILE)
}

/// The columns that scanning a strip can read or write.
pub(super) fn columns_in_reach(strip: &Range<i32>, world_width: i32) -> Range<usize> {
    columns(&((strip.start - MARGIN).max(0)..(strip.end + MARGIN).min(world_width)))
}
