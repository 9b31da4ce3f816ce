//! The dice of sinking. Sixteen bits make all three choices of a cell, so one roll serves four
//! cells, and a few vector instructions serve a whole row.

use bevy::math::IVec2;
use fearless_simd::prelude::*;
use fearless_simd::u16x32;

use crate::sand::TILE;
use crate::tick::{Dice, Purpose};

const SINKING: Purpose = Purpose::named("sinking");
const LOTS_IN_ROLL: usize = 4;
/// The lowest bits of a lot choose the way, and the others say whether the cell sinks at all.
const WAY: u16 = 0x7f;
/// A sinking cell whose way is below this, as three in ten are, goes diagonally although it could
/// go straight down. It is even, so that it favours no side.
const WOBBLE: u16 = 38;

/// The lot of one cell in one tick.
#[derive(Clone, Copy)]
pub(super) struct Lot(u16);

impl Lot {
    #[inline(always)]
    pub(super) fn draw(dice: Dice, at: IVec2) -> Self {
        let x = at.x as usize;
        Self((roll(dice, x / LOTS_IN_ROLL, at.y) >> (x % LOTS_IN_ROLL * 16)) as u16)
    }

    #[inline(always)]
    pub(super) fn sinks(self, chance: f32) -> bool {
        u32::from(self.0) < lots_that_sink(chance)
    }

    #[inline(always)]
    pub(super) fn wobbles(self) -> bool {
        self.0 & WAY < WOBBLE
    }

    #[inline(always)]
    pub(super) fn prefers_left(self) -> bool {
        self.0 & 1 == 0
    }
}

/// The lots of a tile's row. Its methods answer as those of [`Lot`] do, with a bit for each cell.
#[derive(Clone, Copy)]
pub(in crate::sand) struct RowLots<S: Simd>([u16x32<S>; 2]);

impl<S: Simd> RowLots<S> {
    #[inline(always)]
    pub(in crate::sand) fn draw(simd: S, dice: Dice, column: usize, y: i32) -> Self {
        let mut rolls = [0; TILE / LOTS_IN_ROLL];
        for (nth, bits) in rolls.iter_mut().enumerate() {
            *bits = roll(dice, column * (TILE / LOTS_IN_ROLL) + nth, y);
        }
        let [left, right]: [[u16; TILE / 2]; 2] = bytemuck::cast(rolls);
        Self([u16x32::from_slice(simd, &left), u16x32::from_slice(simd, &right)])
    }

    /// `chance` must be less than 1, as it is in any liquid.
    #[inline(always)]
    pub(in crate::sand) fn sink(self, chance: f32) -> u64 {
        self.below(u16::MAX, lots_that_sink(chance) as u16)
    }

    #[inline(always)]
    pub(in crate::sand) fn wobble(self) -> u64 {
        self.below(WAY, WOBBLE)
    }

    #[inline(always)]
    pub(in crate::sand) fn prefer_left(self) -> u64 {
        self.below(1, 1)
    }

    #[inline(always)]
    fn below(self, bits: u16, limit: u16) -> u64 {
        let [left, right] = self.0;
        (left & bits).simd_lt(limit).to_bitmask() | (right & bits).simd_lt(limit).to_bitmask() << 32
    }
}

#[inline(always)]
fn roll(dice: Dice, nth_in_row: usize, y: i32) -> u64 {
    dice.roll(SINKING, nth_in_row as u64 | (y as u64) << 32)
}

/// How many of all lots sink at a chance. Every way is among them equally often.
#[inline(always)]
fn lots_that_sink(chance: f32) -> u32 {
    let ways = u32::from(WAY) + 1;
    (chance * ((1 << u16::BITS) / ways) as f32 + 0.5) as u32 * ways
}
