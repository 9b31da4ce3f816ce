//! Tells the gates of the liquid that levelling has moved.

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::sand::{Flag, Grid, RowBits, TILE, Transfer};

pub(super) fn report(transfers: &[Transfer], grid: &Grid) {
    if transfers.is_empty() {
        return;
    }
    let wet_cells = |bits: &RowBits| bits.liquids() | bits.cells(Flag::InPool);
    let is_wet = |at: IVec2| {
        grid.row_bits(at).is_some_and(|bits| wet_cells(bits) >> (at.x as usize % TILE) & 1 == 1)
    };
    let has_emptied = |at: IVec2| transfers.iter().any(|transfer| transfer.from == at);
    let mut wet = None;
    for gate in grid.gates() {
        if !gate.band().any(|at| is_wet(at) || has_emptied(at)) {
            continue;
        }
        let wet = wet.get_or_insert_with(|| {
            let mut wet = Bitmap::covering(grid.size());
            for column in 0..wet.columns() {
                for y in 0..grid.size().y {
                    let bits = grid.row_bits(IVec2::new((column * TILE) as i32, y));
                    *wet.word_mut(column, y as usize) = bits.map_or(0, wet_cells);
                }
            }
            transfers.iter().flat_map(|it| [it.from, it.to]).for_each(|at| wet.insert(at));
            wet
        });
        // Levelling has no currents. So where it could have gone round a line, it does not count.
        let _ = gate.count_transfers(IVec2::ZERO, wet, transfers);
    }
}
