//! Makes the patterns that give rock, wood, sand and smoke their texture.

use std::sync::LazyLock;

use bevy::prelude::*;

use super::{bilinear, smoothstep};
use crate::sand::{Material, Matter};
use crate::tick::{Dice, Purpose};

/// The patterns repeat after this many texels each way. A texel is a cell.
pub(crate) const PATTERN_SIDE: usize = 256;

/// A texture with a channel for each [`Pattern`]. The mean of each channel is near 128.
pub(crate) static PATTERNS: LazyLock<Vec<[u8; 4]>> = LazyLock::new(|| {
    let texel = |index: usize| {
        let place = Vec2::new((index % PATTERN_SIDE) as f32, (index / PATTERN_SIDE) as f32);
        let place = place / PATTERN_SIDE as f32;
        [rock(place), grain(place), clouds(place), strata(place)].map(|value| (value * 255.0) as u8)
    };
    (0..PATTERN_SIDE * PATTERN_SIDE).map(texel).collect()
});

/// A kind of texture. Its number is its channel in [`PATTERNS`], which `lit.wgsl` relies on too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    Rock = 0,
    Grain = 1,
    Clouds = 2,
    Strata = 3,
}

impl Pattern {
    /// Chooses a pattern by a material's properties, so that a user's own material gets one too.
    pub(crate) fn of(material: &Material) -> Self {
        let burns = material.tags.iter().any(|tag| tag == "flammable");
        let is_stony = material.opacity == 1.0
            && material.conductivity < 0.5
            && (1500.0..3000.0).contains(&material.density);
        match material.phase {
            Matter::Powder => Self::Strata,
            Matter::Solid if burns && material.growth.is_none() && material.density > 200.0 => {
                Self::Grain
            }
            Matter::Solid if is_stony && material.group != "Life" => Self::Rock,
            _ => Self::Clouds,
        }
    }

    /// The pattern's brightness at a place in cells, from 0 to 1.
    pub(super) fn at(self, place: Vec2) -> f32 {
        let texel = |at: IVec2| {
            let at = at.rem_euclid(IVec2::splat(PATTERN_SIDE as i32)).as_usizevec2();
            Vec4::from(PATTERNS[at.y * PATTERN_SIDE + at.x].map(f32::from))
        };
        bilinear(place, texel)[self as usize] / 255.0
    }
}

/// Four random numbers from 0 to 1 for a point of a lattice that wraps round.
fn random(point: IVec2, lattice: IVec2) -> Vec4 {
    let dice = Dice::new(lattice.x as u64, lattice.y as u64);
    let [a, b, c, d, ..] = dice.roll_at(Purpose::SHADE, point.rem_euclid(lattice)).to_le_bytes();
    Vec4::from([a, b, c, d].map(f32::from)) / 255.0
}

/// Four smooth noises from -0.5 to 0.5, with this many humps across and up.
fn noise(place: Vec2, humps: [i32; 2]) -> Vec4 {
    let lattice = IVec2::from(humps);
    let place = place * lattice.as_vec2();
    let eased = place.floor() + (place - place.floor()).map(|share| smoothstep(0.0, 1.0, share));
    bilinear(eased + 0.5, |point| random(point, lattice)) - 0.5
}

/// Slabs that are each lit from the upper left, with cracks between some of them.
fn rock(place: Vec2) -> f32 {
    const SLABS: IVec2 = IVec2::new(10, 17);
    let warp = noise(place, [24, 24]);
    let on_lattice = place * SLABS.as_vec2() + 0.35 * warp.xy();
    let mut slabs: [_; 9] = std::array::from_fn(|nth| {
        let point = on_lattice.floor().as_ivec2() + IVec2::new(nth as i32 % 3, nth as i32 / 3) - 1;
        let dice = random(point, SLABS);
        let offset = on_lattice - point.as_vec2() - dice.xy();
        (offset.length(), 0.2 * (dice.z - 0.5) + offset.dot(Vec2::new(-0.12, 0.26)))
    });
    slabs.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [(nearest, tone), (next, _), ..] = slabs;
    let crack = (1.0 - smoothstep(0.0, 0.11, next - nearest)) * (0.55 + warp.z);
    0.54 + tone - 0.4 * crack + 0.14 * noise(place, [80, 96]).x
}

fn grain(place: Vec2) -> f32 {
    let bent = place + Vec2::Y * 0.012 * noise(place, [12, 12]).x;
    0.5 + 0.65 * noise(bent, [7, 150]).x + 0.2 * noise(place, [20, 40]).x
}

fn clouds(place: Vec2) -> f32 {
    0.5 + 0.55 * noise(place, [9, 9]).x
        + 0.35 * noise(place, [21, 21]).x
        + 0.2 * noise(place, [47, 47]).x
}

fn strata(place: Vec2) -> f32 {
    let bent = place + Vec2::Y * 0.04 * noise(place, [5, 3]).x;
    0.5 + 0.3 * noise(bent, [4, 70]).x + 0.14 * noise(place, [16, 16]).x
}
