//! The cells as a section of the world's state: how they are captured, restored, hashed and saved.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Cell, Grid, Materials, TILE, occupied_in_tile};
use crate::tick::{Checksum, Section};

const CELLS_IN_TILE: usize = TILE * TILE;

/// The cells of a world, as a copy of each tile that is not empty.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct CellsSection {
    /// The tiles, by their lower left cells. Two captures share the tiles that did not change
    /// between them.
    pub tiles: BTreeMap<[i32; 2], TileCells>,
    /// The revision of the grid that this was captured from, or 0 if it was read from a file.
    #[serde(skip)]
    revision: u64,
}

impl CellsSection {
    pub(crate) fn from_cells(cells: impl Iterator<Item = (IVec2, Cell)>) -> Self {
        let mut tiles = BTreeMap::new();
        for (at, cell) in cells {
            let within = at % TILE as i32;
            let corner = (at - within).to_array();
            let tile = tiles.entry(corner).or_insert_with(|| vec![Cell::EMPTY; CELLS_IN_TILE]);
            tile[within.y as usize * TILE + within.x as usize] = cell;
        }
        let tiles = tiles.into_iter().map(|(corner, cells)| (corner, TileCells(cells.into())));
        Self { tiles: tiles.collect(), revision: 0 }
    }

    /// Every cell that is not empty.
    pub(crate) fn cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        self.tiles.iter().flat_map(|(&corner, tile)| occupied_in_tile(corner.into(), &tile.0))
    }
}

impl Section for CellsSection {
    const TAG: &'static str = "cells";

    fn capture(world: &World, earlier: Option<&Self>) -> Option<Self> {
        let grid = world.resource::<Grid>();
        let earlier = earlier.filter(|earlier| !grid.was_reset_since(earlier.revision));
        let mut tiles = earlier.map(|earlier| earlier.tiles.clone()).unwrap_or_default();
        let known_revision = earlier.map_or(0, |earlier| earlier.revision);
        for (corner, cells) in grid.tiles_changed_since(known_revision) {
            if cells.iter().all(|cell| cell.is_empty()) {
                tiles.remove(&corner.to_array());
            } else {
                tiles.insert(corner.to_array(), TileCells(cells.into()));
            }
        }
        Some(Self { tiles, revision: grid.revision() })
    }

    /// Restoring wakes every cell. That changes no result, so which cells slept need not be saved.
    fn restore(section: Option<&Self>, world: &mut World) {
        let size = world.resource::<GridSize>().0;
        world.resource_scope(|world, mut grid: Mut<Grid>| {
            grid.reset(size, world.resource());
            grid.place(section.into_iter().flat_map(Self::cells));
        });
    }

    fn check(&self, tables: &World) -> Result<(), &'static str> {
        let size = tables.resource::<GridSize>().0.as_ivec2();
        let known_materials = tables.resource::<Materials>().iter().count();
        for (&corner, tile) in &self.tiles {
            let corner = IVec2::from(corner);
            let is_inside = corner.cmpge(IVec2::ZERO).all() && corner.cmplt(size).all();
            if !is_inside || corner % TILE as i32 != IVec2::ZERO {
                return Err("a tile lies outside the world");
            }
            let is_valid =
                |cell: &Cell| cell.material.index() < known_materials && cell.is_possible();
            if !tile.0.iter().all(is_valid) {
                return Err("a cell is out of range");
            }
        }
        Ok(())
    }

    /// The memory of a tile that several captures share is divided among them.
    fn bytes(&self) -> usize {
        let share = |tile: &TileCells| size_of_val(&*tile.0) / Arc::strong_count(&tile.0);
        self.tiles.values().map(|tile| share(tile) + size_of::<([i32; 2], TileCells)>()).sum()
    }

    /// A material is hashed by its symbol and not its id, so that adding to the table of materials
    /// changes no checksum.
    fn hash(world: &World, checksum: &mut Checksum) {
        let materials = world.resource::<Materials>();
        for (at, cell) in world.resource::<Grid>().occupied() {
            checksum.add_words(&[
                at.x as u32,
                at.y as u32,
                materials[cell.material].symbol.into(),
                cell.speed as u32,
                cell.heat.0 as u32,
                u32::from_le_bytes([cell.shade, cell.drift as u8, cell.vigour, 0]),
            ]);
        }
    }
}

/// The size that the settings give the grid, in cells. The grid takes it when it is next restored.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct GridSize(pub UVec2);

/// The cells of one tile, row by row from the bottom.
#[derive(Clone, Debug)]
pub(crate) struct TileCells(Arc<[Cell]>);

impl TileCells {
    /// The number of bytes of a tile in a save, before compression.
    pub(crate) const BYTES: usize = CELLS_IN_TILE * size_of::<Cell>();

    /// Reads a tile that is stored as byte 0 of every cell, then byte 1 of every cell, and so on.
    /// Similar bytes compress far better when they lie together.
    pub(crate) fn from_planes(planes: &[u8; Self::BYTES]) -> Self {
        let cell = |index: usize| {
            Cell::from_le_bytes(std::array::from_fn(|byte| planes[byte * CELLS_IN_TILE + index]))
        };
        Self((0..CELLS_IN_TILE).map(cell).collect())
    }

    fn to_planes(&self) -> Vec<u8> {
        let plane = |byte: usize| self.0.iter().map(move |cell| cell.to_le_bytes()[byte]);
        (0..size_of::<Cell>()).flat_map(plane).collect()
    }
}

impl Serialize for TileCells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.to_planes())
    }
}

impl<'de> Deserialize<'de> for TileCells {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let planes = <&[u8]>::deserialize(deserializer)?;
        planes.try_into().map(Self::from_planes).map_err(D::Error::custom)
    }
}
