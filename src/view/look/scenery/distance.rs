//! Paints the part of a scenery that never moves, once, so that a frame only has to look it up.

use bevy::prelude::*;

use super::skyline::{RANGES, Skyline};
use super::{Hex, Scenery};
use crate::algorithms::Noise;
use crate::scene::{Backdrop, Settings};
use crate::view::look::{Pattern, bilinear, saturate, smoothstep};

/// The most texels along the longer side. Close up the distance is blurred, as it is through a lens.
const TEXELS: u32 = 1280;

/// A picture of what lies behind the whole world, with its bottom row first.
#[derive(Default)]
pub(crate) struct Distance {
    pub size: UVec2,
    /// The square root of each linear colour. Alpha is how much far rocks darken a liquid in front.
    pub texels: Vec<[u8; 4]>,
    /// The backdrop and the horizon that it shows.
    shows: Option<(Backdrop, f32)>,
}

/// Where the ranges stand in one column of the picture.
struct Column {
    x: f32,
    tops: [f32; RANGES],
    /// How fast each top rises towards the right. A slope that faces left is in the sun.
    slopes: [f32; RANGES],
    ceilings: [f32; RANGES],
    /// The tops of the rocks that show through a liquid.
    rocks: [f32; RANGES],
}

struct Easel {
    scenery: Scenery,
    sky: [Vec3; 3],
    land: [Vec3; 3],
    disc_colour: Vec3,
    horizon: f32,
    /// The world's width and the side of a texel, in heights of the world.
    width: f32,
    texel: f32,
}

impl Distance {
    /// Paints it again if need be, for a picture of at most this many pixels a side. Returns whether it did.
    pub(crate) fn update(&mut self, settings: &Settings, longest_side: u32) -> bool {
        let cells = settings.size().as_vec2();
        let most = if settings.view.backdrop == Backdrop::Black { 1 } else { TEXELS };
        let scale = longest_side.min(most) as f32 / cells.max_element();
        let size = (cells * scale).round().as_uvec2().max(UVec2::ONE);
        let shows = Some((settings.view.backdrop, settings.view.horizon));
        if (size, shows) == (self.size, self.shows) {
            return false;
        }
        let scenery = Scenery::of(settings.view.backdrop);
        let easel = Easel {
            sky: scenery.sky.map(Hex::linear),
            land: scenery.land.map(Hex::linear),
            disc_colour: scenery.disc.map_or(Vec3::ZERO, |disc| disc.colour.linear()),
            scenery,
            horizon: settings.view.horizon,
            width: cells.x / cells.y,
            texel: (size.y as f32).recip(),
        };
        let share = |texel: u32, side: u32| (texel as f32 + 0.5) / side as f32;
        let columns: Vec<_> =
            (0..size.x).map(|x| easel.column(share(x, size.x) * easel.width)).collect();
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for y in (0..size.y).map(|y| share(y, size.y)) {
            let sky = easel.gradient(y);
            texels.extend(columns.iter().map(|column| {
                let colour = easel.colour(column, y, sky).map(f32::sqrt);
                (colour.extend(easel.rocks(column, y)) * 255.0 + 0.5).as_u8vec4().to_array()
            }));
        }
        *self = Self { size, texels, shows };
        true
    }

    /// The linear colour at a place, which is given in shares of the world's width and height.
    pub(in crate::view::look) fn at(&self, share: Vec2) -> Vec4 {
        let size = self.size.as_ivec2();
        let roots = bilinear(share * size.as_vec2(), |texel| {
            let texel = texel.clamp(IVec2::ZERO, size - 1);
            Vec4::from(self.texels[(texel.y * size.x + texel.x) as usize].map(f32::from)) / 255.0
        });
        roots * roots.with_w(1.0)
    }
}

impl Easel {
    fn column(&self, x: f32) -> Column {
        use std::array::from_fn;
        const STEP: f32 = 0.012;
        let skyline = self.scenery.skyline;
        // Under a low sky, the land is lower too.
        let room = saturate((1.0 - self.horizon) / 0.45).max(0.3);
        let top = |range, x| self.horizon - skyline.foot(range) + room * skyline.rise(range, x);
        let bed = match skyline {
            Skyline::Islands | Skyline::Reef => Skyline::Reef,
            Skyline::None | Skyline::Window | Skyline::SquaredPaper => Skyline::None,
            _ => Skyline::SeaBed,
        };
        let depth = saturate(self.horizon / 0.7).max(0.5);
        Column {
            x,
            tops: from_fn(|range| top(range, x)),
            slopes: from_fn(|range| (top(range, x + STEP) - top(range, x - STEP)) / (2.0 * STEP)),
            ceilings: from_fn(|range| 1.0 - skyline.hang(range, x)),
            rocks: from_fn(|range| {
                depth * (0.3 - bed.foot(range) * 1.3 + bed.rise(range, x + 5.0))
            }),
        }
    }

    /// The share of a texel that lies within an edge, from its distance to that.
    fn within(&self, distance: f32) -> f32 {
        saturate(distance / self.texel + 0.5)
    }

    fn rocks(&self, column: &Column, y: f32) -> f32 {
        column.rocks.iter().map(|top| self.within(0.4 * (top - y))).sum::<f32>() / RANGES as f32
    }

    fn altitude(&self, y: f32) -> f32 {
        (y - self.horizon) / (1.0 - self.horizon).max(0.05)
    }

    fn gradient(&self, y: f32) -> Vec3 {
        let [top, middle, low] = self.sky.map(|colour| colour.map(f32::sqrt));
        let up = saturate(self.altitude(y));
        // A curve that bends through the middle colour leaves no line where that is.
        let bend = 2.0 * middle - 0.5 * (top + low);
        let up = up.lerp(up.sqrt(), 0.35);
        let root = low.lerp(bend, up).lerp(bend.lerp(top, up), up).max(Vec3::ZERO);
        root * root
    }

    fn colour(&self, column: &Column, y: f32, gradient: Vec3) -> Vec3 {
        let place = Vec2::new(column.x, y);
        match self.scenery.skyline {
            Skyline::Window => return self.wall(place, gradient),
            Skyline::SquaredPaper => return self.squared_paper(place, gradient),
            _ => {}
        }
        let cover = |range: usize| {
            self.within(column.tops[range] - y).max(self.within(y - column.ceilings[range]))
        };
        // What lies behind the nearest range that fills the texel need not be painted.
        let hiding = (0..RANGES).rfind(|&range| cover(range) == 1.0);
        let behind = if hiding.is_some() { gradient } else { self.sky(place, gradient) };
        let ranges = (hiding.unwrap_or(0)..RANGES).filter(|&range| cover(range) > 0.0);
        let colour = ranges
            .fold(behind, |colour, range| colour.lerp(self.range(column, range, y), cover(range)));
        match self.scenery.skyline {
            Skyline::Islands if y < self.horizon => self.far_sea(place),
            _ => colour,
        }
    }

    fn sky(&self, place: Vec2, gradient: Vec3) -> Vec3 {
        let mut colour = gradient + self.star(place) * saturate(self.altitude(place.y) * 1.5 - 0.2);
        if let Some(disc) = self.scenery.disc {
            let centre = Vec2::new(disc.at.x * self.width, self.horizon.lerp(1.0, disc.at.y));
            let distance = place.distance(centre);
            let halo = 1.0 / (1.0 + 60.0 * distance * distance) * 0.6
                + 0.4 / (1.0 + 900.0 * distance * distance);
            colour = colour.lerp(self.disc_colour, disc.halo * halo);
            colour = colour.lerp(self.disc_colour, self.within(0.5 * (disc.radius - distance)));
        }
        colour
    }

    /// Each square of a lattice has one star, and most of them are faint.
    fn star(&self, place: Vec2) -> f32 {
        const SQUARES: f32 = 34.0;
        if self.scenery.stars == 0.0 {
            return 0.0;
        }
        let square = (place * SQUARES).floor();
        let noise = Noise::new(square.y as u64);
        let [x, y, brightness] = [0.0, 0.25, 0.5].map(|part| noise.at((square.x + part) * 4.0));
        let centre = (square + 0.1 + 0.8 * Vec2::new(x, y)) / SQUARES;
        let spot = saturate(1.0 - place.distance(centre) / 0.002);
        self.scenery.stars * spot * brightness.powi(6) * 1.5
    }

    fn range(&self, column: &Column, range: usize, y: f32) -> Vec3 {
        let [far, near, cover] = self.land;
        let nearness = range as f32 / (RANGES - 1) as f32;
        let root = far.map(f32::sqrt).lerp(near.map(f32::sqrt), nearness);
        let bare = root * root;
        let below_top = column.tops[range] - y;
        let foot = self.horizon - self.scenery.skyline.foot(range);
        let place = Vec2::new(column.x + range as f32, y);
        let mottle = |scale: Vec2| Pattern::Clouds.at(place * scale);
        let colour = match self.scenery.skyline {
            Skyline::Peaks => {
                let gullies = mottle(Vec2::new(700.0, 300.0)) - 0.5;
                let snow = smoothstep(0.0, 0.02, y - self.horizon - 0.1 + 0.16 * gullies);
                let sunward =
                    column.slopes[range].clamp(-1.0, 1.0) * saturate(1.0 - below_top * 6.0);
                bare.lerp(cover, 0.7 * snow) * (1.0 + 0.2 * sunward + 0.25 * gullies)
            }
            Skyline::Mesas => {
                bare.lerp(cover, 0.9 * (Pattern::Strata.at(place * 260.0) - 0.3).max(0.0))
            }
            Skyline::Cavern => {
                bare * (0.3 + 1.4 * Pattern::Rock.at(place * 200.0.lerp(120.0, nearness)))
            }
            Skyline::Woods => {
                // Slabs that are lit from above look like the crowns of trees.
                let crowns = place * Vec2::new(900.0, 620.0) * 1.0.lerp(0.55, nearness);
                let leaves = bare.lerp(
                    cover,
                    smoothstep(0.3, 0.7, Pattern::Clouds.at(crowns * 1.7))
                        * 0.1.lerp(0.6, nearness),
                );
                leaves * (1.0 + 0.3.lerp(1.1, nearness) * (Pattern::Rock.at(crowns) - 0.55))
            }
            _ => {
                let patches = mottle(Vec2::new(380.0, 520.0) * (1.5 - nearness));
                bare.lerp(cover, smoothstep(0.42, 0.66, patches) * 0.12.lerp(0.7, nearness))
            }
        };
        // Mist lies at the foot of each range but the nearest, which darkens towards the bottom instead.
        let mist = saturate((foot + 0.03 - y) * 12.0) * (1.0 - nearness) * 0.3;
        colour.lerp(self.sky[2], mist) * (0.55 + 0.45 * saturate(1.0 - (foot - y) * 2.5))
    }

    /// The sea between the world and its islands.
    fn far_sea(&self, place: Vec2) -> Vec3 {
        let nearness = saturate((self.horizon - place.y) * 7.0).sqrt();
        let swell =
            Pattern::Clouds.at(Vec2::new(place.x * 160.0, (self.horizon - place.y).sqrt() * 900.0));
        self.sky[2].lerp(self.land[1], 0.55.lerp(1.0, nearness)) * (0.75 + 0.5 * swell)
    }

    fn wall(&self, place: Vec2, gradient: Vec3) -> Vec3 {
        let [boards, shadow, sun] = self.land;
        let wainscot = boards.lerp(shadow, 1.0 - Pattern::Grain.at(place.yx() * 200.0));
        let plaster = gradient * (0.9 + 0.2 * Pattern::Clouds.at(place * 300.0));
        let colour = plaster.lerp(wainscot, self.within(self.horizon - place.y));
        // The light of four panes falls aslant.
        let from_middle =
            Vec2::new(place.x - 0.3 * self.width + 0.28 * (place.y - 0.68), place.y - 0.68);
        let in_pane = (Vec2::new(0.11, 0.12) - (from_middle.abs() - Vec2::new(0.125, 0.135)).abs())
            .min_element();
        colour
            + colour
                * sun
                * (1.3 * smoothstep(-0.012, 0.012, in_pane)
                    + 0.5 / (1.0 + 9.0 * from_middle.length_squared()))
    }

    fn squared_paper(&self, place: Vec2, gradient: Vec3) -> Vec3 {
        let line = |squares: f32| {
            let distance = ((place * squares + 0.5).fract_gl() - 0.5).abs().min_element() / squares;
            saturate(1.0 - distance / self.texel.max(0.0014)) * saturate(0.004 / self.texel)
        };
        let from_middle = place / Vec2::new(self.width, 1.0) - 0.5;
        gradient.lerp(self.land[2], 0.06 * line(30.0) + 0.14 * line(6.0))
            * (1.15 - from_middle.length_squared())
    }
}
