//! One entry of a material's list of reactions. `behaviour/reaction.rs` carries it out.

use bevy::math::IVec2;

use super::{Heat, MaterialId, MaterialSet};

/// One `[[reaction]]` of a material. `docs/materials.md` explains each field.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Reaction {
    pub touching: Option<MaterialSet>,
    /// The only side on which a touching cell counts. `None` means any of the four.
    pub side: Option<IVec2>,
    pub above: Option<Heat>,
    pub below: Option<Heat>,
    pub chance: f32,
    pub becomes: Option<MaterialId>,
    pub other_becomes: Option<MaterialId>,
    pub releases: Option<MaterialId>,
    pub copies: bool,
    pub temperature: Option<Heat>,
    /// The heat that the cell must first take in above `above`, or give off below `below`.
    pub latent_heat: f32,
    pub blast: u8,
    /// Whether the material has this reaction through one of its tags, and not under its own name.
    pub is_from_tag: bool,
}

impl Reaction {
    /// Whether the reaction can happen at a temperature.
    #[inline(always)]
    pub(crate) fn suits(&self, heat: Heat) -> bool {
        self.above.is_none_or(|least| heat > least) && self.below.is_none_or(|most| heat < most)
    }

    /// Whether it makes a new cell, which needs a place.
    #[inline(always)]
    pub(super) fn gives_off(&self) -> bool {
        self.releases.is_some() || self.copies
    }

    /// Whether a later entry is a new version of this reaction rather than another one.
    pub(crate) fn is_replaced_by(&self, later: &Self) -> bool {
        let trigger = |reaction: &Self| {
            (reaction.touching, reaction.side, reaction.above.is_some(), reaction.below.is_some())
        };
        trigger(self) == trigger(later) && (self.has_trigger() || self.becomes == later.becomes)
    }

    /// Whether the reaction needs a partner or a temperature. If not, it happens by chance alone.
    pub(crate) fn has_trigger(&self) -> bool {
        self.touching.is_some() || self.above.is_some() || self.below.is_some()
    }
}
