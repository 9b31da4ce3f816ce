//! Fast paths that handle many cells of a row at once, with the same result as single turns.

mod sinking;

use bevy::math::IVec2;

use super::bit_cursor::BitCursor;
use super::context::TickContext;
use super::row_bits::Flag;
use super::writer::GridWriter;
use super::{Heat, TILE, behaviour};
pub(super) use sinking::sink_together;

/// Skips the turns of the `hemmed_in` cells from `x` on that have nothing to do, as is true of most warm
/// ones. Returns the first that does need its turn, or `None` if another kind of cell comes before that.
#[inline(always)]
pub(super) fn skip_idle_cells(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    mut x: usize,
    hemmed_in: u64,
    cursor: &mut BitCursor,
    context: &TickContext,
) -> Option<usize> {
    let due = writer.due(column, y);
    let group = cursor.remaining_before(due & !hemmed_in) & due;
    let cells = writer.cells(column, y);
    let mut cool = 0;
    let busy = loop {
        let at = IVec2::new((column * TILE + x) as i32, y);
        if !behaviour::is_idle(writer, context, at, cells[x]) {
            break Some(x);
        }
        cool |= u64::from(cells[x].heat == Heat::ROOM) << x;
        let Some(next) = cursor.next_in(group) else { break None };
        x = next;
    };
    writer.put_to_sleep(column, y, cool);
    busy
}

/// Drops the cell at `x` if its way down is clear, together with the following cells that have the
/// same velocity. Returns whether it fell.
///
/// None of them can get in another's way, so the result is the same as that of their single turns.
#[inline(always)]
pub(super) fn fall_together(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    x: usize,
    cursor: &mut BitCursor,
    context: &TickContext,
) -> bool {
    let row = writer.bits(column, y);
    let cells = writer.cells(column, y);
    let first = cells[x];
    let Some((speed, steps)) =
        behaviour::free_fall(first, context).filter(|&(_, steps)| steps <= y)
    else {
        return false;
    };
    let in_the_way = writer
        .bits_below(column, y, steps)
        .iter()
        .fold(0, |any, row| any | row.cells(Flag::Filled));
    let is_free = row.free_to_fall() & !in_the_way;
    if is_free >> x & 1 == 0 {
        return false;
    }
    // A sleeping cell that cannot fall ends the group too, because the fall may wake it in time for
    // its turn.
    let waiting = row.cells(Flag::Filled) & !row.moved;
    let mut group = cursor.remaining_before(waiting & !is_free) & waiting;
    if group != 0 {
        let nearby = &cells[group.trailing_zeros() as usize..=group.ilog2() as usize];
        if !first.moves_like_all(nearby) {
            let mut rest = *cursor;
            let mut alike = 0;
            while let Some(next) =
                rest.next_in(group).filter(|&next| first.moves_like_all(&cells[next..=next]))
            {
                alike |= 1 << next;
            }
            group = alike;
        }
    }
    cursor.skip_past(group);
    writer.drop_cells(column, y, group | 1 << x, steps, speed);
    true
}
