//! A body's form in its own frame, which changes only when it gains or loses cells.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cell_list::{read_cells, write_cells};
use super::pieces::{bounds_of, centroid_of};
use crate::algorithms::Bitmap;

/// In cells, along either axis.
pub(crate) const MAX_SIDE: i32 = 512;
pub(super) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// One face stands for at least this many edges of cells.
const SHORTEST_FACE: usize = 3;
/// A large shape has longer faces, so that it has about this many on each side.
const FACES_A_SIDE: usize = 48;

/// Points count from the middle of its bounds, and a cell's centre has whole coordinates.
#[derive(Debug)]
pub(super) struct Shape {
    /// Never empty.
    pub cells: Vec<IVec2>,
    pub centroid: Vec2,
    /// No point of it is further than this from the origin.
    pub radius: f32,
    /// Its cells, counted from `corner`.
    pub mask: Bitmap,
    pub corner: IVec2,
    pub size: IVec2,
    /// The centres of the cells that have an open side.
    pub outline: Vec<Vec2>,
    pub faces: Vec<Face>,
}

/// A stretch of the outline, on which currents and wind act.
#[derive(Debug)]
pub(super) struct Face {
    /// The centre of a cell in its middle.
    pub point: Vec2,
    pub outwards: Vec2,
    pub length: f32,
}

impl Shape {
    pub(super) fn new(cells: Vec<IVec2>) -> Self {
        let bounds = bounds_of(&cells);
        let corner = bounds.min;
        let mut mask = Bitmap::covering(bounds.size());
        cells.iter().for_each(|&cell| mask.insert(cell - corner));

        let is_open = |cell: IVec2, side: IVec2| !mask.contains(cell + side - corner);
        let outline: Vec<IVec2> = cells
            .iter()
            .copied()
            .filter(|&cell| SIDES.into_iter().any(|side| is_open(cell, side)))
            .collect();
        let mut faces = Vec::new();
        for side in SIDES {
            let mut open: Vec<_> = outline.iter().filter(|&&cell| is_open(cell, side)).collect();
            open.sort_by_key(|cell| (cell.dot(side), cell.perp_dot(side)));
            let length = (open.len() / FACES_A_SIDE).max(SHORTEST_FACE);
            faces.extend(open.chunks(length).map(|stretch| Face {
                point: stretch[stretch.len() / 2].as_vec2(),
                outwards: side.as_vec2(),
                length: stretch.len() as f32,
            }));
        }
        let outline: Vec<Vec2> = outline.iter().map(|cell| cell.as_vec2()).collect();
        let furthest = outline.iter().map(|point| point.length()).fold(0.0, f32::max);
        let centroid = centroid_of(&cells);
        Self {
            cells,
            centroid,
            radius: furthest + 1.0,
            mask,
            corner,
            size: bounds.size(),
            outline,
            faces,
        }
    }

    pub(super) fn contains(&self, cell: IVec2) -> bool {
        self.mask.contains(cell - self.corner)
    }
}

impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_cells(&self.cells, serializer)
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_cells(deserializer, MAX_SIDE).map(Self::new)
    }
}
