//! The places of the grid that a body's cells are in at present.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cell_list::{read_cells, write_cells};
use super::pieces::{bounds_of, centroid_of};

/// Further out than any point of the largest world.
pub(super) const FAR: i32 = 1 << 20;

/// Where a body's cells are in the grid.
#[derive(Clone, Debug)]
pub(super) struct Footprint {
    /// In the order of the shape's cells.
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
        read_cells(deserializer, FAR).map(Self::new)
    }
}
