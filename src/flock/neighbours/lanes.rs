//! One interface over a single float and a SIMD vector, so that one neighbour kernel serves both.
//!
//! Only operations that IEEE 754 rounds exactly belong here. A fused multiply-add or an
//! approximate reciprocal would make results depend on the processor.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Not, Sub};

use bevy::math::Vec2;
use fearless_simd::prelude::*;

/// The most lanes of any instruction set.
pub(in crate::flock) const MAX_LANES: usize = 16;

/// Arithmetic on the same value of several fish at once.
pub(in crate::flock) trait Lanes: Copy {
    type Floats: Copy
        + Add<Output = Self::Floats>
        + Sub<Output = Self::Floats>
        + Mul<Output = Self::Floats>
        + Div<Output = Self::Floats>;
    type Mask: Copy
        + BitAnd<Output = Self::Mask>
        + BitOr<Output = Self::Mask>
        + Not<Output = Self::Mask>;
    const COUNT: usize;

    fn splat(self, value: f32) -> Self::Floats;
    /// Reads `COUNT` values from the start of a slice.
    fn load(self, values: &[f32]) -> Self::Floats;
    fn store(self, floats: Self::Floats) -> [f32; MAX_LANES];
    /// Stores an x and a y for each lane, as vectors.
    fn store_pair(self, pair: Pair<Self>) -> [Vec2; MAX_LANES];
    fn sqrt(self, floats: Self::Floats) -> Self::Floats;
    fn less(self, a: Self::Floats, b: Self::Floats) -> Self::Mask;
    fn at_most(self, a: Self::Floats, b: Self::Floats) -> Self::Mask;
    fn equal(self, a: Self::Floats, b: Self::Floats) -> Self::Mask;
    /// The lower and the higher of two numbers, neither of which may be NaN or -0.
    fn sorted(self, a: Self::Floats, b: Self::Floats) -> [Self::Floats; 2];
    /// The lowest and the highest of all lanes, none of which may be NaN.
    fn extremes(self, floats: Self::Floats) -> [f32; 2];
    fn select(self, mask: Self::Mask, then: Self::Floats, or: Self::Floats) -> Self::Floats;
    /// A bit for each lane in which the mask holds.
    fn bits(self, mask: Self::Mask) -> u64;
    /// The floats where the mask holds, zero elsewhere.
    fn keep(self, mask: Self::Mask, floats: Self::Floats) -> Self::Floats;
    /// Adds `term` to `sum` in the lanes where the mask holds. The sum must not be -0, which adding
    /// a masked zero would turn into +0 on some instruction sets and not on others.
    #[inline(always)]
    fn add_where(self, mask: Self::Mask, sum: Self::Floats, term: Self::Floats) -> Self::Floats {
        sum + self.keep(mask, term)
    }
    /// Whether to skip work that the mask would zero. Only the scalar path gains by asking.
    fn skips(self, mask: Self::Mask) -> bool;
}

/// A single lane, which takes one fish at a time.
#[derive(Clone, Copy)]
pub(super) struct Scalar;

impl Lanes for Scalar {
    type Floats = f32;
    type Mask = bool;
    const COUNT: usize = 1;

    #[inline(always)]
    fn splat(self, value: f32) -> f32 {
        value
    }
    #[inline(always)]
    fn load(self, values: &[f32]) -> f32 {
        values[0]
    }
    #[inline(always)]
    fn store(self, value: f32) -> [f32; MAX_LANES] {
        [value; MAX_LANES]
    }
    #[inline(always)]
    fn store_pair(self, pair: [f32; 2]) -> [Vec2; MAX_LANES] {
        [pair.into(); MAX_LANES]
    }
    #[inline(always)]
    fn sqrt(self, value: f32) -> f32 {
        value.sqrt()
    }
    #[inline(always)]
    fn less(self, a: f32, b: f32) -> bool {
        a < b
    }
    #[inline(always)]
    fn at_most(self, a: f32, b: f32) -> bool {
        a <= b
    }
    #[inline(always)]
    fn equal(self, a: f32, b: f32) -> bool {
        a == b
    }
    #[inline(always)]
    fn sorted(self, a: f32, b: f32) -> [f32; 2] {
        if a < b { [a, b] } else { [b, a] }
    }
    #[inline(always)]
    fn extremes(self, value: f32) -> [f32; 2] {
        [value; 2]
    }
    #[inline(always)]
    fn select(self, mask: bool, then: f32, or: f32) -> f32 {
        if mask { then } else { or }
    }
    #[inline(always)]
    fn bits(self, mask: bool) -> u64 {
        mask.into()
    }
    #[inline(always)]
    fn keep(self, mask: bool, value: f32) -> f32 {
        if mask { value } else { 0.0 }
    }
    #[inline(always)]
    fn skips(self, mask: bool) -> bool {
        !mask
    }
}

/// As many lanes as the registers of the instruction set `S` hold.
#[derive(Clone, Copy)]
pub(super) struct Wide<S>(pub S);

impl<S: Simd> Lanes for Wide<S> {
    type Floats = S::f32s;
    type Mask = S::mask32s;
    const COUNT: usize = S::f32s::LEN;

    #[inline(always)]
    fn splat(self, value: f32) -> S::f32s {
        S::f32s::splat(self.0, value)
    }
    #[inline(always)]
    fn load(self, values: &[f32]) -> S::f32s {
        S::f32s::from_slice(self.0, &values[..Self::COUNT])
    }
    #[inline(always)]
    fn store(self, floats: S::f32s) -> [f32; MAX_LANES] {
        let mut values = [0.0; MAX_LANES];
        floats.store_slice(&mut values[..Self::COUNT]);
        values
    }
    #[inline(always)]
    fn store_pair(self, [x, y]: [S::f32s; 2]) -> [Vec2; MAX_LANES] {
        let mut vectors = [Vec2::ZERO; MAX_LANES];
        let values: &mut [f32] = bytemuck::cast_slice_mut(&mut vectors);
        let (first, second) = x.interleave(y);
        first.store_slice(&mut values[..Self::COUNT]);
        second.store_slice(&mut values[Self::COUNT..2 * Self::COUNT]);
        vectors
    }
    #[inline(always)]
    fn sqrt(self, floats: S::f32s) -> S::f32s {
        floats.sqrt()
    }
    #[inline(always)]
    fn less(self, a: S::f32s, b: S::f32s) -> S::mask32s {
        a.simd_lt(b)
    }
    #[inline(always)]
    fn at_most(self, a: S::f32s, b: S::f32s) -> S::mask32s {
        a.simd_le(b)
    }
    #[inline(always)]
    fn equal(self, a: S::f32s, b: S::f32s) -> S::mask32s {
        a.simd_eq(b)
    }
    #[inline(always)]
    fn sorted(self, a: S::f32s, b: S::f32s) -> [S::f32s; 2] {
        // WebAssembly's `min` and `max` spend many instructions on NaN.
        if cfg!(target_family = "wasm") {
            let is_less = a.simd_lt(b);
            [is_less.select(a, b), is_less.select(b, a)]
        } else {
            [a.min(b), a.max(b)]
        }
    }
    #[inline(always)]
    fn extremes(self, floats: S::f32s) -> [f32; 2] {
        [floats.reduce_min(), floats.reduce_max()]
    }
    #[inline(always)]
    fn select(self, mask: S::mask32s, then: S::f32s, or: S::f32s) -> S::f32s {
        mask.select(then, or)
    }
    #[inline(always)]
    fn bits(self, mask: S::mask32s) -> u64 {
        mask.to_bitmask()
    }
    #[inline(always)]
    fn keep(self, mask: S::mask32s, floats: S::f32s) -> S::f32s {
        // As bits this is one instruction; a select between floats takes two on AVX2.
        S::f32s::from_bits(floats.to_bits() & mask.to_vector().bitcast::<S::u32s>())
    }
    #[inline(always)]
    fn add_where(self, mask: S::mask32s, sum: S::f32s, term: S::f32s) -> S::f32s {
        // AVX-512 can add under a mask in one instruction. The narrower sets cannot.
        if Self::COUNT == MAX_LANES {
            mask.select(sum + term, sum)
        } else {
            sum + self.keep(mask, term)
        }
    }
    #[inline(always)]
    fn skips(self, _: S::mask32s) -> bool {
        false
    }
}

/// An x and a y for each lane.
pub(in crate::flock) type Pair<L> = [<L as Lanes>::Floats; 2];

#[inline(always)]
pub(in crate::flock) fn add_where<L: Lanes>(
    lanes: L,
    mask: L::Mask,
    sum: &mut Pair<L>,
    term: Pair<L>,
) {
    *sum = [lanes.add_where(mask, sum[0], term[0]), lanes.add_where(mask, sum[1], term[1])];
}

/// Scales each lane's vector to length 1, or to zero if it has no length.
#[inline(always)]
pub(in crate::flock) fn unit<L: Lanes>(lanes: L, [x, y]: Pair<L>) -> Pair<L> {
    let squared = x * x + y * y;
    let has_length = lanes.at_most(lanes.splat(f32::MIN_POSITIVE), squared);
    let scale = lanes.keep(has_length, lanes.splat(1.0) / lanes.sqrt(squared));
    [x * scale, y * scale]
}

/// As [`unit()`], but with `fallback` in place of zero.
#[inline(always)]
pub(in crate::flock) fn unit_or<L: Lanes>(lanes: L, [x, y]: Pair<L>, fallback: Pair<L>) -> Pair<L> {
    let has_no_length = lanes.less(x * x + y * y, lanes.splat(f32::MIN_POSITIVE));
    let [x, y] = unit(lanes, [x, y]);
    [x + lanes.keep(has_no_length, fallback[0]), y + lanes.keep(has_no_length, fallback[1])]
}
