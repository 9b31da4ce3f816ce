//! The form of a body before it is moved or turned, which changes only when it gains or loses
//! cells.

use bevy::prelude::*;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::cell_list::{read_cells, write_cells};
use super::hollows::Hollows;
use super::pieces::{SIDES, bounds_of, centroid_of};
use crate::algorithms::Bitmap;

/// The greatest width and height of a body, in cells.
pub(crate) const MAX_SIDE: i32 = 512;
/// The least length of a [`Face`], in edges of cells.
const SHORTEST_FACE: usize = 3;
/// A large shape gets longer faces, so that it has about this many on each of its four sides.
const FACES_A_SIDE: usize = 48;

/// A body's cells, and what is derived from them. Coordinates count from the middle of its bounds,
/// and are whole at a cell's centre.
#[derive(Debug)]
pub(super) struct Shape {
    /// There is always at least one cell.
    pub cells: Vec<IVec2>,
    pub centroid: Vec2,
    /// The greatest distance from the origin that any point of the shape can have.
    pub radius: f32,
    /// The same cells as a bitmap, whose first cell lies at `corner`.
    pub mask: Bitmap,
    pub corner: IVec2,
    pub size: IVec2,
    /// The centres of the cells that have no neighbour on some side. Contacts are tested at these
    /// points.
    pub outline: Vec<Vec2>,
    pub faces: Vec<Face>,
    pub hollows: Hollows,
}

/// A short stretch of the outline, on which currents, wind and blasts act as on one flat plate.
#[derive(Debug)]
pub(super) struct Face {
    /// The centre of the cell in the middle of the stretch.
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
            hollows: Hollows::of(&cells),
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
