//! Visits the awake cells, bottom row first, in the order that a scan of every cell would.

use std::ops::Range;

use bevy::prelude::*;

use super::patch::{Laws, Patch};
use super::slab::Slab;
use super::span::Trait;
use super::{Grid, Materials, SandRules, TILE, behaviour, strips};
use crate::sim::{Clock, Vectors, Workers, bits_within};

/// With fewer awake spans than this, waking a thread costs more than it saves.
const SPANS_WORTH_THREADS: usize = 1024;

pub(super) fn move_cells(
    mut grid: ResMut<Grid>,
    materials: Res<Materials>,
    rules: Res<SandRules>,
    clock: Res<Clock>,
    workers: Res<Workers>,
    vectors: Res<Vectors>,
) {
    let awake = grid.awake_spans();
    if awake == 0 {
        return;
    }
    let workers = workers.only_if(awake >= SPANS_WORTH_THREADS);
    // The scalar path takes every turn singly, and so checks the shortcuts.
    let laws = Laws::new(&materials, *rules, *clock, vectors.0.is_some());
    let width = grid.size().x;
    for pass in 0..2 {
        let mut rest = grid.slab();
        let jobs = strips::strips(width, pass, laws.dice)
            .map(|strip| (rest.split_off(strips::columns_in_reach(&strip, width)), strip))
            .filter(|(slab, _)| !slab.is_asleep());
        workers.for_each(jobs, |(mut slab, strip)| {
            if pass == 0 {
                slab.up_to_date = strip.clone();
            }
            vectors.widen(
                #[inline(always)]
                || scan_strip(&mut slab, &strip, &laws),
            );
        });
    }
    grid.commit();
}

#[inline(always)]
fn scan_strip(slab: &mut Slab, strip: &Range<i32>, laws: &Laws) {
    let columns = strips::columns(strip);
    for bottom in (0..slab.height()).step_by(TILE) {
        let mut rows = Ahead { bits: u64::MAX, ascends: true };
        // Read afresh after every row, which may have woken the next.
        while let Some(row) = rows
            .take(columns.clone().fold(0, |rows, column| rows | slab.awake_rows(column, bottom)))
        {
            let y = bottom + row as i32;
            let ascends = laws.runs_rightwards(y);
            for nth in 0..columns.len() {
                let column = if ascends { columns.start + nth } else { columns.end - 1 - nth };
                let bits = bits_within((column * TILE) as i32, strip.clone());
                scan_span(slab, column, y, Ahead { bits, ascends }, laws);
            }
        }
    }
}

#[inline(always)]
fn scan_span(slab: &mut Slab, column: usize, y: i32, mut ahead: Ahead, laws: &Laws) {
    while slab.due(column, y) & ahead.bits != 0 {
        let (span, below) = (slab.span(column, y), slab.spans_below(column, y, 1).first());
        let (settled, unsupported) = match below.filter(|_| laws.takes_shortcuts) {
            Some(below) => {
                (span.settled_on(below), span.cells(Trait::Plain) & !below.cells(Trait::Filled))
            }
            None => (0, 0),
        };
        slab.put_to_sleep(column, y, settled & ahead.bits);
        let Some(x) = ahead.take(slab.due(column, y)) else { break };
        if unsupported >> x & 1 == 0 || !fall_together(slab, column, y, x, &mut ahead, laws) {
            slab.put_to_sleep(column, y, 1 << x);
            let at = IVec2::new((column * TILE + x) as i32, y);
            behaviour::take_turn(&mut Patch::new(slab, laws, at));
        }
    }
}

/// If a plain cell's whole way down is clear, drops it along with those after it that fall alike.
///
/// None can get in another's way, so this is what their turns would do, one after the other.
#[inline(always)]
fn fall_together(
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

/// The bits of a word that a scan in one direction has yet to pass.
#[derive(Clone, Copy)]
struct Ahead {
    bits: u64,
    ascends: bool,
}

impl Ahead {
    /// Goes on to the next of some bits.
    #[inline(always)]
    fn take(&mut self, wanted: u64) -> Option<usize> {
        let wanted = std::num::NonZeroU64::new(wanted & self.bits)?;
        let bit = if self.ascends { wanted.trailing_zeros() } else { wanted.ilog2() };
        self.bits &= if self.ascends { !1 << bit } else { (1 << bit) - 1 };
        Some(bit as usize)
    }

    /// What lies ahead of it, short of the next of some bits.
    #[inline(always)]
    fn before(mut self, stops: u64) -> u64 {
        let all = self.bits;
        self.take(stops).map_or(all, |stop| all & !self.bits & !(1 << stop))
    }

    /// The bits from its side of the word up to the last of some.
    #[inline(always)]
    fn up_to(self, passed: u64) -> u64 {
        if self.ascends {
            u64::MAX.unbounded_shr(passed.leading_zeros())
        } else {
            u64::MAX.unbounded_shl(passed.trailing_zeros())
        }
    }
}
