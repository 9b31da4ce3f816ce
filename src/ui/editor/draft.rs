//! The material or species that the form shows, and how much of it can be put in force.

use std::sync::Arc;

use crate::flock::{Species, SpeciesId};
use crate::sand::{Material, MaterialId};
use crate::scene::{EntryError, Part, Scene, Tool};
use crate::ui::tools::Palette;

/// The entry that is chosen in the palette, as the form shows it.
#[derive(Clone, PartialEq)]
pub(super) enum Draft {
    Material(MaterialId, Material),
    Species(SpeciesId, Species),
}

impl Draft {
    pub(super) fn of_choice(scene: &Scene, palette: &Palette, tool: Tool) -> Self {
        if tool == Tool::AddFish {
            let id = palette.species.unwrap_or_default();
            Self::Species(id, scene.species_table[id].clone())
        } else {
            Self::Material(palette.material, scene.materials[palette.material].clone())
        }
    }

    pub(super) fn is_same_entry(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Material(a, _), Self::Material(b, _)) => a == b,
            (Self::Species(a, _), Self::Species(b, _)) => a == b,
            _ => false,
        }
    }

    pub(super) fn name(&self) -> &str {
        match self {
            Self::Material(_, material) => &material.name,
            Self::Species(_, species) => &species.name,
        }
    }

    /// The scene with every valid part of this draft, and the first error.
    /// An invalid part stays as the scene has it, and an invalid name is replaced by `old_name`.
    pub(super) fn apply(
        &self,
        scene: &Arc<Scene>,
        old_name: &str,
    ) -> (Option<Scene>, Option<EntryError>) {
        // The name, the phase and the reactions can each be wrong once.
        const TRIES: usize = 4;
        let mut valid = self.clone();
        let mut first_error = None;
        for _ in 0..TRIES {
            let edited = match &valid {
                Self::Material(id, entry) => scene.with_material(*id, entry),
                Self::Species(id, entry) => scene.with_species(*id, entry),
            };
            match edited {
                Ok(edited) => return (Some(edited), first_error),
                Err(error) => {
                    valid.take_back(error.part, scene, old_name);
                    first_error.get_or_insert(error);
                }
            }
        }
        (None, first_error)
    }

    fn take_back(&mut self, part: Part, scene: &Scene, old_name: &str) {
        match (self, part) {
            (Self::Species(_, species), _) => species.name = old_name.into(),
            (Self::Material(_, material), Part::Name) => material.name = old_name.into(),
            (Self::Material(id, material), Part::Phase) => {
                // The form changes these values along with the phase, so they go back too.
                let Material { phase, density, flow, repose, sinks, .. } = scene.materials[*id];
                *material = Material { phase, density, flow, repose, sinks, ..material.clone() };
            }
            (Self::Material(id, material), Part::Reaction(_)) => {
                material.reactions.clone_from(&scene.materials[*id].reactions);
            }
        }
    }
}
