//! Masks of the cells that are fixed in place, kept in step with the grid.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::body::is_rigid;
use crate::algorithms::{CellMask, ones};
use crate::sand::{Cell, Flag, Grid, Material, Materials, TILE};

/// A fixed solid of at least this density, such as brick, stone or metal, is an anchor for lighter
/// ones.
const ANCHOR_DENSITY: f32 = 1800.0;

/// Whether a material is an *anchor*: a fixed cell of it never comes loose, and holds up the
/// lighter solids that are joined to it.
fn is_anchor(material: &Material) -> bool {
    is_rigid(material) && (material.density >= ANCHOR_DENSITY || material.group == "Devices")
}

/// The cells that bodies stand on and that light solids hang from, as masks of the whole world.
#[derive(Resource, Default)]
pub(super) struct Ground {
    /// The revision of the grid that the masks show. `None` while bodies are off.
    revision: Option<u64>,
    /// Every rigid cell that is no part of a body.
    pub fixed: CellMask,
    /// The fixed cells that are anchors.
    pub anchors: CellMask,
    /// The powder that is dense enough to hold up a post. Ash and snow are not.
    pub soil: CellMask,
}

/// A set of a few cells: a word of 64 cells of a row, by the place of its leftmost cell.
pub(super) type SparseMask = BTreeMap<[i32; 2], u64>;

/// The cells that one [`Ground::update`] has taken out of each of the masks.
#[derive(Default)]
pub(super) struct LostCells {
    pub fixed: SparseMask,
    pub anchors: SparseMask,
    pub soil: SparseMask,
}

impl Ground {
    pub(super) fn update(
        &mut self,
        grid: &Grid,
        materials: &Materials,
        owned: &CellMask,
    ) -> LostCells {
        let mut losses = LostCells::default();
        if self.revision == Some(grid.revision()) {
            return losses;
        }
        if self.revision.is_none_or(|revision| grid.was_reset_since(revision)) {
            let [fixed, anchors, soil] = [(); 3].map(|()| CellMask::new(grid.size(), false));
            *self = Self { revision: None, fixed, anchors, soil };
        }
        let rigid = materials.tabulate(|_, material| is_rigid(material));
        let anchor = materials.tabulate(|_, material| is_anchor(material));
        for (corner, cells) in grid.tiles_changed_since(self.revision.unwrap_or(0)) {
            for ((y, row), bits) in (corner.y..).zip(cells.chunks(TILE)).zip(grid.tile_bits(corner))
            {
                let start = corner.with_y(y);
                let replace = |mask: &mut CellMask, word: u64, lost: &mut SparseMask| {
                    if mask.word(start) != word {
                        let flipped = mask.set_word(start, word);
                        lost.extend(
                            Some((start.to_array(), flipped & !word))
                                .filter(|(_, bits)| *bits != 0),
                        );
                    }
                };
                let solids = bits.solids() & !owned.word(start);
                let soil = bits.powders() & bits.cells(Flag::HoldsLiquid);
                replace(&mut self.fixed, among(solids, row, &rigid), &mut losses.fixed);
                replace(&mut self.anchors, among(solids, row, &anchor), &mut losses.anchors);
                replace(&mut self.soil, soil, &mut losses.soil);
            }
        }
        self.revision = Some(grid.revision());
        losses
    }
}

/// Narrows the bits of `cells` to those cells of a tile's row whose materials are true in `table`.
fn among(cells: u64, row: &[Cell], table: &[bool; 256]) -> u64 {
    let bit = |x: i32| u64::from(table[row[x as usize].material.index()]) << x;
    if cells == u64::MAX && Cell::are_alike(row) {
        return bit(0) * u64::MAX;
    }
    ones(cells).fold(0, |marked, x| marked | bit(x))
}
