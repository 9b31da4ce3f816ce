//! Gives each awake cell its turn, bottom row first, in the order that a scan of every cell would.

use std::cmp::Reverse;
use std::ops::Range;

use bevy::prelude::*;
use fearless_simd::dispatch;

use super::bit_cursor::BitCursor;
use super::context::TickContext;
use super::fast_paths::{fall_together, sink_together, skip_idle_cells};
use super::row_bits::Flag;
use super::writer::GridWriter;
use super::{
    Disturbances, FlowState, Grid, GrowthPermits, LooseSolids, Materials, SandRules, TILE,
    behaviour, strips,
};
use crate::algorithms::{SimdLevel, Workers, bits_within, ones};
use crate::tick::Clock;

/// With fewer awake rows than this, waking a thread costs more than it saves.
pub(super) const ROWS_WORTH_THREADS: usize = 192;

/// Scans the even strips of the world, shared between threads, and then the odd ones. Reactions
/// that reach beyond a strip come last.
pub(super) fn move_cells(
    mut grid: ResMut<Grid>,
    materials: Res<Materials>,
    rules: Res<SandRules>,
    flow: Res<FlowState>,
    loose_solids: Res<LooseSolids>,
    growth_permits: Res<GrowthPermits>,
    mut disturbances: ResMut<Disturbances>,
    clock: Res<Clock>,
    workers: Res<Workers>,
    simd_level: Res<SimdLevel>,
) {
    disturbances.begin_scan();
    let awake = grid.awake_rows();
    if awake == 0 {
        return;
    }
    let workers = workers.only_if(awake >= ROWS_WORTH_THREADS);
    let chances = behaviour::sinking_chances(&materials);
    let mut context = TickContext::new(&materials, *rules, *clock, *simd_level, chances);
    context.has_flow = flow.is_on;
    context.has_loose_solids = loose_solids.0;
    context.disturbances = Some(&disturbances);
    context.growth_permits = Some(&growth_permits);
    let width = grid.size().x;
    for pass in 0..2 {
        let mut rest = grid.writer();
        let mut jobs: Vec<_> = strips::strips(width, pass, context.dice)
            .map(|strip| (rest.split_off(strips::columns_in_reach(&strip, width)), strip))
            .filter(|(writer, _)| !writer.is_asleep())
            .collect();
        // The narrow strips at the edges go last, to even out the threads' shares.
        jobs.sort_by_key(|(_, strip)| Reverse(strip.len()));
        workers.for_each(jobs.into_iter(), |(mut writer, strip)| {
            if pass == 0 {
                writer.up_to_date = strip.clone();
            }
            simd_level.widen(
                #[inline(always)]
                || scan_strip(&mut writer, &strip, &context),
            );
        });
    }
    behaviour::react_under_pools(&mut grid.writer(), &context);
    grid.commit_scan();
}

#[inline(always)]
fn scan_strip(writer: &mut GridWriter, strip: &Range<i32>, context: &TickContext) {
    let columns = strips::columns(strip);
    for bottom in (0..writer.height()).step_by(TILE) {
        columns.clone().for_each(|column| fetch_awake_cells(writer, column, bottom));
        let mut rows = BitCursor { remaining: u64::MAX, ascends: true };
        loop {
            // The awake rows are read afresh after every row, because its cells may have woken the
            // next.
            let awake_rows =
                columns.clone().fold(0, |any, column| any | writer.awake_rows(column, bottom));
            let Some(row) = rows.next_in(awake_rows) else { break };
            let y = bottom + row as i32;
            let ascends = context.runs_rightwards(y);
            for nth in 0..columns.len() {
                let column = if ascends { columns.start + nth } else { columns.end - 1 - nth };
                let remaining = bits_within((column * TILE) as i32, strip.clone());
                scan_row(writer, column, y, BitCursor { remaining, ascends }, context);
            }
        }
    }
}

/// Reads a byte from each cache line of a tile that has a cell which is due. These reads wait for
/// memory all at once, where the turns, which depend on each other, would wait for one line after another.
#[inline(always)]
fn fetch_awake_cells(writer: &GridWriter, column: usize, bottom: i32) {
    // A cache line has 64 bytes, and so a cell for each bit of one byte of a mask.
    const CELLS_IN_LINE: usize = u8::BITS as usize;
    let mut read = 0;
    for y in ones(writer.awake_rows(column, bottom)).map(|row| bottom + row) {
        let due = writer.due(column, y);
        let cells = writer.cells(column, y);
        let first_due = due.trailing_zeros() as usize % TILE;
        for (line, due) in due.to_le_bytes().into_iter().enumerate() {
            read ^= cells[if due != 0 { line * CELLS_IN_LINE } else { first_due }].shade;
        }
    }
    std::hint::black_box(read);
}

/// The cells of a row that are not falling, by what they can do. [`FlankedRow`](super::row_bits::FlankedRow)
/// explains each.
#[derive(Default)]
struct StillCells {
    settled: u64,
    hemmed_in: u64,
    supported: u64,
    sinking: u64,
}

impl StillCells {
    /// Finds none unless one is awake among the `remaining` cells, so that a row in free fall need not
    /// read the columns beside it.
    #[inline(always)]
    fn of(writer: &GridWriter, column: usize, y: i32, remaining: u64) -> Self {
        let row = writer.bits(column, y);
        let still = row.cells(Flag::Resting) | row.cells(Flag::InPool) | row.solids();
        if still & row.awake & remaining == 0 {
            return default();
        }
        let [row, below] = writer.flanked_rows(column, y);
        let settled = row.settled_on(below);
        Self {
            settled,
            hemmed_in: row.hemmed_in_on(below),
            supported: row.supported_by(below),
            sinking: row.grains_on_still_water(below) & !settled,
        }
    }
}

/// Takes the turns of the awake cells in one row of a column, by a fast path where one applies.
#[inline(always)]
fn scan_row(
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    mut cursor: BitCursor,
    context: &TickContext,
) {
    if writer.due(column, y) & cursor.remaining == 0 {
        return;
    }
    // Only single turns report to the gates.
    let vectors = context.simd_level.0;
    let moves_together = vectors.is_some() && y > 0 && !writer.is_near_gate(column, y);
    while writer.due(column, y) & cursor.remaining != 0 {
        let row = writer.bits(column, y);
        let below = writer.bits_below(column, y, 1).first().filter(|_| moves_together);
        let unsupported = below.map_or(0, |below| row.free_to_fall() & !below.cells(Flag::Filled));
        let StillCells { settled, hemmed_in, supported, sinking } = if moves_together {
            StillCells::of(writer, column, y, cursor.remaining)
        } else {
            default()
        };
        let waiting = row.cells(Flag::Filled) & !row.moved & !settled;
        writer.put_to_sleep(column, y, settled & cursor.remaining);
        let Some(mut x) = cursor.next_in(writer.due(column, y) & !settled) else { break };
        if let Some(level) = vectors
            && sinking >> x & 1 != 0
        {
            // A sleeping cell of another kind ends the group too, because a grain may wake it in
            // time for its turn.
            let grains = cursor.remaining_before(waiting & !sinking) & waiting | 1 << x;
            let group = BitCursor { remaining: grains, ..cursor };
            dispatch!(level, simd => sink_together(simd, writer, column, y, group, context));
            cursor.skip_past(grains);
            continue;
        }
        if hemmed_in >> x & 1 != 0 {
            let Some(busy) = skip_idle_cells(writer, column, y, x, hemmed_in, &mut cursor, context)
            else {
                continue;
            };
            x = busy;
        } else if unsupported >> x & 1 != 0
            && fall_together(writer, column, y, x, &mut cursor, context)
        {
            continue;
        }
        let at = IVec2::new((column * TILE + x) as i32, y);
        // A grain that could only sink, and has failed its roll to, stays awake for the next.
        if !(supported >> x & 1 != 0 && behaviour::is_held_back(context, at)) {
            writer.put_to_sleep(column, y, 1 << x);
            behaviour::take_turn(writer, context, at);
        }
    }
}
