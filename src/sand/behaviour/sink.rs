//! Density sorts: a powder or a liquid changes places with something lighter below it.

use bevy::math::IVec2;

use crate::sand::Matter;
use crate::sand::patch::{DOWN, HERE, LEFT, Laws, Patch, RIGHT};
use crate::sim::Purpose;

/// The slowest and the fastest that anything sinks through a liquid, in cells a tick.
const SINKING: (f32, f32) = (0.08, 0.5);
/// How often a sinking cell goes diagonally although it could go straight.
const WOBBLE: f32 = 0.3;

/// Returns whether the cell has somewhere to sink, in which case its turn is over.
#[inline(always)]
pub(super) fn sink(patch: &mut Patch) -> bool {
    let straight = gives_way(patch, DOWN);
    let (left, right) = (gives_way_aslant(patch, LEFT), gives_way_aslant(patch, RIGHT));
    if !(straight | left | right) {
        return false;
    }
    // Without branches, which the dice would make a processor guess wrong half the time.
    let prefers_left = patch.sides_by_coin(HERE)[0] == LEFT;
    let aslant =
        i32::from(right & !(left & prefers_left)) - i32::from(left & (prefers_left | !right));
    let goes_straight = straight & (patch.fraction(Purpose::Flow, HERE) >= WOBBLE);
    let way = DOWN + RIGHT * aslant * i32::from(!goes_straight);
    let (own, other) = (patch.material, patch.material_at(way));
    let pace = match other.phase {
        Matter::Gas => 1.0,
        _ => {
            (1.0 - other.density / own.density).clamp(SINKING.0, SINKING.1)
                * own.flow.min(other.flow).clamp(0.2, 1.0)
        }
    };
    // What has been displaced once waits, or it would climb a whole column in one tick.
    let sinks = patch.chance(Purpose::Sink, pace) & !patch.has_moved(way);
    patch.move_as(patch.cell.at_rest(), if sinks { way } else { HERE });
    true
}

/// Whether the cell at an offset is lighter and lets this one through.
#[inline(always)]
pub(super) fn gives_way(patch: &Patch, offset: IVec2) -> bool {
    let (own, other) = (patch.material, patch.material_at(offset));
    let is_fluid = matches!(other.phase, Matter::Liquid | Matter::Gas);
    let floats_up = (other.phase == Matter::Powder) & (own.phase == Matter::Liquid);
    (other.density < own.density) & (is_fluid | floats_up)
}

/// A fluid has to move for this, so it never goes between two corners.
#[inline(always)]
fn gives_way_aslant(patch: &Patch, side: IVec2) -> bool {
    gives_way(patch, DOWN + side)
        & (patch.phase_at(DOWN + side) != Matter::Powder)
        & !patch.is_pinched(HERE, DOWN + side)
}

/// Whether this tick's dice keep the cell at a place from sinking through any liquid.
#[inline(always)]
pub(in crate::sand) fn is_held_back(laws: &Laws, at: IVec2) -> bool {
    laws.dice.fraction_at(Purpose::Sink, at) >= SINKING.1
}
