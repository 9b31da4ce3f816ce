//! Writes the world as text for other programs: tables of fish, maps of cells, and files of rows.

mod lock;
mod rows;

use std::io::{self, Write};

use bevy::prelude::*;

use crate::flock::{SpeciesTable, all_fish};
use crate::sand::{Grid, Materials};
pub(crate) use lock::try_lock;
pub(crate) use rows::RowFile;

/// The columns of [`fish_rows`].
pub(crate) const FISH_COLUMNS: &str = "id,x,y,vx,vy,species";

pub(crate) fn fish_csv(world: &World, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{FISH_COLUMNS}")?;
    fish_rows(world, "", out)
}

/// One row for each fish, by id. Each float is the shortest text that reads back as the same `f32`.
pub(crate) fn fish_rows(world: &World, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
    let species_table = world.resource::<SpeciesTable>();
    all_fish(world).iter().try_for_each(|fish| {
        let Vec2 { x, y } = fish.position;
        let Vec2 { x: vx, y: vy } = fish.velocity;
        writeln!(out, "{prefix}{},{x},{y},{vx},{vy},{}", fish.id, species_table[fish.species].name)
    })
}

/// One line for each row, top row first, and one symbol for each cell.
pub(crate) fn cell_map(world: &World, out: &mut dyn Write) -> io::Result<()> {
    let grid = world.resource::<Grid>();
    let materials = world.resource::<Materials>();
    (0..grid.size().y).rev().try_for_each(|y| {
        let row = (0..grid.size().x).filter_map(|x| grid.get(IVec2::new(x, y)));
        writeln!(out, "{}", row.map(|cell| materials[cell.material].symbol).collect::<String>())
    })
}
