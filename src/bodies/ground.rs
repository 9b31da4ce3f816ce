//! Masks of the cells that are fixed in place, kept in step with the grid.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::body::is_rigid;
use crate::algorithms::{CellMask, Cores, with_vectors};
use crate::sand::{Cell, Flag, Grid, Material, Materials, TILE, split_by_material};

/// A fixed solid of at least this density, such as brick, stone or metal, is an anchor for lighter
/// ones.
const ANCHOR_DENSITY: f32 = 1800.0;
/// How many changed tiles one thread reads at a time.
const TILES_PER_JOB: usize = 8;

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
        cores: Cores,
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
        let changed_rows = |&(corner, cells): &(IVec2, &[Cell])| {
            let mut changed = Vec::new();
            with_vectors!(cores.simd_level(), simd => {
                let rows = cells.chunks(TILE).zip(grid.tile_bits(corner));
                for (y, (row, bits)) in (corner.y..).zip(rows) {
                    let start = corner.with_y(y);
                    let [mut fixed, mut anchors] = [0; 2];
                    split_by_material(simd, row, bits.solids() & !owned.word(start), |id, cells| {
                        fixed |= if rigid[id.index()] { cells } else { 0 };
                        anchors |= if anchor[id.index()] { cells } else { 0 };
                    });
                    let soil = bits.powders() & bits.cells(Flag::HoldsLiquid);
                    let known = [self.fixed.word(start), self.anchors.word(start), self.soil.word(start)];
                    if known != [fixed, anchors, soil] {
                        changed.push((start, [fixed, anchors, soil]));
                    }
                }
            });
            changed
        };
        let tiles: Vec<_> = grid.tiles_changed_since(self.revision.unwrap_or(0)).collect();
        let changed = cores.workers().map_items(&tiles, TILES_PER_JOB, changed_rows);
        for (start, [fixed, anchors, soil]) in changed.into_iter().flatten() {
            replace(&mut self.fixed, start, fixed, &mut losses.fixed);
            replace(&mut self.anchors, start, anchors, &mut losses.anchors);
            replace(&mut self.soil, start, soil, &mut losses.soil);
        }
        self.revision = Some(grid.revision());
        losses
    }
}

/// Replaces a word of a mask, and notes the cells that it has `lost`.
fn replace(mask: &mut CellMask, start: IVec2, word: u64, lost: &mut SparseMask) {
    if mask.word(start) != word {
        let gone = mask.set_word(start, word) & !word;
        lost.extend((gone != 0).then_some((start.to_array(), gone)));
    }
}
