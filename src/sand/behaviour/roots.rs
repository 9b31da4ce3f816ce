//! Roots: a plant lives only while something holds it up.
//!
//! Each cell grew from one of the three below it, so a plant that is cut withers from there upwards.

use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT};
use crate::sand::{Material, Matter};
use crate::tick::Purpose;

/// The chance that a cell with nothing to hold it withers in a tick.
const WITHERING: f32 = 0.2;

/// Lets a plant that nothing holds up wither. Returns whether the cell is such a plant, in which
/// case its turn is over.
#[inline(always)]
pub(super) fn wither(patch: &mut Patch) -> bool {
    let Some(remains) = patch.material.withers_to() else { return false };
    let stands_on_plant = [LEFT, HERE, RIGHT]
        .into_iter()
        .any(|side| patch.material_at(DOWN + side).withers_to().is_some());
    if stands_on_plant || has_ground(patch) {
        return false;
    }
    if patch.chance(Purpose::WITHER, WITHERING) {
        let mut cell = patch.fresh(remains, HERE);
        cell.heat = if cell.is_empty() { cell.heat } else { patch.cell.heat };
        patch.put(HERE, cell);
    }
    true
}

/// Whether there is something to root in below the cell or beside it. The cell's own material does
/// not count, or seeds would root in each other as they sink.
pub(super) fn has_ground(patch: &Patch) -> bool {
    [DOWN, DOWN + LEFT, DOWN + RIGHT, LEFT, RIGHT]
        .into_iter()
        .any(|way| patch.id_at(way) != patch.cell.material && is_ground(patch.material_at(way)))
}

fn is_ground(material: &Material) -> bool {
    let is_mud = material.phase == Matter::Liquid && !material.is_runny();
    (material.phase.is_firm() || is_mud) && material.withers_to().is_none()
}
