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
//!   The threads also share the fluid's `bulk_edits`.
//! - Other folders change cells with a `brush`, and exchange news with these rules through `flow`.
//!   A `gate` counts the cells that cross a line, and `permits` limit where plants grow.
//!   A `reactor` carries out reactions that something else sets off.

mod behaviour;
mod bit_cursor;
mod brush;
mod bulk_edits;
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
mod permits;
mod pockets;
mod reaction;
mod reactor;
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
pub(crate) use cell::{Cell, Heat, MAX_STEPS, split_by_material};
pub(crate) use flow::{Disturbances, FlowState, FlowTile, LooseSolids};
pub(crate) use gate::{Gate, Transfer};
pub(crate) use grid::{Grid, occupied_in_tile};
pub use layer::{Layer, LayerValue};
pub(crate) use material::{Growth, Material, Materials, Matter, ToFish, blend};
pub(crate) use material_id::{MaterialId, MaterialSet};
pub(crate) use permits::GrowthPermits;
pub(crate) use pockets::{Air, Cause, Pocket, Pockets, STANDARD_ATMOSPHERE};
pub(crate) use reaction::Reaction;
pub(crate) use reactor::Reactor;
pub(crate) use row_bits::{Flag, RowBits};
pub(crate) use rules::{SandRules, Scan};
pub(crate) use saved::{CellsSection, GridSize, TileCells};
pub(crate) use tile::{TILE, tiles_in};
pub(crate) use writer::GridWriter;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Grid>()
        .init_resource::<Materials>()
        .init_resource::<SandRules>()
        .init_resource::<FlowState>()
        .init_resource::<LooseSolids>()
        .init_resource::<Disturbances>()
        .init_resource::<HeldBrush>()
        .init_resource::<GrowthPermits>()
        .init_resource::<levelling::Levelling>()
        .init_resource::<sifting::Sifting>()
        .init_resource::<Pockets>()
        .add_state_section::<CellsSection>()
        .add_state_section::<pockets::PocketsSection>()
        .configure_sets(
            Tick,
            (SandStep::Rules, SandStep::Devices, SandStep::Brush).chain().in_set(Phase::Sand),
        )
        .add_systems(
            Tick,
            (
                heat::conduct,
                scan::move_cells,
                pockets::keep_faded_gases,
                sifting::sift,
                levelling::level,
            )
                .chain()
                .in_set(SandStep::Rules),
        )
        .add_systems(Tick, brush::pour.in_set(SandStep::Brush))
        .add_phase(Phase::Swim, events::report_splashes)
        .add_phase(Phase::Sand, events::report_blasts);
}

/// The steps of [`Phase::Sand`], in order.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SandStep {
    /// Cells move and react by their own rules.
    Rules,
    /// Devices add cells.
    Devices,
    /// The brush that the player holds down pours.
    Brush,
}
