//! Sinks all the grains of a row through still water at once, by arithmetic on masks.

use bevy::math::IVec2;
use fearless_simd::prelude::*;

use crate::algorithms::ones;
use crate::sand::behaviour::RowLots;
use crate::sand::bit_cursor::BitCursor;
use crate::sand::context::TickContext;
use crate::sand::row_bits::{Flag, FlankedRow, RowBits};
use crate::sand::writer::GridWriter;
use crate::sand::{TILE, split_by_material};

/// Takes the turns of all the `grains` that remain in a cursor, which must lie on still water and
/// so can only sink.
#[inline(always)]
pub(in crate::sand) fn sink_together<S: Simd>(
    simd: S,
    writer: &mut GridWriter,
    column: usize,
    y: i32,
    grains: BitCursor,
    context: &TickContext,
) {
    let lots = RowLots::draw(simd, context.dice, column, y);
    let [row, below] = writer.flanked_rows(column, y);
    let [firm_to_left, firm_to_right] = row.beside(|row| row.cells(Flag::Firm));
    let floor = Floor {
        water: Ways::down_to(below, RowBits::liquids),
        displaced: Ways::down_to(below, |row| row.moved),
        firm: below.own.cells(Flag::Firm),
        firm_to_left,
        firm_to_right,
        wobbles: lots.wobble(),
        prefers_left: lots.prefer_left(),
        ascends: grains.ascends,
    };
    let (lower_cells, cells) = writer.cells_and_below(column, y);
    let mut heavy = 0;
    let mut lucky = 0;
    split_by_material(
        simd,
        cells,
        grains.remaining,
        #[inline(always)]
        |material, grains| {
            let chance = context.sinking_chances[material.index()];
            heavy |= if chance > 0.0 { grains } else { 0 };
            lucky |= lots.sink(chance) & grains;
        },
    );
    let Ways { left, straight, right } = floor.moves_of(lucky);
    // The first and the last grain may sink into another column, and are then moved singly.
    let leaving = (left & 1) | (right & 1 << 63);
    let moved = (left | straight | right) & !leaving;
    for x in ones(moved).map(|x| x as usize) {
        let to = x + (right >> x & 1) as usize - (left >> x & 1) as usize;
        std::mem::swap(&mut cells[x % TILE], &mut lower_cells[to % TILE]);
    }

    writer.put_to_sleep(column, y, grains.remaining);
    writer.keep_awake(column, y, heavy & floor.open_after(Ways::default()).any());
    if moved != 0 {
        writer.note_sinking(column, y, moved, left >> 1 | straight | right << 1);
    }
    for x in ones(leaving) {
        let from = IVec2::new((column * TILE) as i32 + x, y);
        sink_into_next_column(writer, from, from + IVec2::new(if x == 0 { -1 } else { 1 }, -1));
    }
}

#[inline(always)]
fn sink_into_next_column(writer: &mut GridWriter, from: IVec2, to: IVec2) {
    writer.swap(from, to);
    writer.mark_moved(from);
    writer.mark_moved(to);
}

/// A mask of a row's grains for each of the three ways down.
#[derive(Clone, Copy, Default, PartialEq)]
struct Ways {
    left: u64,
    straight: u64,
    right: u64,
}

impl Ways {
    /// The ways that lead to some `cells` of the row below.
    #[inline(always)]
    fn down_to(below: FlankedRow, cells: impl Fn(&RowBits) -> u64) -> Self {
        let [left, right] = below.beside(&cells);
        Self { left, straight: cells(below.own), right }
    }

    #[inline(always)]
    fn any(self) -> u64 {
        self.left | self.straight | self.right
    }
}

/// All that decides where the grains of a row sink to.
struct Floor {
    water: Ways,
    /// A cell of water is displaced only once in a tick, so a grain above one that has moved has to
    /// wait.
    displaced: Ways,
    /// These three are the grains that have a firm cell straight below, to their left and to their right.
    firm: u64,
    firm_to_left: u64,
    firm_to_right: u64,
    wobbles: u64,
    prefers_left: u64,
    /// Whether the scan goes from left to right.
    ascends: bool,
}

impl Floor {
    /// The moves that the `lucky` grains would make one after another.
    ///
    /// A grain's way depends only on the two grains before it. So all choose at once, and then
    /// choose again knowing what the others chose. Each round settles at least one more grain of
    /// every cluster, and a few rounds settle all.
    #[inline(always)]
    fn moves_of(&self, lucky: u64) -> Ways {
        let mut moves = Ways::default();
        loop {
            let open = self.open_after(moves);
            let turns = lucky & (self.wobbles | !open.straight);
            let left = turns & open.left & (self.prefers_left | !open.right);
            let right = turns & open.right & !left;
            let next = Ways {
                left: left & !self.displaced.left,
                straight: lucky & open.straight & !left & !right & !self.displaced.straight,
                right: right & !self.displaced.right,
            };
            if std::mem::replace(&mut moves, next) == next {
                return moves;
            }
        }
    }

    /// The ways that are open to each grain once those before it in the scan have made their `moves`.
    #[inline(always)]
    fn open_after(&self, moves: Ways) -> Ways {
        let (rightwards, leftwards) =
            if self.ascends { (moves, Ways::default()) } else { (Ways::default(), moves) };
        let filled = rightwards.right << 1 | leftwards.left >> 1;
        let filled_to_left = rightwards.straight << 1 | rightwards.right << 2;
        let filled_to_right = leftwards.straight >> 1 | leftwards.left >> 2;
        // Water cannot pass between two firm cells that touch at a corner.
        let firm = self.firm | filled;
        let is_pinched_left = firm & self.firm_to_left & !(rightwards.any() << 1);
        let is_pinched_right = firm & self.firm_to_right & !(leftwards.any() >> 1);
        Ways {
            left: self.water.left & !filled_to_left & !is_pinched_left,
            straight: self.water.straight & !filled,
            right: self.water.right & !filled_to_right & !is_pinched_right,
        }
    }
}
