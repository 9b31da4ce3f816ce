//! A gas rises, wanders, and spreads under a ceiling. A heavy gas sinks instead, and spreads over
//! the floor.

use bevy::math::IVec2;

use crate::sand::Matter;
use crate::sand::patch::{DOWN, HERE, Patch, UP};
use crate::tick::Purpose;

pub(super) fn rise(patch: &mut Patch) {
    let ahead = if patch.material.sinks { DOWN } else { UP };
    let [side, other_side] = patch.sides_by_coin(HERE);
    let wander = patch.fraction(Purpose::FLOW, HERE) / patch.material.flow;
    let first_choice = match wander {
        ..0.3 => side,
        ..1.0 => ahead + side,
        _ => ahead,
    };
    let ways = [first_choice, ahead, ahead + side, ahead + other_side, side, other_side];
    let Some(way) = ways.into_iter().find(|&way| lets_through(patch, way)) else { return };
    if patch.chance(Purpose::SINK, patch.material.top_speed)
        && (patch.is_empty(way) || !patch.has_moved(way))
    {
        patch.move_as(patch.cell, way);
    }
}

fn lets_through(patch: &Patch, way: IVec2) -> bool {
    let other = patch.material_at(way);
    let is_open = match other.phase {
        Matter::Empty => true,
        Matter::Liquid if patch.material.sinks => false,
        Matter::Gas if patch.material.sinks => other.density < patch.material.density,
        Matter::Liquid | Matter::Gas => other.density > patch.material.density,
        Matter::Solid | Matter::Powder => false,
    };
    is_open && !patch.is_pinched(HERE, way)
}
