//! The part of the world that is on the screen or in a picture, and what the pictures of the flow ask about it.

use bevy::prelude::*;

use crate::fluid::{Currents, Field, gravity_of};
use crate::sand::{Grid, Material, Materials, Matter, Pockets, TILE};
use crate::scene::Settings;

pub(crate) struct Sight<'a> {
    pub grid: &'a Grid,
    pub materials: &'a Materials,
    pub currents: &'a Currents,
    pub pockets: &'a Pockets,
    /// The cells of the world that are shown.
    pub cells: Rect,
    pub pixels_per_cell: f32,
    /// The gravity that acts on the fluid. The speeds of its currents scale with the square root of this.
    pub gravity: f32,
}

impl<'a> Sight<'a> {
    pub(crate) fn new(
        grid: &'a Grid,
        materials: &'a Materials,
        currents: &'a Currents,
        pockets: &'a Pockets,
        settings: &Settings,
        cells: Rect,
        pixels_per_cell: f32,
    ) -> Self {
        Self {
            grid,
            materials,
            currents,
            pockets,
            cells: cells.intersect(Rect::from_corners(Vec2::ZERO, grid.size().as_vec2())),
            pixels_per_cell: pixels_per_cell.max(1e-3),
            gravity: gravity_of(settings.sand),
        }
    }

    pub(crate) fn overlaps(&self, rect: Rect) -> bool {
        !self.cells.intersect(rect).is_empty()
    }

    /// The lower left corner of each tile of a field that is awake and in sight.
    pub(crate) fn tiles_of(&self, field: &Field) -> impl Iterator<Item = IVec2> {
        let bounds = |corner| IRect::from_corners(corner, corner + TILE as i32).as_rect();
        field.tiles().map(|(corner, _)| corner).filter(move |&corner| self.overlaps(bounds(corner)))
    }

    /// The material at a place, or `None` outside the world.
    pub(crate) fn material_at(&self, place: Vec2) -> Option<&Material> {
        self.grid.get(place.floor().as_ivec2()).map(|cell| &self.materials[cell.material])
    }

    /// Whether there is liquid at a place, or a plant that liquid flows through.
    pub(crate) fn is_wet(&self, place: Vec2) -> bool {
        self.material_at(place).is_some_and(|material| {
            material.phase == Matter::Liquid || self.materials.liquid_around(material).is_some()
        })
    }

    pub(crate) fn is_airy(&self, place: Vec2) -> bool {
        self.material_at(place).is_some_and(|material| material.phase.is_airy())
    }
}
