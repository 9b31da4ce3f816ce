//! The world as a PNG, drawn without a GPU: one pixel for each cell.

use std::io::{self, Write};

use bevy::prelude::*;

use crate::flock::{Region, roll_call};
use crate::sand::{Grid, Materials};
use crate::scene::Settings;

const FISH_HEAD: [u8; 3] = [225, 245, 255];
const FISH_BODY: [u8; 3] = [70, 160, 220];

pub(crate) fn png(world: &World, out: &mut dyn Write) -> io::Result<()> {
    let size = world.resource::<Grid>().size();
    let mut encoder = png::Encoder::new(out, size.x as u32, size.y as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels(world).as_flattened())?;
    Ok(writer.finish()?)
}

/// sRGB pixels, top row first.
fn pixels(world: &World) -> Vec<[u8; 3]> {
    let (grid, materials) = (world.resource::<Grid>(), world.resource::<Materials>());
    let (region, size) = (world.resource::<Region>(), grid.size());
    let index = |at: IVec2| (size.y - 1 - at.y) as usize * size.x as usize + at.x as usize;
    let mut pixels = vec![[0; 3]; size.x as usize * size.y as usize];
    for (at, cell) in grid.occupied() {
        pixels[index(at)] = materials[cell.material].colour(cell.shade);
    }

    let length = (world.resource::<Settings>().view.fish_length * region.cells_per_unit)
        .min(size.max_element() as f32);
    let fish = roll_call(world);
    for fish in &fish {
        let backwards = -fish.velocity.normalize_or_zero() / region.cells_per_unit;
        let body = (1..length.round() as i32).map(|step| fish.position + backwards * step as f32);
        for cell in body.filter(|&point| region.contains(point)).map(|point| region.cell_at(point))
        {
            if grid.get(cell).is_some_and(|cell| !materials[cell.material].is_terrain()) {
                pixels[index(cell)] = FISH_BODY;
            }
        }
    }
    for fish in &fish {
        pixels[index(region.cell_at(fish.position))] = FISH_HEAD;
    }
    pixels
}
