//! The pressure of still liquid at a cell, from what lies above it.

use bevy::prelude::*;

use crate::fluid::WATER;
use crate::sand::{Air, Grid, Materials, Matter, Pockets};

/// The pressure above that of the open air, as a height of water in cells: the weight of the liquid
/// over a cell, and the pressure of the air over that. At a cell of air it is that air's own.
pub(super) fn pressure_in_liquid(
    at: IVec2,
    grid: &Grid,
    materials: &Materials,
    pockets: &Pockets,
) -> f32 {
    let mut weight = 0.0;
    for at in (at.y..grid.size().y).map(|y| at.with_y(y)) {
        let material = &materials[grid.get(at).unwrap_or_default().material];
        match (material.phase, pockets.air_at(at)) {
            (Matter::Liquid, _) => weight += material.density / WATER,
            // A bubble is too small to be a pocket, and the liquid goes on above it.
            (_, None | Some(Air::Gap)) => {}
            (_, Some(air)) => return weight + pockets.get(air).map_or(0.0, |it| it.pressure),
        }
    }
    weight
}
