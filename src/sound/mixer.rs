//! Turns impressions into an endless stream of samples.

use super::signals::{Chance, RATE};
use super::strike::{Partial, Strike};
use super::voice::{Singer, Voice};
use super::{Impression, Stereo};

/// Samples are made in blocks of this many, within which no pitch changes.
const BLOCK: usize = 64;
/// Short sounds beyond this many parts are left out. They would only add to the din, and cost time.
const MAX_PARTIALS: usize = 48;
/// No sample ever gets further from 0 than this.
const CEILING: f32 = 0.9;
/// The voices start their wandering again after this many blocks, before the time loses precision.
const PERIOD: u32 = 1 << 20;

/// An impression is played for at most this many blocks, which is half a second.
const MEMORY: u32 = 345;

/// It goes on playing the last impression for a while, so slow or uneven frames leave no gaps.
pub(crate) struct Mixer {
    singers: [Singer; Voice::ALL.len()],
    partials: Vec<Partial>,
    chance: Chance,
    /// The muffling that the ear last reported, and the one that follows it smoothly.
    wanted_muffling: f32,
    muffling: f32,
    /// The two stages of the filter that muffles.
    muffled: [Stereo; 2],
    /// The volume that is asked for, from 0 to 1, and the one that follows it smoothly.
    wanted_volume: f32,
    volume: f32,
    block: [Stereo; BLOCK],
    /// How many samples of the block have been played, and how many blocks.
    played: usize,
    blocks: u32,
    /// How many blocks have been made since the last impression.
    blocks_unheard: u32,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            singers: Voice::ALL.map(Singer::new),
            partials: Vec::new(),
            chance: Chance::default(),
            wanted_muffling: 0.0,
            muffling: 0.0,
            muffled: [Stereo::ZERO; 2],
            wanted_volume: 1.0,
            volume: 1.0,
            block: [Stereo::ZERO; BLOCK],
            played: BLOCK,
            blocks: 0,
            blocks_unheard: 0,
        }
    }
}

impl Mixer {
    pub(crate) fn hear(&mut self, impression: &Impression) {
        self.singers
            .iter_mut()
            .zip(impression.powers)
            .for_each(|(singer, power)| singer.wanted = power);
        self.wanted_muffling = impression.muffling;
        self.blocks_unheard = 0;
        impression.strikes.iter().for_each(|&(strike, gain)| self.strike(strike, gain));
    }

    pub(crate) fn set_volume(&mut self, volume: f32) {
        self.wanted_volume = volume;
    }

    /// The next sample of each side, from -1 to 1.
    #[inline]
    pub(crate) fn sample(&mut self) -> Stereo {
        if self.played == BLOCK {
            self.fill_block();
        }
        self.played += 1;
        self.block[self.played - 1]
    }

    fn strike(&mut self, strike: Strike, gain: Stereo) {
        // Bubbles and snaps leave room for what is rarer and matters more.
        let is_common = matches!(strike, Strike::Bubble { .. } | Strike::Snap | Strike::Splash);
        if self.partials.len() < if is_common { MAX_PARTIALS / 2 } else { MAX_PARTIALS } {
            self.partials.extend(strike.partials(gain, &mut self.chance));
        }
    }

    fn fill_block(&mut self) {
        const SECONDS: f32 = BLOCK as f32 / RATE;
        self.block.fill(Stereo::ZERO);
        self.played = 0;
        self.blocks = (self.blocks + 1) % PERIOD;
        self.blocks_unheard += 1;
        if self.blocks_unheard > MEMORY {
            self.hear(&Impression::default());
        }
        for nth in 0..self.singers.len() {
            let singer = &mut self.singers[nth];
            singer.sing(&mut self.block, self.blocks as f32 * SECONDS, &mut self.chance);
            let strength = singer.strength();
            if let Some((rate, strike)) = singer.voice.speckles(&mut self.chance)
                && self.chance.round(rate * strength.length() * SECONDS) > 0
            {
                let sides =
                    (strength.normalize_or_zero() * self.chance.noise().abs()).map(f32::sqrt);
                self.strike(strike, sides * strength.length().sqrt());
            }
        }
        self.partials.retain_mut(|partial| partial.play(&mut self.block, &mut self.chance));
        self.finish_block();
    }

    /// Muffles the block, rounds off its peaks, and applies the volume.
    fn finish_block(&mut self) {
        self.muffling += (self.wanted_muffling - self.muffling) * 0.01;
        // From a filter that passes everything down to one that cuts off at about 700 Hz.
        let openness = 1.0 - self.muffling;
        let speed = 0.1 + 0.9 * openness * openness;
        let [first, second] = &mut self.muffled;
        for sample in &mut self.block {
            *first += (*sample - *first) * speed;
            *second += (*first - *second) * speed;
            self.volume += (self.wanted_volume - self.volume) * 0.002;
            *sample = *second / (1.0 + *second * *second).map(f32::sqrt) * CEILING * self.volume;
        }
        // What has faded away becomes exactly 0, because the tiniest floats are slow to work with.
        let values = [&mut self.muffling, &mut self.volume].into_iter();
        let values = values.chain(self.muffled.iter_mut().flat_map(|stage| stage.as_mut()));
        values.filter(|value| value.abs() < 1e-7).for_each(|value| *value = 0.0);
    }
}
