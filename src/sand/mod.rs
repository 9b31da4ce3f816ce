//! Falling sand: a grid of cells and the rules that move them. It knows nothing of fish.

mod brush;
mod cell;
mod grid;
mod material;
mod patch;
mod powder;
mod rules;
mod scan;
mod slab;
mod strips;
#[cfg(test)]
mod tests;

use bevy::prelude::*;

use crate::sim::{Phase, Tick};

pub(crate) use brush::{Brush, HeldBrush, Spout, Spouts, Sweep, sprinkle};
pub(crate) use cell::Cell;
pub(crate) use grid::{Grid, TILE};
pub(crate) use material::{MaterialId, Materials};
pub(crate) use rules::{SandRules, Scan};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Grid>()
        .init_resource::<Materials>()
        .init_resource::<SandRules>()
        .init_resource::<Spouts>()
        .init_resource::<HeldBrush>()
        .add_systems(Tick, (scan::move_cells, brush::pour).chain().in_set(Phase::Sand));
}
