//! Sinking: a powder or a liquid changes places with something lighter below it.

use bevy::math::IVec2;

use crate::sand::context::TickContext;
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT, prefers_left};
use crate::sand::{Material, Materials, Matter};
use crate::tick::{Dice, Purpose};

// The limits of the speed at which anything sinks through a liquid, in cells a tick.
const SLOWEST_SINKING: f32 = 0.08;
const FASTEST_SINKING: f32 = 0.5;
/// How often a sinking cell goes diagonally although it could go straight.
const WOBBLE: f32 = 0.3;

/// Returns whether the cell has somewhere to sink, in which case its turn is over.
#[inline(always)]
pub(super) fn sink(patch: &mut Patch) -> bool {
    let straight = gives_way(patch, DOWN);
    let left = gives_way_aslant(patch, LEFT);
    let right = gives_way_aslant(patch, RIGHT);
    if !(straight | left | right) {
        return false;
    }
    let way = DOWN + RIGHT * sideways(patch.context.dice, patch.place(), [left, straight, right]);
    let pace = pace(patch.material, patch.material_at(way));
    // What has been displaced once waits, or it would climb a whole column in one tick.
    let sinks = patch.chance(Purpose::Sink, pace) & !patch.has_moved(way);
    patch.move_as(patch.cell.at_rest(), if sinks { way } else { HERE });
    true
}

/// Chooses -1, 0 or 1 among the ways down that are open, of which there is at least one.
#[inline(always)]
pub(in crate::sand) fn sideways(dice: Dice, at: IVec2, [left, straight, right]: [bool; 3]) -> i32 {
    // By arithmetic, because a branch on a coin is mispredicted half the time.
    let prefers_left = prefers_left(dice, at);
    let goes_left = left & (prefers_left | !right);
    let goes_right = right & !(left & prefers_left);
    let goes_straight = straight & (dice.fraction_at(Purpose::Flow, at) >= WOBBLE);
    (i32::from(goes_right) - i32::from(goes_left)) * i32::from(!goes_straight)
}

/// The chance that one material sinks through another in a tick.
#[inline(always)]
fn pace(own: &Material, other: &Material) -> f32 {
    if other.phase == Matter::Gas {
        return 1.0;
    }
    let excess_weight = 1.0 - other.density / own.density;
    let fluidity = own.flow.min(other.flow).clamp(0.2, 1.0);
    excess_weight.clamp(SLOWEST_SINKING, FASTEST_SINKING) * fluidity
}

/// Each material's [`pace`] through the first liquid, or 0 if it is no heavier.
pub(in crate::sand) fn paces(materials: &Materials) -> [f32; 256] {
    let liquid = &materials[materials.first_liquid()];
    let mut paces = [0.0; 256];
    for (id, material) in materials.iter().filter(|(_, it)| it.density > liquid.density) {
        paces[id.index()] = pace(material, liquid);
    }
    paces
}

/// Whether the cell at an offset is lighter and lets this one through.
#[inline(always)]
pub(super) fn gives_way(patch: &Patch, offset: IVec2) -> bool {
    let own = patch.material;
    let other = patch.material_at(offset);
    let is_fluid = matches!(other.phase, Matter::Liquid | Matter::Gas);
    let floats_up = (other.phase == Matter::Powder) & (own.phase == Matter::Liquid);
    (other.density < own.density) & (is_fluid | floats_up)
}

/// Whether the cell can sink diagonally. It displaces a fluid, which cannot pass between two
/// corners.
#[inline(always)]
fn gives_way_aslant(patch: &Patch, side: IVec2) -> bool {
    gives_way(patch, DOWN + side)
        & (patch.phase_at(DOWN + side) != Matter::Powder)
        & !patch.is_pinched(HERE, DOWN + side)
}

/// Whether this tick's dice keep the cell at a place from sinking through any liquid.
#[inline(always)]
pub(in crate::sand) fn is_held_back(context: &TickContext, at: IVec2) -> bool {
    context.dice.fraction_at(Purpose::Sink, at) >= FASTEST_SINKING
}
