//! Random numbers as a hash of seed, tick and place, so that the order of work never changes them.

use bevy::math::{IVec2, Vec2};

/// What a roll decides. Rolls for different purposes are independent.
///
/// A feature declares its own as constants, with [`Purpose::named`].
#[derive(Clone, Copy, Debug)]
pub struct Purpose(u64);

impl Purpose {
    /// Makes a purpose from a name. The name is hashed into every roll, so renaming a purpose
    /// changes the results.
    pub const fn named(name: &str) -> Self {
        let mut bits = GOLDEN;
        let mut rest = name.as_bytes();
        while let [byte, following @ ..] = rest {
            bits = mix(bits ^ *byte as u64);
            rest = following;
        }
        Self(bits)
    }
}

/// The purposes of the flock, the sand and the fluid. Several are shared by a rule and its fast
/// path.
impl Purpose {
    pub(crate) const SLIDE: Self = Self(0);
    pub(crate) const ROW_DIRECTION: Self = Self(1);
    pub(crate) const STRIP_CUTS: Self = Self(2);
    pub(crate) const SHADE: Self = Self(3);
    pub(crate) const SPRINKLE: Self = Self(4);
    pub(crate) const PARTING: Self = Self(5);
    pub(crate) const NEW_FISH: Self = Self(6);
    pub(crate) const FLOW: Self = Self(7);
    pub(crate) const SINK: Self = Self(8);
    pub(crate) const FRICTION: Self = Self(9);
    pub(crate) const HEAT: Self = Self(10);
    pub(crate) const REACT: Self = Self(11);
    pub(crate) const PARTNER: Self = Self(12);
    pub(crate) const BLAST: Self = Self(13);
    pub(crate) const GROW: Self = Self(14);
    pub(crate) const FLOP: Self = Self(15);
    pub(crate) const BREED: Self = Self(16);
    pub(crate) const NOISE: Self = Self(17);
    pub(crate) const RESTART: Self = Self(18);
    pub(crate) const DITHER: Self = Self(19);
    pub(crate) const HOLLOW: Self = Self(20);
    pub(crate) const DRIFT: Self = Self(21);
    pub(crate) const SPRAY: Self = Self(22);
    pub(crate) const WITHER: Self = Self(23);
}

/// The dice of one tick. A roll depends on the seed, the tick, its purpose and its subject alone.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

/// 2^64 divided by the golden ratio: its multiples are spread evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

impl Dice {
    pub(crate) fn new(seed: u64, tick: u64) -> Self {
        Self(mix(mix(seed.wrapping_add(GOLDEN)).wrapping_add(tick)))
    }

    /// Independent dice for the same tick. `reroll(0)` returns these dice unchanged.
    #[inline]
    pub fn reroll(self, nth: usize) -> Self {
        Self(self.0 ^ mix(nth as u64))
    }

    /// 64 random bits. `subject` tells apart the things that are rolled for in one tick, such as
    /// rows, the ids of fish or the places of cells.
    #[inline]
    pub fn roll(self, purpose: Purpose, subject: u64) -> u64 {
        let stream = self.0.wrapping_add(GOLDEN.wrapping_mul(purpose.0));
        mix(stream ^ subject)
    }

    /// 64 random bits for a cell.
    #[inline]
    pub fn roll_at(self, purpose: Purpose, at: IVec2) -> u64 {
        self.roll(purpose, u64::from(at.x as u32) | u64::from(at.y as u32) << 32)
    }

    /// A number in [0, 1) for a subject.
    #[inline]
    pub fn fraction(self, purpose: Purpose, subject: u64) -> f32 {
        fraction(self.roll(purpose, subject))
    }

    /// A number in [0, 1) for a cell.
    #[inline]
    pub fn fraction_at(self, purpose: Purpose, at: IVec2) -> f32 {
        fraction(self.roll_at(purpose, at))
    }

    /// A random vector of length 1. It avoids sine and cosine, whose last bit differs between
    /// platforms.
    pub fn direction(self, purpose: Purpose, subject: u64) -> Vec2 {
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
const fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
