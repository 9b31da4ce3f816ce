//! Puts a picture together: the cells, then the fish, then the view's markings.

use bevy::prelude::*;

use super::tint::tints_in;
use super::water::tint_flat_cells;
use super::{
    Distance, LightMap, Lighting, allows_light, cells, fish, linear, markings, seconds_at,
    shows_murk, sight_of, srgb, values, water_of,
};
use crate::algorithms::Workers;
use crate::save::Image;
use crate::scene::Settings;
use crate::tick::Clock;
use crate::view::{self, Framing};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Look {
    /// As many pixels as the world has cells, with each fish a dash.
    Flat,
    /// As the window draws it, with this many pixels along the longer side.
    Lit { longest_side: u32 },
}

/// Draws pictures of one world. In a series of them, glow and smoke linger.
#[derive(Default)]
pub(crate) struct Painter {
    light: LightMap,
    distance: Distance,
}

/// A picture that is being painted, in linear colours with the top row first.
pub(super) struct Sheet {
    pub framing: Framing,
    pub pixels: Vec<Vec3>,
}

impl Painter {
    /// The whole world in the lit look, whatever its view, with this many pixels along its longer side.
    pub(crate) fn picture(&mut self, world: &World, longest_side: u32) -> Image {
        let mut sheet = self.lit_cells(world, Framing::whole(world.resource(), longest_side));
        fish::paint(&mut sheet, world, Some(&self.light), |_| None);
        let framing = sheet.framing;
        let mut image = sheet.into_image();
        markings::draw_circuits(&mut image, world, &framing);
        image
    }

    /// The world as its `[view]` settings show it.
    pub(crate) fn as_viewed(&mut self, world: &World, look: Look) -> Image {
        let settings = world.resource::<Settings>();
        let longest_side = match look {
            Look::Flat => settings.size().max_element(),
            Look::Lit { longest_side } => longest_side,
        };
        let framing = Framing::as_viewed(settings, longest_side);
        let unlit_cells = || {
            values::picture(world, &framing).unwrap_or_else(|| {
                tint_flat_cells(view::flat_cells(world, &framing), world, &framing)
            })
        };
        let mut image = match look {
            Look::Flat => {
                let mut image = unlit_cells();
                view::draw_dashes(&mut image, world, &framing, tints_in(world));
                image
            }
            Look::Lit { .. } if allows_light(settings) => {
                let mut sheet = self.lit_cells(world, framing);
                fish::paint(&mut sheet, world, Some(&self.light), tints_in(world));
                sheet.into_image()
            }
            Look::Lit { .. } => {
                let pixels = unlit_cells().pixels.into_iter().map(linear).collect();
                let mut sheet = Sheet { framing, pixels };
                fish::paint(&mut sheet, world, None, tints_in(world));
                sheet.into_image()
            }
        };
        markings::draw(&mut image, world, &framing);
        image
    }

    fn lit_cells(&mut self, world: &World, framing: Framing) -> Sheet {
        let tick = world.resource::<Clock>().tick;
        self.light.update(
            world.resource(),
            world.resource(),
            &Lighting::of(world.resource()),
            tick,
        );
        self.distance.update(world.resource(), framing.size.max_element() as u32);
        let seconds = seconds_at(tick as f64, world.resource());
        let is_murky = shows_murk(world.resource());
        let water = is_murky.then(|| water_of(world, sight_of(world, &framing).cells));
        let shader = cells::Shader::new(world, &self.light, &self.distance, water, seconds);
        let mut pixels = vec![Vec3::ZERO; framing.size.element_product() as usize];
        let rows = pixels.chunks_mut(framing.size.x as usize).rev().enumerate();
        world.resource::<Workers>().for_each(rows, |(y, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let place = framing.place_of(IVec2::new(x as i32, y as i32));
                *pixel = shader.colour(place, framing.pixels_per_cell);
            }
        });
        Sheet { framing, pixels }
    }
}

impl Sheet {
    fn into_image(self) -> Image {
        let pixels = self.pixels.into_iter().map(srgb).collect();
        Image { size: self.framing.size.as_uvec2(), pixels }
    }
}
