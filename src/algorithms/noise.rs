//! Smooth random curves, for the outlines of land. They are the same on every platform.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::smoothstep;

/// A curve that wanders between 0 and 1, with an independent random value at each whole number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Noise(u64);

impl Noise {
    pub(crate) fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub(crate) fn at(self, x: f32) -> f32 {
        let value = |whole: f32| {
            let bits = xxh3_64_with_seed(&(whole as i32).to_le_bytes(), self.0);
            f32::from(bits as u16) / f32::from(u16::MAX)
        };
        let whole = x.floor();
        let left = value(whole);
        left + (value(whole + 1.0) - left) * smoothstep(0.0, 1.0, x - whole)
    }

    /// The mean of some curves, each about twice as busy and half as strong as the one before.
    pub(crate) fn rough(self, mut x: f32, octaves: u32) -> f32 {
        let (mut sum, mut weights, mut weight) = (0.0, 0.0, 1.0);
        for _ in 0..octaves {
            sum += weight * self.at(x);
            weights += weight;
            weight *= 0.5;
            x = x * 2.1 + 31.0;
        }
        sum / weights
    }
}
