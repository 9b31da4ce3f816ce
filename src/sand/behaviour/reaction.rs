//! Carries out reactions: melting, burning, dissolving and every other change of material.

use bevy::math::IVec2;

use super::blast::blast;
use super::roots;
use crate::sand::patch::{DOWN, HERE, Patch, SIDES, UP};
use crate::sand::{Cell, Heat, MaterialId, Matter, Reaction};
use crate::tick::Purpose;

/// Runs the first of the cell's reactions that happens. Returns whether that ends its turn.
#[inline(always)]
pub(super) fn react(patch: &mut Patch) -> bool {
    let heat = patch.cell.heat;
    for (nth, reaction) in patch.material.reactions.iter().enumerate() {
        let is_possible = reaction.suits(heat)
            && (reaction.touching.is_none()
                || SIDES.into_iter().any(|side| has_partner(patch, reaction, side)))
            && has_room(patch, reaction);
        if is_possible
            && patch.nth_chance(Purpose::REACT, nth, reaction.chance)
            && carry_out(patch, reaction)
        {
            return true;
        }
    }
    false
}

/// Whether the neighbour on a side is one that the reaction needs to touch.
#[inline(always)]
fn has_partner(patch: &Patch, reaction: &Reaction, side: IVec2) -> bool {
    reaction.touching.is_some_and(|set| set.contains(patch.id_at(side)))
        && reaction.side.is_none_or(|only| only == side)
}

/// The sides that have a partner for the reaction. A cell that was made in this tick does not count
/// yet, or a chain of reactions would race along in the direction of the scan.
fn ready_partners(patch: &Patch, reaction: &Reaction) -> impl Iterator<Item = IVec2> {
    SIDES.into_iter().filter(|&side| has_partner(patch, reaction, side) && !patch.is_new(side))
}

/// Whether there is an empty cell for what the reaction gives off, and ground for a plant that it
/// makes.
#[inline(always)]
fn has_room(patch: &Patch, reaction: &Reaction) -> bool {
    let gives_off = reaction.releases.is_some() || reaction.copies;
    let is_plant = |id| patch.context.materials[id].withers_to().is_some();
    let sprouts = patch.material.phase != Matter::Solid && reaction.becomes.is_some_and(is_plant);
    (!gives_off || empty_side(patch).is_some()) && (!sprouts || roots::has_ground(patch))
}

fn empty_side(patch: &Patch) -> Option<IVec2> {
    let [side, other_side] = patch.sides_by_coin(HERE);
    [side, other_side, UP, DOWN].into_iter().find(|&side| patch.is_empty(side))
}

/// Carries out a reaction. Returns false, and changes nothing, if its only partners were made in
/// this tick.
#[inline(never)]
fn carry_out(patch: &mut Patch, reaction: &Reaction) -> bool {
    let partners = ready_partners(patch, reaction).count();
    let pick = patch.fraction(Purpose::PARTNER, HERE) * partners as f32;
    let partner = ready_partners(patch, reaction).nth(pick as usize);
    if reaction.touching.is_some() && partner.is_none() {
        return false;
    }
    let copied = partner.filter(|_| reaction.copies).map(|side| patch.id_at(side));
    if let Some((material, side)) = copied.or(reaction.releases).zip(empty_side(patch)) {
        patch.put(side, patch.fresh(material, side));
    }
    if let Some((material, side)) = reaction.other_becomes.zip(partner) {
        patch.put(side, product(patch, material, side, None));
    }
    let cell = match reaction.becomes {
        Some(material) => product(patch, material, HERE, reaction.temperature),
        None => Cell { heat: reaction.temperature.unwrap_or(patch.cell.heat), ..patch.cell },
    };
    patch.put(HERE, cell);
    if reaction.blast > 0 {
        patch.note_blast(reaction.blast);
        blast(patch, reaction.blast.into(), cell);
    }
    true
}

/// The new cell that a reaction makes at an offset. It gets the reaction's temperature, or else
/// that of its material, or else that of the cell that it replaces.
fn product(patch: &Patch, material: MaterialId, offset: IVec2, temperature: Option<Heat>) -> Cell {
    let made = &patch.context.materials[material];
    let fresh = patch.fresh(material, offset);
    if made.keeps_temperature {
        return fresh;
    }
    Cell { heat: temperature.or(made.temperature).unwrap_or(patch.get(offset).heat), ..fresh }
}
