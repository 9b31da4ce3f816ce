//! Hands Shoal's fish to the other processes, bit for bit.

use std::fs;
use std::path::Path;

use bevy::math::Vec2;

use super::rules::Fish;
use crate::Outcome;

const FISH: &str = "fish";
const CHECKSUM: &str = "checksum";

pub fn write_start(folder: &Path, fish: &[[f32; 4]]) -> Outcome {
    let bytes: Vec<_> = fish.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    Ok(fs::write(folder.join(FISH), bytes)?)
}

pub fn read_start(folder: &Path) -> Outcome<Vec<Fish>> {
    let bytes = fs::read(folder.join(FISH))?;
    let (values, _) = bytes.as_chunks::<4>();
    let (fish, _) = values.as_chunks::<4>();
    let decode = |bytes: &[[u8; 4]; 4]| {
        let [x, y, vx, vy] = bytes.map(f32::from_le_bytes);
        Fish { position: Vec2::new(x, y), velocity: Vec2::new(vx, vy) }
    };
    Ok(fish.iter().map(decode).collect())
}

/// Shoal's checksum after the last round, which each of its variants must reach.
pub fn write_last_checksum(folder: &Path, checksum: u64) -> Outcome {
    Ok(fs::write(folder.join(CHECKSUM), checksum.to_string())?)
}

pub fn read_last_checksum(folder: &Path) -> Outcome<u64> {
    Ok(fs::read_to_string(folder.join(CHECKSUM))?.parse()?)
}
