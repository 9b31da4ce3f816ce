//! The short sounds. Each is a few tones and bursts of noise that die away.

use super::Stereo;
use super::signals::{Band, Chance, Envelope, RATE, turn_at};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Strike {
    /// A bubble that is this many cells wide.
    Bubble {
        size: f32,
    },
    /// A body that has hit something. `ring` is from 0 for one that only thuds to 1 for a bell.
    Knock {
        hertz: f32,
        ring: f32,
    },
    /// A blast of this radius, in cells.
    Thump {
        radius: f32,
    },
    Splash,
    /// A spark of electricity.
    Zap,
    /// One of the cracks in a fire.
    Snap,
}

/// One tone or burst of noise as it plays.
pub(super) struct Partial {
    source: Source,
    envelope: Envelope,
    gain: Stereo,
}

enum Source {
    /// A point that goes round a circle by `turn` in each sample, which itself turns by `glide`.
    Tone {
        phase: Stereo,
        turn: Stereo,
        glide: Stereo,
    },
    Noise(Band),
}

impl Strike {
    pub(super) fn partials(self, gain: Stereo, chance: &mut Chance) -> Vec<Partial> {
        // `bend` is the share by which the pitch rises while the tone falls to 1/e.
        let tone = |hertz: f32, bend: f32, decay: f32, loudness: f32| Partial {
            source: Source::Tone {
                phase: Stereo::X,
                turn: turn_at(hertz),
                glide: turn_at(hertz * bend / (decay * RATE)),
            },
            envelope: Envelope::new(0.0007, decay),
            gain: gain * loudness,
        };
        let noise = |hertz: f32, [attack, decay]: [f32; 2], loudness: f32| {
            let mut band = Band::default();
            band.tune(hertz, 1.0);
            Partial {
                source: Source::Noise(band),
                envelope: Envelope::new(attack, decay),
                gain: gain * loudness,
            }
        };
        let detuning = chance.between(0.9, 1.1);
        match self {
            // A bubble's pitch is inversely proportional to its size (Minnaert), and rises as it does.
            Self::Bubble { size } => {
                let size = size * detuning * detuning;
                vec![tone(1500.0 / size, 0.13, 0.008 + 0.005 * size, 0.11)]
            }
            // These are the first three modes of a free bar.
            Self::Knock { hertz, ring } => {
                let decay = 0.018 + 0.22 * ring * ring;
                let modes = [(1.0, 0.4), (2.76, 0.08 + 0.2 * ring), (5.4, 0.14 * ring)];
                let mode = |(ratio, loudness): (f32, f32)| {
                    tone(hertz * ratio, 0.0, decay / ratio.sqrt(), loudness)
                };
                modes
                    .map(mode)
                    .into_iter()
                    .chain([noise((3.0 * hertz).min(4000.0), [0.0003, 0.007], 0.12)])
                    .collect()
            }
            Self::Thump { radius } => {
                let size = (radius / 9.0).sqrt().clamp(0.5, 2.2);
                vec![
                    tone(75.0 * detuning / size.sqrt(), -0.12, 0.11 * size, 0.7),
                    noise(130.0 / size, [0.003, 0.24 * size], 0.3),
                    noise(700.0, [0.0005, 0.045 * size], 0.2),
                ]
            }
            Self::Splash => vec![
                noise(1900.0 * detuning, [0.006, 0.06], 0.07),
                tone(chance.between(450.0, 1100.0), 0.16, 0.02, 0.1),
            ],
            Self::Zap => vec![
                noise(4200.0, [0.0002, 0.03], 0.2),
                tone(2400.0 * detuning, -0.14, 0.012, 0.12),
                noise(160.0, [0.004, 0.09], 0.09),
            ],
            Self::Snap => {
                let force = chance.between(0.3, 1.0);
                vec![noise(chance.between(1200.0, 5200.0), [0.0001, 0.0025], 0.3 * force * force)]
            }
        }
    }
}

impl Partial {
    /// Adds its next samples to a block, and returns whether it can still be heard.
    pub(super) fn play(&mut self, block: &mut [Stereo], chance: &mut Chance) -> bool {
        match &mut self.source {
            Source::Tone { phase, turn, glide } => {
                (*phase, *turn) = (phase.normalize(), turn.normalize());
                for sample in block {
                    (*phase, *turn) = (phase.rotate(*turn), turn.rotate(*glide));
                    *sample += self.gain * (phase.y * self.envelope.next());
                }
            }
            Source::Noise(band) => {
                for sample in block {
                    *sample += self.gain * band.pass(chance.noise()) * self.envelope.next();
                }
            }
        }
        !self.envelope.has_ended()
    }
}
