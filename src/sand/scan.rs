//! Visits the awake cells, bottom row first, in the order that a scan of every cell would.

use std::ops::Range;

use bevy::prelude::*;

use super::patch::{Laws, Patch};
use super::slab::Slab;
use super::{Grid, Materials, SandRules, TILE, behaviour, strips};
use crate::sim::{Clock, Workers, bits_within};

/// With fewer awake spans than this, waking a thread costs more than it saves.
const SPANS_WORTH_THREADS: usize = 1024;

pub(super) fn move_cells(
    mut grid: ResMut<Grid>,
    materials: Res<Materials>,
    rules: Res<SandRules>,
    clock: Res<Clock>,
    workers: Res<Workers>,
) {
    let awake = grid.awake_spans();
    if awake == 0 {
        return;
    }
    let workers = workers.only_if(awake >= SPANS_WORTH_THREADS);
    let laws = Laws::new(&materials, *rules, *clock);
    let width = grid.size().x;
    for pass in 0..2 {
        let mut rest = grid.slab();
        let jobs = strips::strips(width, pass, laws.dice)
            .map(|strip| (rest.split_off(strips::columns_in_reach(&strip, width)), strip));
        workers.for_each(jobs, |(mut slab, strip)| {
            if pass == 0 {
                slab.up_to_date = strip.clone();
            }
            scan_strip(&mut slab, &strip, &laws);
        });
    }
    grid.commit();
}

fn scan_strip(slab: &mut Slab, strip: &Range<i32>, laws: &Laws) {
    for bottom in (0..slab.height()).step_by(TILE) {
        let mut rows_ahead = u64::MAX;
        loop {
            // Read afresh after every row, which may have woken the next.
            let awake = strips::columns(strip)
                .fold(0, |rows, column| rows | slab.awake_rows(column, bottom));
            let Some(row) = take_lowest(awake, &mut rows_ahead) else { break };
            let y = bottom + row;
            if laws.runs_rightwards(y) {
                strips::columns(strip)
                    .for_each(|column| scan_span(slab, strip, column, y, laws, take_lowest));
            } else {
                strips::columns(strip)
                    .rev()
                    .for_each(|column| scan_span(slab, strip, column, y, laws, take_highest));
            }
        }
    }
}

#[inline(always)]
fn scan_span(
    slab: &mut Slab,
    strip: &Range<i32>,
    column: usize,
    y: i32,
    laws: &Laws,
    take_next: impl Fn(u64, &mut u64) -> Option<i32>,
) {
    let left = (column * TILE) as i32;
    // Bits beyond the world's edge can be woken too, and must be put back to sleep.
    let end = if slab.contains(IVec2::new(strip.end, 0)) { strip.end } else { left + TILE as i32 };
    let mut cells_ahead = bits_within(left, strip.start..end);
    while let Some(offset) = take_next(slab.due(column, y), &mut cells_ahead) {
        let at = IVec2::new(left + offset, y);
        slab.put_to_sleep(at);
        if slab.contains(at) {
            behaviour::take_turn(&mut Patch::new(slab, laws, at));
        }
    }
}

/// The lowest bit set in both; `ahead` keeps only the bits above it.
#[inline(always)]
fn take_lowest(bits: u64, ahead: &mut u64) -> Option<i32> {
    let bit = std::num::NonZeroU64::new(bits & *ahead)?.trailing_zeros();
    *ahead &= !1 << bit;
    Some(bit as i32)
}

/// The highest bit set in both; `ahead` keeps only the bits below it.
#[inline(always)]
fn take_highest(bits: u64, ahead: &mut u64) -> Option<i32> {
    let bit = (bits & *ahead).checked_ilog2()?;
    *ahead &= (1 << bit) - 1;
    Some(bit as i32)
}
