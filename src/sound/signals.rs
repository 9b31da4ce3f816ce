//! The raw signals from which every sound is made.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::{SAMPLE_RATE, Stereo};
use crate::algorithms::rotation;

pub(super) const RATE: f32 = SAMPLE_RATE as f32;

pub(super) struct Chance(Xoshiro256PlusPlus);

impl Default for Chance {
    fn default() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(0))
    }
}

impl Chance {
    /// White noise from -1 to 1. The two sides are independent, which makes a sound wide.
    #[inline]
    pub(super) fn noise(&mut self) -> Stereo {
        let bits = self.0.next_u64();
        Stereo::new(bits as i32 as f32, (bits >> 32) as i32 as f32) / i32::MAX as f32
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.noise().x.abs()
    }

    /// Rounds a number up or down at random, so that it is right on average.
    pub(super) fn round(&mut self, number: f32) -> usize {
        (number + self.between(0.0, 0.999)) as usize
    }
}

/// The cosine and the sine of the angle by which a tone moves on in one sample.
pub(super) fn turn_at(hertz: f32) -> Stereo {
    rotation(360.0 * hertz / RATE)
}

/// A state-variable filter that lets through a band of frequencies.
#[derive(Clone, Copy, Default)]
pub(super) struct Band {
    low: Stereo,
    band: Stereo,
    softened: Stereo,
    speed: f32,
    damping: f32,
    gain: f32,
}

impl Band {
    /// `sharpness` is the filter's Q. Whatever it is tuned to, white noise comes out with a power of about 1.
    pub(super) fn tune(&mut self, hertz: f32, sharpness: f32) {
        self.speed = 2.0 * turn_at(0.5 * hertz).y;
        self.damping = sharpness.recip();
        self.gain = (5.0 * RATE / (std::f32::consts::PI * sharpness * hertz)).sqrt();
    }

    #[inline]
    pub(super) fn pass(&mut self, input: Stereo) -> Stereo {
        self.low += self.speed * self.band;
        self.band += self.speed * (input - self.low - self.damping * self.band);
        // Without one more stage against the highs, even a rumble would hiss.
        self.softened += (self.band - self.softened) * (1.5 * self.speed).min(1.0);
        self.softened * self.gain
    }
}

/// A loudness that rises quickly and then dies away.
#[derive(Clone, Copy)]
pub(super) struct Envelope {
    rise: f32,
    fall: f32,
    /// The shares of the two that are kept from one sample to the next.
    kept: [f32; 2],
}

impl Envelope {
    /// Each time is that in which its part falls to 1/e, in seconds.
    pub(super) fn new(attack: f32, decay: f32) -> Self {
        Self { rise: 1.0, fall: 1.0, kept: [attack, decay].map(|time| 1.0 - (time * RATE).recip()) }
    }

    #[inline]
    pub(super) fn next(&mut self) -> f32 {
        // The tiniest floats are slow to work with, so the rise stops short of them.
        self.rise = (self.rise * self.kept[0]).max(1e-9);
        self.fall *= self.kept[1];
        self.fall * (1.0 - self.rise)
    }

    pub(super) fn has_ended(&self) -> bool {
        self.fall < 0.002
    }
}
