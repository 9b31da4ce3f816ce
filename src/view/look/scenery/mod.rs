//! The place that a world is in: its sky, what lies in the distance, and the colour of its light and water.

mod distance;
mod places;
mod skyline;

use bevy::prelude::*;

use super::{linear, srgb};
use crate::scene::{Backdrop, Settings};
pub(crate) use distance::Distance;
use skyline::Skyline;

/// An sRGB colour, written as in HTML.
#[derive(Clone, Copy, Debug)]
struct Hex(u32);

impl Hex {
    fn linear(self) -> Vec3 {
        let [_, red, green, blue] = self.0.to_be_bytes();
        linear([red, green, blue])
    }
}

/// What one [`Backdrop`] looks like.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scenery {
    /// The colours at the top of the world, half way down to the horizon, and at the horizon.
    sky: [Hex; 3],
    /// The sun or the moon.
    disc: Option<Disc>,
    /// How bright the stars are, from 0 to 1.
    stars: f32,
    /// The share of the sky that clouds cover, and the colours of their edges and their cores.
    clouds: (f32, [Hex; 2]),
    skyline: Skyline,
    /// The colours of the furthest land, of the nearest, and of what grows or lies on it.
    land: [Hex; 3],
    /// What the colours of terrain, plants and fish are multiplied by.
    daylight: Vec3,
    /// What the colour of a clear liquid is multiplied by.
    water: Vec3,
    /// The colour of shafts of light and of the net that ripples cast.
    shafts: Vec3,
}

#[derive(Clone, Copy, Debug)]
struct Disc {
    /// Its place as shares of the world's width, and of the way from the horizon to the top.
    at: Vec2,
    /// In heights of the world.
    radius: f32,
    colour: Hex,
    /// How much it brightens the sky round it.
    halo: f32,
}

/// The part of a [`Scenery`] that is applied to each pixel of each frame, in linear colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lighting {
    pub daylight: Vec3,
    /// How strongly a glow lights the terrain round it. It counts for more where the day is dim.
    pub lamplight: f32,
    pub water: Vec3,
    pub shafts: Vec3,
    /// Whether empty cells are water too, which shafts of light cross.
    pub is_submerged: bool,
    pub cloud_edge: Vec3,
    pub cloud_core: Vec3,
    pub cloud_cover: f32,
    /// Clouds begin at this share of the world's height.
    pub cloud_base: f32,
}

impl Scenery {
    /// The colours at the top and at the bottom of the world in the plain look, as sRGB.
    pub(crate) fn plain_colours(backdrop: Backdrop) -> [[u8; 3]; 2] {
        let [top, _, horizon] = Self::of(backdrop).sky;
        // Flat cells have no outline, so a bright sky is dimmed until sand and water stand out from it.
        [(top, 0.035), (horizon, 0.09)].map(|(colour, most)| {
            let colour = colour.linear();
            srgb(colour * (most / colour.dot(Vec3::new(0.3, 0.6, 0.1))).min(1.0))
        })
    }
}

impl Lighting {
    pub(crate) fn of(settings: &Settings) -> Self {
        let Scenery { daylight, water, shafts, clouds, .. } = Scenery::of(settings.view.backdrop);
        let (cloud_cover, [edge, core]) = clouds;
        Self {
            daylight,
            lamplight: 14.0 * (1.0 - daylight.max_element()).max(0.0),
            water,
            shafts,
            is_submerged: settings.view.backdrop.is_submerged(),
            cloud_edge: edge.linear(),
            cloud_core: core.linear(),
            cloud_cover,
            cloud_base: settings.view.horizon.lerp(1.0, 0.12),
        }
    }
}
