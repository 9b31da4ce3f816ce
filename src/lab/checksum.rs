//! One number for the whole state, the same on every platform.

use bevy::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use crate::flock::{NextFishId, roll_call};
use crate::sand::{Grid, Materials};
use crate::sim::Clock;

/// Sleep marks and storage order are left out: they never affect a result.
pub(crate) fn checksum(world: &World) -> u64 {
    let (grid, materials) = (world.resource::<Grid>(), world.resource::<Materials>());
    let fish = roll_call(world);
    let mut hash = Xxh3::new();
    hash.update(&world.resource::<Clock>().tick.to_le_bytes());
    let mut add = |words: &[u32]| words.iter().for_each(|word| hash.update(&word.to_le_bytes()));

    add(&grid.size().as_uvec2().to_array());
    add(&[world.resource::<NextFishId>().0, fish.len() as u32]);
    for fish in fish {
        add(&[fish.id]);
        add(&[fish.position.x, fish.position.y, fish.velocity.x, fish.velocity.y].map(f32::to_bits));
    }
    for (at, cell) in grid.occupied() {
        // By symbol, so that adding a material to the table changes no checksum.
        let symbol = materials[cell.material].symbol;
        add(&[at.x as u32, at.y as u32, symbol.into(), cell.shade.into(), cell.speed.into()]);
    }
    hash.digest()
}
