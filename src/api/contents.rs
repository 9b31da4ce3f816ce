//! The fish and the cells of a world, as the public API hands them out.

use bevy::prelude::*;

use crate::flock::{self, FishId, SpeciesTable};
use crate::sand::{Grid, Materials, Matter};

/// A living fish.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FishView<'a> {
    /// Its id, as `--fish` writes it.
    pub id: FishId,
    /// The name of its species.
    pub species: &'a str,
    /// Its position, in flock units, with y up.
    pub position: Vec2,
    /// Its velocity, in flock units per unit of time.
    pub velocity: Vec2,
}

/// Every living fish, by ascending id.
pub(crate) fn fish(world: &World) -> Vec<FishView<'_>> {
    let species_table = world.resource::<SpeciesTable>();
    let view = |fish: flock::FishState| FishView {
        id: FishId(fish.id),
        species: species_table.name_of(fish.species),
        position: fish.position,
        velocity: fish.velocity,
    };
    flock::all_fish(world).into_iter().map(view).collect()
}

/// One cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CellView<'a> {
    /// The name of its material; `empty` for air.
    pub material: &'a str,
    /// Its material's symbol, as `--cells` writes it.
    pub symbol: char,
    /// Whether it is a solid or a powder.
    pub is_firm: bool,
    /// Whether it is a liquid.
    pub is_liquid: bool,
    /// Its temperature.
    pub celsius: f32,
}

/// The grid of cells, with y up and the origin at the lower left. It borrows them, and copies none.
#[derive(Clone, Copy)]
pub struct Cells<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
}

impl<'a> Cells<'a> {
    pub(crate) fn new(grid: &'a Grid, materials: &'a Materials) -> Self {
        Self { grid, materials }
    }

    /// The number of cells in a row.
    pub fn width(self) -> u32 {
        self.grid.size().x as u32
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.grid.size().y as u32
    }

    /// The cell at a place, or `None` outside the world.
    pub fn get(self, x: u32, y: u32) -> Option<CellView<'a>> {
        let cell = self.grid.get(UVec2::new(x, y).as_ivec2())?;
        let material = &self.materials[cell.material];
        Some(CellView {
            material: &material.name,
            symbol: material.symbol,
            is_firm: material.phase.is_firm(),
            is_liquid: material.phase == Matter::Liquid,
            celsius: cell.heat.celsius(),
        })
    }

    /// Every cell with its place, empty ones too, row by row from the bottom.
    pub fn iter(self) -> impl Iterator<Item = (UVec2, CellView<'a>)> {
        let row = move |y| (0..self.width()).map(move |x| UVec2::new(x, y));
        (0..self.height()).flat_map(row).filter_map(move |at| Some((at, self.get(at.x, at.y)?)))
    }
}

impl std::fmt::Debug for Cells<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Cells({} x {})", self.width(), self.height())
    }
}
