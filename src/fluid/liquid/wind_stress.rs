//! Wind over a liquid: it drags the surface along, and presses on the backs of its waves.

use bevy::prelude::*;

use crate::algorithms::Bitmap;
use crate::fluid::NODE;
use crate::fluid::currents::Field;
use crate::fluid::rules::{Conditions, RUFFLING_WIND, WIND_HEIGHT};
use crate::fluid::solver::Nodes;

/// The speed that a node gains in a tick from one cell of surface, under a wind of one cell a tick.
const SHEAR: f32 = 0.0002;
/// The same for the push on a slope of 1 that faces the wind (Jeffreys' sheltering).
const SHELTERING: f32 = 0.004;
/// A slope is measured over this many cells to either side.
const REACH: i32 = NODE as i32;

/// Pushes the `surface` cells of an area's `liquid` by the wind above them.
pub(super) fn apply(
    origin: IVec2,
    surface: &Bitmap,
    liquid: &Bitmap,
    air: &Field,
    nodes: &mut Nodes,
    conditions: &Conditions,
) {
    for at in surface.cells() {
        let above = (origin + at).as_vec2() + Vec2::new(0.5, WIND_HEIGHT);
        let wind = air.velocity_at(above).x;
        let excess = wind.abs() - RUFFLING_WIND * conditions.ripple_speed();
        if excess <= 0.0 {
            continue;
        }
        let depth_at = |x: i32| {
            (-REACH..=REACH).filter(|&y| liquid.contains(at + IVec2::new(x, y))).count() as f32
        };
        let slope = (depth_at(REACH) - depth_at(-REACH)) / (2 * REACH) as f32;
        let stress = wind * excess;
        // The top node may be less than half full, so the push goes to the one under it.
        let below = at - IVec2::Y * (NODE as i32 / 2);
        if liquid.contains(below) {
            nodes.accelerate(nodes.node_of(below), Vec2::new(SHEAR, -SHELTERING * slope) * stress);
        }
    }
}
