//! Visits the awake cells, bottom row first, in the order that a scan of every cell would.

use std::cmp::Reverse;
use std::ops::Range;

use bevy::prelude::*;

use super::ahead::Ahead;
use super::patch::Laws;
use super::shortcuts::{fall_together, held_back};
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
        let mut jobs: Vec<_> = strips::strips(width, pass, laws.dice)
            .map(|strip| (rest.split_off(strips::columns_in_reach(&strip, width)), strip))
            .filter(|(slab, _)| !slab.is_asleep())
            .collect();
        // The narrow strips at the edges go last, to even out the threads' shares.
        jobs.sort_by_key(|(_, strip)| Reverse(strip.len()));
        workers.for_each(jobs.into_iter(), |(mut slab, strip)| {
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
    if slab.due(column, y) & ahead.bits == 0 {
        return;
    }
    // They sleep through this scan unless a neighbour changes, and roll again in the next.
    let held_back = held_back(slab, column, y, slab.due(column, y) & ahead.bits, laws);
    slab.put_to_sleep(column, y, held_back);
    loop {
        let (span, below) = (slab.span(column, y), slab.spans_below(column, y, 1).first());
        let (settled, unsupported) = match below.filter(|_| laws.takes_shortcuts) {
            Some(below) => {
                (span.settled_on(below), span.cells(Trait::Plain) & !below.cells(Trait::Filled))
            }
            None => (0, 0),
        };
        let due = slab.due(column, y) & !settled;
        slab.put_to_sleep(column, y, settled & ahead.bits);
        let Some(x) = ahead.take(due) else { break };
        if unsupported >> x & 1 == 0 || !fall_together(slab, column, y, x, &mut ahead, laws) {
            slab.put_to_sleep(column, y, 1 << x);
            behaviour::take_turn(slab, laws, IVec2::new((column * TILE + x) as i32, y));
        }
    }
    slab.keep_awake(column, y, held_back);
}
