//! Random numbers as a hash of seed, tick and place, so that the order of work never changes them.

use bevy::math::{IVec2, Vec2};

/// What a roll decides. Rolls for different purposes are independent.
///
/// Each variant's number goes into its rolls, so add new ones at the end or results will change.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose {
    Slide,
    RowDirection,
    StripCuts,
    Shade,
    Sprinkle,
    Parting,
    NewFish,
    Flow,
    Sink,
    Friction,
    Heat,
    React,
    Partner,
    Blast,
    Grow,
    Flop,
    Breed,
    Noise,
    Restart,
    Dither,
    Hollow,
    Drift,
    Spray,
    Wither,
}

/// The dice of one tick.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dice(u64);

/// 2^64 divided by the golden ratio: its multiples are spread evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Dice {
    pub(crate) fn new(seed: u64, tick: u64) -> Self {
        Self(mix(mix(seed.wrapping_add(GOLDEN)).wrapping_add(tick)))
    }

    /// Independent dice for the same tick. `reroll(0)` returns these dice unchanged.
    #[inline]
    pub(crate) fn reroll(self, nth: usize) -> Self {
        Self(self.0 ^ mix(nth as u64))
    }

    /// 64 random bits for a subject: a row, a fish's id, a cell's place.
    #[inline]
    pub(crate) fn roll(self, purpose: Purpose, subject: u64) -> u64 {
        let stream = self.0.wrapping_add(GOLDEN.wrapping_mul(purpose as u64));
        mix(stream ^ subject)
    }

    /// 64 random bits for a cell.
    #[inline]
    pub(crate) fn roll_at(self, purpose: Purpose, at: IVec2) -> u64 {
        self.roll(purpose, u64::from(at.x as u32) | u64::from(at.y as u32) << 32)
    }

    /// A number in [0, 1) for a subject.
    #[inline]
    pub(crate) fn fraction(self, purpose: Purpose, subject: u64) -> f32 {
        fraction(self.roll(purpose, subject))
    }

    /// A number in [0, 1) for a cell.
    #[inline]
    pub(crate) fn fraction_at(self, purpose: Purpose, at: IVec2) -> f32 {
        fraction(self.roll_at(purpose, at))
    }

    /// A vector of length 1. It avoids sine and cosine, whose last bit differs between platforms.
    pub(crate) fn direction(self, purpose: Purpose, subject: u64) -> Vec2 {
        let bits = self.roll(purpose, subject);
        (Vec2::new(fraction(bits), fraction(bits >> 32)) - 0.5).normalize_or(Vec2::X)
    }
}

#[inline]
fn fraction(bits: u64) -> f32 {
    const STEPS: u64 = 1 << f32::MANTISSA_DIGITS;
    (bits % STEPS) as i32 as f32 / STEPS as f32
}

/// The SplitMix64 finaliser.
#[inline]
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
