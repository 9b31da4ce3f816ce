//! Fast paths that handle many cells of a row at once, with the same result as single turns.

use bevy::math::IVec2;

use super::bit_cursor::BitCursor;
use super::context::TickContext;
use super::row_bits::{Flag, MIDDLE};
use super::writer::GridWriter;
use super::{Heat, TILE, behaviour};
use crate::algorithms::ones;
use crate::tick::Purpose;

/// Skips the turn of a resting cell that is settled, or that fails this tick's roll to sink.
/// Returns whether it did. The masks of a row cannot see into the next column, but this can, so it
/// also serves the cells at a tile's edge.
#[inline(always)]
pub(super) fn skip_turn(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    x: usize,
    context: &TickContext,
) -> bool {
    let at = IVec2::new((column * TILE + x) as i32, y);
    let is_resting = writer.bits(column, y).cells(Flag::Resting) >> x & 1 != 0;
    if !is_resting || at.min_element() == 0 || !writer.contains(at + IVec2::X) {
        return false;
    }
    let row = writer.bits_around(at);
    let below = writer.bits_around(at - IVec2::Y);
    if row.settled_on(&below) & MIDDLE != 0 {
        return true;
    }
    let waits = row.supported_by(&below) & MIDDLE != 0 && behaviour::is_held_back(context, at);
    writer.keep_awake(column, y, u64::from(waits) << x);
    waits
}

/// Skips the turns of the solids from `x` on that have nothing to do, as is true of most warm ones.
/// Returns the first solid that does need its turn, or `None` if another kind of cell comes before
/// that.
#[inline(always)]
pub(super) fn skip_idle_solids(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    mut x: usize,
    cursor: &mut BitCursor,
    context: &TickContext,
) -> Option<usize> {
    let due = writer.due(column, y);
    let solids = cursor.remaining_before(due & !writer.bits(column, y).solids()) & due;
    let cells = writer.cells(column, y);
    let mut cool = 0;
    let busy = loop {
        let at = IVec2::new((column * TILE + x) as i32, y);
        if !behaviour::is_idle_solid(writer, context, at, cells[x]) {
            break Some(x);
        }
        cool |= u64::from(cells[x].heat == Heat::ROOM) << x;
        let Some(next) = cursor.next_in(solids) else { break None };
        x = next;
    };
    writer.put_to_sleep(column, y, cool);
    busy
}

/// Takes the turns of all the `grains` that remain in a cursor, which must lie on still water and
/// so can only sink.
///
/// Each grain changes where the next can go, so they still go one by one. But they do so in a few
/// masks and without a branch, and the row's flags are changed once for all of them.
#[inline(always)]
pub(super) fn sink_together(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    grains: BitCursor,
    context: &TickContext,
) {
    let row = *writer.bits(column, y);
    let below = *writer.bits(column, y - 1);
    let mut floor = Floor {
        water: below.liquids(),
        firm_above: row.cells(Flag::Firm),
        firm: below.cells(Flag::Firm),
    };
    let has_way = floor.ways().into_iter().fold(0, |any, way| any | way);
    let place = |x: usize| IVec2::new((column * TILE + x) as i32, y);
    let (lower_cells, cells) = writer.cells_and_below(column, y);

    let mut heavy = 0;
    let mut lucky = BitCursor { remaining: 0, ..grains };
    for x in ones(grains.remaining).map(|x| x as usize % TILE) {
        let chance = context.sinking_chances[cells[x].material.index()];
        heavy |= u64::from(chance > 0.0) << x;
        lucky.remaining |=
            u64::from(context.dice.fraction_at(Purpose::SINK, place(x)) < chance) << x;
    }
    while let Some(x) = lucky.next_in(u64::MAX) {
        let open = floor.ways().map(|way| way >> x & 1 != 0);
        let to =
            x.wrapping_add_signed(behaviour::sinking_way(context.dice, place(x), open) as isize);
        // A cell of water is displaced only once in a tick, so a grain above one that has moved has
        // to wait.
        let sinks = (floor.water & !below.moved) >> to & 1 != 0;
        floor.sink(u64::from(sinks) << x, u64::from(sinks) << to);
        cells[x % TILE].swap_if(sinks, &mut lower_cells[to % TILE]);
    }

    writer.put_to_sleep(column, y, grains.remaining);
    writer.keep_awake(column, y, heavy & has_way);
    let left = row.cells(Flag::Firm) & !floor.firm_above;
    if left != 0 {
        writer.note_sinking(column, y, left, floor.firm & !below.cells(Flag::Firm));
    }
}

/// Masks of the row under some sinking grains.
struct Floor {
    water: u64,
    firm: u64,
    /// The firm cells of the grains' own row.
    firm_above: u64,
}

impl Floor {
    /// Three masks of the row above: the places from which a grain could sink to the left, straight
    /// down, and to the right.
    #[inline(always)]
    fn ways(&self) -> [u64; 3] {
        // Water cannot pass between two firm cells that touch at a corner.
        let left = self.water << 1 & !(self.firm & self.firm_above << 1);
        let right = self.water >> 1 & !(self.firm & self.firm_above >> 1);
        [left, self.water, right]
    }

    #[inline(always)]
    fn sink(&mut self, from: u64, to: u64) {
        self.firm_above &= !from;
        self.firm |= to;
        self.water &= !to;
    }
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
