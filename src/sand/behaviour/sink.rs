//! Sinking: a powder or a liquid changes places with something lighter below it.

use bevy::math::IVec2;

use super::lots::Lot;
use crate::sand::context::TickContext;
use crate::sand::patch::{DOWN, HERE, LEFT, Patch, RIGHT};
use crate::sand::{Material, Materials, Matter};

// These bound the speed at which anything sinks through a liquid, in cells a tick.
const SLOWEST_SINKING: f32 = 0.08;
const FASTEST_SINKING: f32 = 0.5;

/// Lets the cell sink. Returns whether it had somewhere to go, in which case its turn is over.
#[inline(always)]
pub(super) fn sink(patch: &mut Patch) -> bool {
    let straight = gives_way(patch, DOWN);
    let left = gives_way_aslant(patch, LEFT);
    let right = gives_way_aslant(patch, RIGHT);
    if !(straight | left | right) {
        return false;
    }
    let lot = Lot::draw(patch.context.dice, patch.place());
    let way = DOWN + RIGHT * sideways(lot, [left, straight, right]);
    let chance = chance(patch.material, patch.material_at(way));
    // A cell is displaced only once in a tick, or it would climb through a whole column of sinking
    // grains at once.
    let sinks = lot.sinks(chance) & !patch.has_moved(way);
    patch.stay_awake();
    patch.move_as(patch.cell.at_rest(), if sinks { way } else { HERE });
    true
}

/// Chooses among the ways down that are open, of which there must be at least one. Returns -1 for
/// left, 0 for straight down and 1 for right.
#[inline(always)]
fn sideways(lot: Lot, [left, straight, right]: [bool; 3]) -> i32 {
    // This uses arithmetic, because a branch on a coin would be mispredicted half the time.
    let prefers_left = lot.prefers_left();
    let goes_left = left & (prefers_left | !right);
    let goes_right = right & !(left & prefers_left);
    let goes_straight = straight & !lot.wobbles();
    (i32::from(goes_right) - i32::from(goes_left)) * i32::from(!goes_straight)
}

/// The chance that one material sinks through another in a tick.
#[inline(always)]
fn chance(own: &Material, other: &Material) -> f32 {
    if other.phase == Matter::Gas {
        return 1.0;
    }
    let excess_weight = 1.0 - other.density / own.density;
    let fluidity = own.flow.min(other.flow).clamp(0.2, 1.0);
    excess_weight.clamp(SLOWEST_SINKING, FASTEST_SINKING) * fluidity
}

/// For each material, the chance that it sinks through [`Materials::first_liquid`] in a tick, or 0
/// if it is no heavier.
pub(in crate::sand) fn chances(materials: &Materials) -> [f32; 256] {
    let liquid = &materials[materials.first_liquid()];
    let mut chances = [0.0; 256];
    for (id, material) in materials.iter().filter(|(_, it)| it.density > liquid.density) {
        chances[id.index()] = chance(material, liquid);
    }
    chances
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

/// Whether the cell can sink diagonally to a side. The liquid or gas there has to take its place,
/// and cannot pass between two firm cells that touch at a corner.
#[inline(always)]
fn gives_way_aslant(patch: &Patch, side: IVec2) -> bool {
    gives_way(patch, DOWN + side)
        & (patch.phase_at(DOWN + side) != Matter::Powder)
        & !patch.is_pinched(HERE, DOWN + side)
}

/// Whether this tick's dice keep the cell at a place from sinking through any liquid.
#[inline(always)]
pub(in crate::sand) fn is_held_back(context: &TickContext, at: IVec2) -> bool {
    !Lot::draw(context.dice, at).sinks(FASTEST_SINKING)
}
