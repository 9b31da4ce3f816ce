//! What the world sounds like. It reads the world, and never writes to it.
//!
//! After each tick the [`Ear`] takes an [`Impression`] of what happens in sight, and the [`Mixer`] turns
//! impressions into samples. Nothing is recorded: all is filtered noise and fading tones. Like the
//! simulation, both use only arithmetic that gives the same bits on every platform.

mod ear;
mod mixer;
mod signals;
mod strike;
#[cfg(test)]
mod tests;
mod voice;

use bevy::math::Vec2;

pub(crate) use ear::Ear;
pub(crate) use mixer::Mixer;
use strike::Strike;
use voice::Voice;

/// How many samples of each channel make a second.
pub(crate) const SAMPLE_RATE: u32 = 44_100;

/// A value for the left speaker as x, and one for the right as y.
pub(crate) type Stereo = Vec2;

/// What can be heard in one tick. The default is silence.
#[derive(Clone, Debug, Default)]
pub(crate) struct Impression {
    /// The power of each lasting sound. At 1 it is half as loud as it can get.
    powers: [Stereo; Voice::ALL.len()],
    /// The short sounds that start now, each with its gain.
    strikes: Vec<(Strike, Stereo)>,
    /// How far the listener is under water, from 0 to 1.
    muffling: f32,
}
