//! The flat picture of a world, drawn without a GPU: cells in their own colours, and fish as
//! dashes.

use bevy::prelude::*;

use super::Framing;
use super::look::Scenery;
use crate::flock::{FishState, Region, SpeciesTable, all_fish};
use crate::habitat::ForFish;
use crate::sand::{Grid, Materials, blend};
use crate::save::Image;
use crate::scene::Settings;

/// The whole world with one pixel for each cell, whatever the view.
pub(crate) fn picture(world: &World) -> Image {
    let settings = world.resource::<Settings>();
    let framing = Framing::whole(settings, settings.size().max_element());
    let mut image = flat_cells(world, &framing);
    draw_dashes(&mut image, world, &framing, |_| None);
    image
}

pub(crate) fn flat_cells(world: &World, framing: &Framing) -> Image {
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    let [top, bottom] = Scenery::plain_colours(world.resource::<Settings>().view.backdrop);
    let size = grid.size();
    let cell_under = |pixel| framing.place_of(pixel).as_ivec2().min(size - 1);
    let mut pixels = Vec::with_capacity(framing.size.as_usizevec2().element_product());
    for y in (0..framing.size.y).rev() {
        let rows_above = size.y - 1 - cell_under(IVec2::new(0, y)).y;
        let backdrop = blend(top, bottom, rows_above as f32 / size.y as f32);
        pixels.extend((0..framing.size.x).map(|x| {
            let cell = grid.get(cell_under(IVec2::new(x, y))).unwrap_or_default();
            let material = &materials[cell.material];
            if material.opacity == 0.0 {
                return backdrop;
            }
            blend(backdrop, material.colour(cell.shade), material.opacity)
        }));
    }
    Image { size: framing.size.as_uvec2(), pixels }
}

/// Draws each fish as a dash: in its tint if it has one, and else in its species' colours.
pub(crate) fn draw_dashes(
    image: &mut Image,
    world: &World,
    framing: &Framing,
    tint_of: impl Fn(&FishState) -> Option<[u8; 3]>,
) {
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    let species_table = world.resource::<SpeciesTable>();
    let region = world.resource::<Region>();
    let fish_length = world.resource::<Settings>().view.fish_length;
    let pixels_per_unit = region.cells_per_unit * framing.pixels_per_cell;
    for fish in all_fish(world) {
        let species = &species_table[fish.species];
        let length =
            (fish_length * species.size * pixels_per_unit).min(framing.size.max_element() as f32);
        let reach = framing.cells().inflate(length / framing.pixels_per_cell + 1.0);
        if !reach.contains(fish.position * region.cells_per_unit) {
            continue;
        }
        let colours = tint_of(&fish).map_or(species.colours, |tint| [tint; 3]);
        let backwards = -fish.velocity.normalize_or_zero() / pixels_per_unit;
        for step in (0..(length.round() as i32).max(1)).rev() {
            let point = fish.position + backwards * step as f32;
            let cell = grid.get(region.cell_at(point));
            if region.contains(point)
                && cell.is_some_and(|cell| !materials[cell.material].is_terrain())
                && let Some(pixel) = framing.pixel_of(point * region.cells_per_unit)
            {
                image.pixels[framing.index_of(pixel)] = colours[usize::from(step == 0)];
            }
        }
    }
}
