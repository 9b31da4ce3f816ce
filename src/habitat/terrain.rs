//! Keeps the flock's mask of obstacles in step with the grid.

use bevy::prelude::*;

use crate::flock::Obstacles;
use crate::sand::{Grid, Materials, TILE};

/// The revision of the grid that the mask shows.
#[derive(Resource, Default)]
pub(super) struct Mapped(u64);

pub(super) fn map_terrain(
    grid: Res<Grid>,
    materials: Res<Materials>,
    mut mapped: ResMut<Mapped>,
    mut obstacles: ResMut<Obstacles>,
) {
    if mapped.0 == grid.revision() {
        return;
    }
    if grid.was_reset_since(mapped.0) {
        *obstacles = Obstacles::new(grid.size());
    }
    let mut blocks = [false; 256];
    for (id, material) in materials.iter() {
        blocks[id.index()] = material.is_terrain();
    }
    for (corner, cells) in grid.tiles_changed_since(mapped.0) {
        for (y, row) in (corner.y..).zip(cells.chunks(TILE)) {
            let bits = row
                .iter()
                .rfold(0, |bits, cell| bits << 1 | u64::from(blocks[cell.material.index()]));
            obstacles.set_word(corner.with_y(y), bits);
        }
    }
    mapped.0 = grid.revision();
}
