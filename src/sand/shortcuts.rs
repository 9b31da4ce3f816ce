//! Ways for the scan to deal with many cells of a span at once. None changes a result.

use bevy::math::IVec2;

use super::ahead::Ahead;
use super::patch::Laws;
use super::slab::Slab;
use super::span::Trait;
use super::{TILE, behaviour};

/// Those of some cells that could only sink, and that the dice hold back. Rolling for all at once
/// spares the processor a wrong guess for each.
#[inline(always)]
pub(super) fn held_back(slab: &Slab, column: usize, y: i32, cells: u64, laws: &Laws) -> u64 {
    let (span, Some(below)) = (slab.span(column, y), slab.spans_below(column, y, 1).first()) else {
        return 0;
    };
    let (mut rest, mut held) = (cells & span.borne_by(below) & !span.settled_on(below), 0);
    while rest != 0 && laws.takes_shortcuts {
        let x = rest.trailing_zeros();
        held |= u64::from(behaviour::is_held_back(
            laws,
            IVec2::new((column * TILE) as i32 + x as i32, y),
        )) << x;
        rest &= rest - 1;
    }
    held
}

/// If a plain cell's whole way down is clear, drops it along with those after it that fall alike.
///
/// None can get in another's way, so this is what their turns would do, one after the other.
#[inline(always)]
pub(super) fn fall_together(
    slab: &mut Slab,
    column: usize,
    y: i32,
    x: usize,
    ahead: &mut Ahead,
    laws: &Laws,
) -> bool {
    let (span, cells) = (slab.span(column, y), slab.row(column, y));
    let first = cells[x];
    let Some((speed, steps)) = behaviour::free_fall(first, laws).filter(|&(_, steps)| steps <= y)
    else {
        return false;
    };
    let in_the_way = slab
        .spans_below(column, y, steps)
        .iter()
        .fold(0, |any, span| any | span.cells(Trait::Filled));
    let is_free = span.cells(Trait::Plain) & !in_the_way;
    if is_free >> x & 1 == 0 {
        return false;
    }
    // A cell that is asleep ends the group too: the fall may wake it in time for its turn.
    let waiting = span.cells(Trait::Filled) & !span.moved;
    let mut group = ahead.before(waiting & !is_free) & waiting;
    if group != 0 {
        let nearby = &cells[group.trailing_zeros() as usize..=group.ilog2() as usize];
        if !first.moves_like_all(nearby) {
            let (mut rest, mut alike) = (*ahead, 0);
            while let Some(next) =
                rest.take(group).filter(|&next| first.moves_like_all(&cells[next..=next]))
            {
                alike |= 1 << next;
            }
            group = alike;
        }
    }
    ahead.bits &= !ahead.up_to(group);
    slab.drop_cells(column, y, group | 1 << x, steps, speed);
    true
}
