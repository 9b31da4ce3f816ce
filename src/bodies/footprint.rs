//! The places of the grid that a body's cells are in at present.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cell_list::{read_cells, write_cells};
use super::pieces::{bounds_of, centroid_of};

/// A bound on the coordinates in a save, which lies beyond the edge of the largest world.
pub(super) const MAX_COORDINATE: i32 = 1 << 20;

/// Where a body's cells are in the grid.
#[derive(Clone, Debug)]
pub(super) struct Footprint {
    /// The place of each cell, in the same order as the cells of the body's shape.
    pub places: Vec<IVec2>,
    pub bounds: IRect,
    pub centroid: Vec2,
}

impl Footprint {
    pub(super) fn new(places: Vec<IVec2>) -> Self {
        Self { bounds: bounds_of(&places), centroid: centroid_of(&places), places }
    }
}

impl Serialize for Footprint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_cells(&self.places, serializer)
    }
}

impl<'de> Deserialize<'de> for Footprint {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_cells(deserializer, MAX_COORDINATE).map(Self::new)
    }
}
