//! The outlines of what lies in the distance. Lengths are in heights of the world.

use bevy::prelude::*;

use crate::algorithms::Noise;
use crate::view::look::smoothstep;

/// How many ranges of land stand one behind another.
pub(super) const RANGES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Skyline {
    None,
    Hills,
    Peaks,
    Mesas,
    Islands,
    Firs,
    Woods,
    Cavern,
    SeaBed,
    Reef,
    /// A wall on which the sun falls through a window.
    Window,
    SquaredPaper,
}

impl Skyline {
    /// How far a range rises above its foot. Range 0 is the furthest.
    pub(super) fn rise(self, range: usize, x: f32) -> f32 {
        let noise = Noise::new(range as u64 + 7);
        let nearness = range as f32 / (RANGES - 1) as f32;
        let rolling = || 0.13 * noise.rough(x * 2.2, 3);
        match self {
            Self::None | Self::Window | Self::SquaredPaper => -1.0,
            Self::Hills => rolling() + nearness * 0.012 * domes(noise, x * 50.0),
            Self::SeaBed => 0.14 * noise.rough(x * 2.6, 5),
            Self::Peaks => {
                let crest = |x: f32| 1.0 - (2.0 * noise.at(x) - 1.0).abs();
                let jagged =
                    0.62 * crest(x * 2.0) + 0.2 * crest(x * 5.3) + 0.18 * noise.rough(x * 14.0, 4);
                0.34.lerp(0.1, nearness) * jagged * jagged.sqrt()
            }
            Self::Mesas => {
                let bulk = noise.rough(x * 3.0, 3);
                let cliff = smoothstep(0.55, 0.58, bulk) * (0.9 + 0.1 * noise.at(x * 40.0));
                0.07 * smoothstep(0.3, 0.6, bulk) + 0.1.lerp(0.05, nearness) * cliff
            }
            Self::Islands => 0.3 * (noise.rough(x * 2.4, 5) - 0.5.lerp(0.66, nearness)),
            Self::Firs => {
                rolling() + 0.03.lerp(0.11, nearness) * spires(noise, x * 70.0.lerp(24.0, nearness))
            }
            Self::Woods => {
                let crowns = domes(noise, x * 42.0.lerp(13.0, nearness));
                rolling() + 0.018.lerp(0.055, nearness) * (crowns + 0.16 * domes(noise, x * 90.0))
            }
            Self::Cavern => {
                let spikes = spires(noise, x * 12.0.lerp(6.0, nearness));
                0.12 * noise.rough(x * 3.0, 5) + 0.2 * spikes.powi(3) * noise.at(x * 4.0)
            }
            Self::Reef => {
                let towers = smoothstep(0.5, 0.72, noise.rough(x * 3.4, 2));
                let weed =
                    smoothstep(0.55, 0.8, noise.at(x * 6.0 + 40.0)) * spires(noise, x * 110.0);
                0.5 * rolling()
                    + 0.2.lerp(0.1, nearness) * towers
                    + 0.018 * domes(noise, x * 36.0)
                    + 0.05 * weed
            }
        }
    }

    /// How far a range hangs down from the top of the world.
    pub(super) fn hang(self, range: usize, x: f32) -> f32 {
        match self {
            Self::Cavern => self.rise(range, x + 17.0) + 0.06 * (RANGES - 1 - range) as f32,
            _ => -1.0,
        }
    }

    /// How far the foot of a range lies below the horizon.
    pub(super) fn foot(self, range: usize) -> f32 {
        range as f32 * if self == Self::Islands { 0.004 } else { 0.055 }
    }
}

/// The outline of a row of shapes, about one to a unit of x, whose heights reach up to 1. `shape` gives
/// the height of one at a distance from its middle, and is 0 at a distance of 1.
fn row_of(noise: Noise, x: f32, shape: impl Fn(f32) -> f32) -> f32 {
    let height = |nth: f32| {
        let middle = nth + noise.at(nth + 300.0);
        (0.45 + 0.55 * noise.at(nth + 900.0)) * shape((x - middle).abs().min(1.0))
    };
    [-1.0, 0.0, 1.0].map(|offset| height(x.floor() + offset)).into_iter().fold(0.0, f32::max)
}

fn domes(noise: Noise, x: f32) -> f32 {
    row_of(noise, x, |distance| (1.0 - distance * distance).sqrt())
}

fn spires(noise: Noise, x: f32) -> f32 {
    row_of(noise, x, |distance| 1.0 - distance)
}
