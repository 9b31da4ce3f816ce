//! Writes and reads a list of cells in a save, which is all that is stored of a shape or a footprint.

use bevy::prelude::*;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

pub(super) fn write_cells<S: Serializer>(
    cells: &[IVec2],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(cells.iter().map(IVec2::to_array))
}

/// Reads a list of cells, and refuses one that is empty or has a coordinate beyond ±`limit`.
pub(super) fn read_cells<'de, D: Deserializer<'de>>(
    from: D,
    limit: i32,
) -> Result<Vec<IVec2>, D::Error> {
    let cells = Vec::<[i32; 2]>::deserialize(from)?;
    if cells.is_empty() || cells.as_flattened().iter().any(|it| !(-limit..=limit).contains(it)) {
        return Err(D::Error::custom("a body is out of range"));
    }
    Ok(cells.into_iter().map(IVec2::from).collect())
}
