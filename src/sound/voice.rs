//! The lasting sounds. Each is noise in two bands that wander, except the hum, which is a tone.

use super::Stereo;
use super::signals::{Band, Chance, turn_at};
use super::strike::Strike;
use crate::algorithms::Noise;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Voice {
    /// Grains that fall.
    Hiss,
    /// A surface that heaves.
    Lap,
    /// Liquid that falls through air.
    Pour,
    /// A fast current.
    Gurgle,
    /// Flames.
    Crackle,
    /// Steam.
    Whistle,
    /// An electric current.
    Hum,
    /// A school that turns.
    Rush,
}

/// How one band of a voice sounds at a moment.
struct Colour {
    hertz: f32,
    sharpness: f32,
    /// Its root mean square at full strength.
    loudness: f32,
}

impl Voice {
    pub(super) const ALL: [Self; 8] = [
        Self::Hiss,
        Self::Lap,
        Self::Pour,
        Self::Gurgle,
        Self::Crackle,
        Self::Whistle,
        Self::Hum,
        Self::Rush,
    ];

    /// `strength` is from 0 to 1.
    fn colours(self, seconds: f32, strength: f32) -> [Colour; 2] {
        // A number from 0 to 1 that changes about this many times a second.
        let wander = |rate: f32| Noise::new(self as u64).at(seconds * rate);
        let colour = |hertz, sharpness, loudness| Colour { hertz, sharpness, loudness };
        match self {
            Self::Hiss => [
                colour(5600.0, 1.3, 0.06 * (0.7 + 0.5 * wander(47.0))),
                // A landslide rumbles, and a trickle does not.
                colour(260.0, 0.9, 0.1 * strength * strength),
            ],
            Self::Lap => {
                let swell = wander(1.1) * wander(1.1);
                [
                    colour(260.0 + 520.0 * swell, 1.7, 0.03 + 0.13 * swell),
                    colour(1700.0, 1.0, 0.03 * swell * strength),
                ]
            }
            Self::Pour => [
                colour(1100.0 + 600.0 * wander(19.0), 1.1, 0.06 + 0.03 * wander(13.0)),
                colour(240.0, 1.0, 0.1 * strength),
            ],
            Self::Gurgle => [
                colour(130.0 + 170.0 * wander(11.0), 6.0, 0.07 * wander(7.0)),
                colour(95.0, 1.5, 0.05),
            ],
            Self::Crackle => [
                colour(110.0 + 70.0 * wander(5.0), 1.4, 0.06 + 0.07 * wander(9.0)),
                colour(900.0, 0.9, 0.014),
            ],
            Self::Whistle => [
                colour(1700.0 + 900.0 * strength + 70.0 * wander(3.0), 90.0, 0.06 * strength),
                colour(4300.0, 2.0, 0.03),
            ],
            Self::Hum => [colour(100.0, 30.0, 0.008), colour(3000.0, 2.0, 0.0006)],
            Self::Rush => [colour(380.0 + 700.0 * strength, 1.4, 0.085), colour(150.0, 1.2, 0.035)],
        }
    }

    /// The short sounds that are scattered through it: how many in a second at full strength, and one of them.
    pub(super) fn speckles(self, chance: &mut Chance) -> Option<(f32, Strike)> {
        Some(match self {
            Self::Lap => (5.0, Strike::Bubble { size: chance.between(1.5, 4.0) }),
            Self::Pour => (60.0, Strike::Bubble { size: chance.between(0.5, 2.5) }),
            Self::Gurgle => (9.0, Strike::Bubble { size: chance.between(3.5, 8.0) }),
            Self::Crackle => (45.0, Strike::Snap),
            Self::Hiss | Self::Whistle | Self::Hum | Self::Rush => return None,
        })
    }
}

/// One voice as it plays.
#[derive(Clone, Copy)]
pub(super) struct Singer {
    pub voice: Voice,
    /// The power that the ear last reported, and the one that follows it smoothly.
    pub wanted: Stereo,
    power: Stereo,
    bands: [Band; 2],
    /// The gain of each band at the end of the last block.
    gains: [Stereo; 2],
    /// The phase of the hum, as a point on a circle.
    phase: Stereo,
}

impl Singer {
    pub(super) fn new(voice: Voice) -> Self {
        let zero = Stereo::ZERO;
        Self {
            voice,
            wanted: zero,
            power: zero,
            bands: [Band::default(); 2],
            gains: [zero; 2],
            phase: Stereo::X,
        }
    }

    /// The gain of each side, from 0 to 1.
    pub(super) fn strength(&self) -> Stereo {
        let total = self.power.element_sum();
        if total == 0.0 {
            return Stereo::ZERO;
        }
        (self.power / total).map(f32::sqrt) * total.sqrt() / (1.0 + total.sqrt())
    }

    /// Adds its next few milliseconds to a block.
    pub(super) fn sing(&mut self, block: &mut [Stereo], seconds: f32, chance: &mut Chance) {
        /// The share of the way to the wanted power that is gone in one block, which takes 0.1 s in all.
        const EASING: f32 = 0.015;
        /// How loud the lasting sounds are beside the short ones.
        const LOUDNESS: f32 = 1.4;
        const INAUDIBLE: f32 = 1e-6;
        self.power += (self.wanted - self.power) * EASING;
        if self.power.max(self.wanted).max_element() < INAUDIBLE {
            *self = Self::new(self.voice);
            return;
        }
        let strength = self.strength();
        let colours = self.voice.colours(seconds, strength.length());
        for ((band, gain), colour) in self.bands.iter_mut().zip(&mut self.gains).zip(colours) {
            band.tune(colour.hertz, colour.sharpness);
            let step = (strength * colour.loudness * LOUDNESS - *gain) / block.len() as f32;
            for sample in block.iter_mut() {
                *gain += step;
                *sample += band.pass(chance.noise()) * *gain;
            }
        }
        if self.voice == Voice::Hum {
            self.hum(block, strength);
        }
    }

    /// The note of a transformer: 100 Hz, with overtones that a small speaker can play.
    fn hum(&mut self, block: &mut [Stereo], strength: Stereo) {
        let turn = turn_at(100.0);
        self.phase = self.phase.normalize();
        for sample in block {
            self.phase = self.phase.rotate(turn);
            let second = self.phase.rotate(self.phase);
            let [third, fourth] = [self.phase, second].map(|it| it.rotate(second));
            *sample += strength
                * 0.05
                * (self.phase.y + 0.6 * second.y + 0.35 * third.y + 0.15 * fourth.y);
        }
    }
}
