//! Falling sand: a grid of cells and the rules that move them. It knows nothing of fish.
//!
//! A tick conducts `heat`, gives each awake cell a turn in `scan`, takes grains through water
//! plants in `sifting`, evens out pools in `levelling`, and lets spouts pour.
//! The rules of a turn are in `behaviour`, which is the place to start.
//!
//! - The data: a `cell` has a `material`, which has a list of `reaction`s.
//! - The storage: the `grid` holds cells by `tile`, with `row_bits` that describe 64 cells at once.
//!   Every change goes through a `writer`, which wakes the cells round it.
//! - A turn: a rule sees a `patch` of the grid, and the `context` that all cells share.
//! - Speed: `fast_paths` take many turns at once, and `strips` divide the world among threads.
//! - Other folders change cells with a `brush`, and exchange news with these rules through `flow`.
//!   A `gate` counts the cells that cross a line.

mod behaviour;
mod bit_cursor;
mod brush;
mod cell;
mod context;
mod events;
mod fast_paths;
mod flow;
mod gate;
mod grid;
mod heat;
mod layer;
mod levelling;
mod material;
mod material_id;
mod patch;
mod pockets;
mod reaction;
mod row_bits;
mod rules;
mod saved;
mod scan;
mod sifting;
mod strips;
#[cfg(test)]
mod tests;
mod tile;
mod writer;

use bevy::prelude::*;

use crate::tick::{AddFeature, Phase, Tick};

pub(crate) use brush::{Brush, BrushPath, HeldBrush, Ink, Tip, places_of};
pub(crate) use cell::{Cell, Heat, MAX_STEPS};
pub(crate) use flow::{Disturbances, FlowState, FlowTile, LooseSolids};
pub(crate) use gate::{Gate, Transfer};
pub(crate) use grid::{Grid, occupied_in_tile};
pub use layer::{Layer, LayerValue};
pub(crate) use material::{Growth, Material, Materials, Matter, ToFish, blend};
pub(crate) use material_id::{MaterialId, MaterialSet};
pub(crate) use pockets::{Air, Cause, Pocket, Pockets, STANDARD_ATMOSPHERE};
pub(crate) use reaction::Reaction;
pub(crate) use row_bits::{Flag, RowBits};
pub(crate) use rules::{SandRules, Scan};
pub(crate) use saved::{CellsSection, GridSize, TileCells};
pub(crate) use tile::TILE;
pub(crate) use writer::GridWriter;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Grid>()
        .init_resource::<Materials>()
        .init_resource::<SandRules>()
        .init_resource::<FlowState>()
        .init_resource::<LooseSolids>()
        .init_resource::<Disturbances>()
        .init_resource::<HeldBrush>()
        .init_resource::<levelling::Levelling>()
        .init_resource::<sifting::Sifting>()
        .init_resource::<Pockets>()
        .add_state_section::<CellsSection>()
        .add_state_section::<pockets::PocketsSection>()
        .configure_sets(
            Tick,
            Pouring.after(levelling::level).before(brush::pour).in_set(Phase::Sand),
        )
        .add_systems(
            Tick,
            (
                heat::conduct,
                scan::move_cells,
                pockets::keep_faded_gases,
                sifting::sift,
                levelling::level,
                brush::pour,
            )
                .chain()
                .in_set(Phase::Sand),
        )
        .add_phase(Phase::Swim, events::report_splashes)
        .add_phase(Phase::Sand, events::report_blasts);
}

/// Where devices add cells: after the others have moved, and before the player's brush pours.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pouring;
