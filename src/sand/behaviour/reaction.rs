//! Reactions: melting, burning, dissolving and every other change of material.

use bevy::math::IVec2;

use super::blast::blast;
use super::roots;
use crate::sand::patch::{DOWN, HERE, Patch, SIDES, UP};
use crate::sand::{Cell, Heat, MaterialId, MaterialSet, Matter};
use crate::tick::Purpose;

/// One `[[reaction]]` of a material. `docs/materials.md` explains each field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reaction {
    pub touching: Option<MaterialSet>,
    /// The one side on which touching counts, if not all four.
    pub side: Option<IVec2>,
    pub above: Option<Heat>,
    pub below: Option<Heat>,
    pub chance: f32,
    pub becomes: Option<MaterialId>,
    pub other_becomes: Option<MaterialId>,
    pub releases: Option<MaterialId>,
    pub copies: bool,
    pub temperature: Option<Heat>,
    pub blast: u8,
    /// Whether the material has it from a tag, and not under its own name.
    pub is_from_tag: bool,
    /// Whether it is from the first release's table, and no scene has replaced it.
    pub is_as_released: bool,
}

impl Reaction {
    /// Whether it can happen at a temperature.
    #[inline(always)]
    pub(crate) fn suits(&self, heat: Heat) -> bool {
        self.above.is_none_or(|least| heat > least) && self.below.is_none_or(|most| heat < most)
    }

    /// Whether the neighbour on a side is one that the reaction needs to touch.
    #[inline(always)]
    fn has_partner(&self, patch: &Patch, side: IVec2) -> bool {
        self.touching.is_some_and(|set| set.contains(patch.id_at(side)))
            && self.side.is_none_or(|only| only == side)
    }

    /// A partner counts from the tick after it was made, or a chain would run along the scan.
    fn ready_partners(&self, patch: &Patch) -> impl Iterator<Item = IVec2> {
        SIDES.into_iter().filter(|&side| self.has_partner(patch, side) && !patch.is_new(side))
    }

    /// Whether a later entry is a new version of this reaction rather than another one.
    pub(crate) fn is_replaced_by(&self, later: &Self) -> bool {
        let trigger = |reaction: &Self| {
            (reaction.touching, reaction.side, reaction.above.is_some(), reaction.below.is_some())
        };
        trigger(self) == trigger(later) && (self.has_trigger() || self.becomes == later.becomes)
    }

    /// False for one that happens by chance alone.
    pub(crate) fn has_trigger(&self) -> bool {
        self.touching.is_some() || self.above.is_some() || self.below.is_some()
    }
}

/// Runs the first of the cell's reactions that happens. Returns whether that ends its turn.
#[inline(always)]
pub(super) fn react(patch: &mut Patch) -> bool {
    let heat = patch.cell.heat;
    for (nth, reaction) in patch.material.reactions.iter().enumerate() {
        let is_possible = reaction.suits(heat)
            && (reaction.touching.is_none()
                || SIDES.into_iter().any(|side| reaction.has_partner(patch, side)))
            && has_room(patch, reaction);
        if is_possible
            && patch.nth_chance(Purpose::React, nth, reaction.chance)
            && happen(patch, reaction)
        {
            return true;
        }
    }
    false
}

/// Whether there is an empty cell for what it gives off, and ground for a plant that it makes.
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

/// Returns false if it has to wait for its partner.
#[inline(never)]
fn happen(patch: &mut Patch, reaction: &Reaction) -> bool {
    let partners = reaction.ready_partners(patch).count();
    let pick = patch.fraction(Purpose::Partner, HERE) * partners as f32;
    let partner = reaction.ready_partners(patch).nth(pick as usize);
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

/// A product has the reaction's temperature, or else its material's, or else keeps the old one.
fn product(patch: &Patch, material: MaterialId, offset: IVec2, temperature: Option<Heat>) -> Cell {
    let made = &patch.context.materials[material];
    let fresh = patch.fresh(material, offset);
    if made.keeps_temperature {
        return fresh;
    }
    Cell { heat: temperature.or(made.temperature).unwrap_or(patch.get(offset).heat), ..fresh }
}
