//! The state as files that other programs read.

mod animation;
mod file;
mod image;
mod picture;

use std::io::{self, Write};

use bevy::prelude::*;

use crate::flock::{Bestiary, roll_call};
use crate::sand::{Grid, Materials};
pub(crate) use animation::Animation;
pub(crate) use file::{check_writable, resolve, write_whole};
pub(crate) use image::Image;
pub(crate) use picture::picture;

/// One row for each fish, by id. Each float is the shortest text that reads back as the same `f32`.
pub(crate) fn fish_csv(world: &World, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "id,x,y,vx,vy,species")?;
    let bestiary = world.resource::<Bestiary>();
    roll_call(world).iter().try_for_each(|fish| {
        let (position, velocity) = (fish.position, fish.velocity);
        writeln!(
            out,
            "{},{},{},{},{},{}",
            fish.id, position.x, position.y, velocity.x, velocity.y, bestiary[fish.species].name
        )
    })
}

/// One line for each row, top row first, and one symbol for each cell.
pub(crate) fn cell_map(world: &World, out: &mut dyn Write) -> io::Result<()> {
    let (grid, materials) = (world.resource::<Grid>(), world.resource::<Materials>());
    (0..grid.size().y).rev().try_for_each(|y| {
        let row = (0..grid.size().x).filter_map(|x| grid.get(IVec2::new(x, y)));
        writeln!(out, "{}", row.map(|cell| materials[cell.material].symbol).collect::<String>())
    })
}
