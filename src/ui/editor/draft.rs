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

    /// The scene with every part of this that makes sense, and the first mistake.
    /// A part with a mistake stays as the scene has it, and a name as `old_name`.
    pub(super) fn apply(
        &self,
        scene: &Arc<Scene>,
        old_name: &str,
    ) -> (Option<Scene>, Option<EntryError>) {
        // The name, the phase and the reactions can each be wrong once.
        const TRIES: usize = 4;
        let mut sound = self.clone();
        let mut first_mistake = None;
        for _ in 0..TRIES {
            let edited = match &sound {
                Self::Material(id, entry) => scene.with_material(*id, entry),
                Self::Species(id, entry) => scene.with_species(*id, entry),
            };
            match edited {
                Ok(edited) => return (Some(edited), first_mistake),
                Err(mistake) => {
                    sound.take_back(mistake.part, scene, old_name);
                    first_mistake.get_or_insert(mistake);
                }
            }
        }
        (None, first_mistake)
    }

    fn take_back(&mut self, part: Part, scene: &Scene, old_name: &str) {
        match (self, part) {
            (Self::Species(_, species), _) => species.name = old_name.into(),
            (Self::Material(_, material), Part::Name) => material.name = old_name.into(),
            (Self::Material(id, material), Part::Phase) => {
                // With the values that the form changes along with the phase.
                let Material { phase, density, flow, repose, sinks, .. } = scene.materials[*id];
                *material = Material { phase, density, flow, repose, sinks, ..material.clone() };
            }
            (Self::Material(id, material), Part::Reaction(_)) => {
                material.reactions.clone_from(&scene.materials[*id].reactions);
            }
        }
    }
}
