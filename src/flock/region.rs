//! The rectangle that fish swim in, and how its flock units convert to cells.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::tick::{SavedIVec2, SavedVec2};

/// The rectangle that fish swim in, from the origin to `size`, edges included.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Region {
    /// The width and the height, in flock units.
    #[serde(with = "SavedVec2")]
    pub size: Vec2,
    /// The same rectangle in cells.
    #[serde(with = "SavedIVec2")]
    pub cells: IVec2,
    pub cells_per_unit: f32,
}

impl Region {
    pub(crate) fn new(cells: UVec2, cells_per_unit: f32) -> Self {
        Self { size: cells.as_vec2() / cells_per_unit, cells: cells.as_ivec2(), cells_per_unit }
    }

    #[inline]
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        (point.x >= 0.0) & (point.y >= 0.0) & (point.x <= self.size.x) & (point.y <= self.size.y)
    }

    /// The cell under a point of the region. The far edges belong to the last cells.
    #[inline]
    pub(crate) fn cell_at(&self, point: Vec2) -> IVec2 {
        (point * self.cells_per_unit).as_ivec2().min(self.cells - 1).max(IVec2::ZERO)
    }

    /// Converts a point of the region `other` to this region's units, so that it stays in the same
    /// cell.
    pub(crate) fn same_place(&self, point: Vec2, other: &Self) -> Vec2 {
        (point * (other.cells_per_unit / self.cells_per_unit)).min(self.size)
    }

    /// Like [`Self::same_place`], but `None` if this region is smaller and does not have that cell.
    pub(crate) fn place_from(&self, point: Vec2, other: &Self) -> Option<Vec2> {
        other.cell_at(point).cmplt(self.cells).all().then(|| self.same_place(point, other))
    }

    pub(crate) fn centre_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) / self.cells_per_unit
    }
}
