//! Copies and changes the materials and species of a loaded scene, under the rules of a scene file.

use std::sync::{Arc, LazyLock};

use super::materials::{free_letter, is_reserved};
use super::reactions::{self, MAX_REACTIONS};
use super::{Scene, keys, name};
use crate::flock::{Species, SpeciesId, SpeciesTable};
use crate::sand::{Material, MaterialId, Materials, Matter, Reaction};
use crate::text::{Phrase, phrase};

/// The scene of an empty file, whose tables are exactly the built-in ones.
pub(super) static PLAIN: LazyLock<Option<Scene>> = LazyLock::new(|| Scene::from_toml("").ok());

/// Why a change to a material or a species cannot be made, and the part of it that is wrong.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct EntryError {
    pub part: Part,
    pub cause: Phrase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Name,
    Phase,
    Reaction(usize),
}

fn error_in(part: Part, cause: impl Into<Phrase>) -> EntryError {
    EntryError { part, cause: cause.into() }
}

impl Scene {
    /// Whether both are one loaded scene, whatever the player has made of its tables since.
    pub(crate) fn is_same_as(self: &Arc<Self>, other: &Arc<Self>) -> bool {
        Arc::ptr_eq(
            self.original.as_ref().unwrap_or(self),
            other.original.as_ref().unwrap_or(other),
        )
    }

    /// A copy to make changes in, which remembers the scene as it was loaded.
    pub(super) fn edited(self: &Arc<Self>) -> Self {
        Self { original: Some(self.original.as_ref().unwrap_or(self).clone()), ..Self::clone(self) }
    }

    /// Adds a copy of a material. Whatever reacts on touching the original also reacts on touching
    /// the copy.
    pub(crate) fn with_copy_of_material(
        self: &Arc<Self>,
        source: MaterialId,
    ) -> Result<(Self, MaterialId), EntryError> {
        let mut scene = self.edited();
        let materials = &mut scene.materials;
        let name = free_name(&materials[source].name, |name| materials.named(name).is_some());
        let symbol = free_letter(&name, materials);
        let full = || {
            error_in(Part::Name, phrase("editor-error-materials").with("limit", Materials::LIMIT))
        };
        let id = materials.add(&name).ok_or_else(full)?;
        materials[id] = Material { name, symbol, ..materials[source].clone() };
        for reaction in &mut materials[id].reactions {
            keys::for_each_material(reaction, &mut |product| {
                if *product == source {
                    *product = id;
                }
            });
        }
        for owner in self.materials.iter().map(|(owner, _)| owner).chain([id]) {
            let sets = materials[owner].reactions.iter_mut().filter_map(|it| it.touching.as_mut());
            sets.filter(|set| set.contains(source)).for_each(|set| set.toggle(id));
        }
        Ok((scene, id))
    }

    /// Adds a copy of a species, with a `share` and a `count` of 0 so that it starts with no fish.
    pub(crate) fn with_copy_of_species(
        self: &Arc<Self>,
        source: SpeciesId,
    ) -> Result<(Self, SpeciesId), EntryError> {
        let mut scene = self.edited();
        let table = &mut scene.species_table;
        let name = free_name(&table[source].name, |name| table.named(name).is_some());
        let full = || {
            error_in(Part::Name, phrase("editor-error-species").with("limit", SpeciesTable::LIMIT))
        };
        let id = table.add(&name).ok_or_else(full)?;
        table[id] = Species { name, share: 0.0, count: 0, ..table[source].clone() };
        Ok((scene, id))
    }

    pub(crate) fn with_material(
        self: &Arc<Self>,
        id: MaterialId,
        material: &Material,
    ) -> Result<Self, EntryError> {
        let is_built_in =
            |name: &str| PLAIN.iter().any(|plain| plain.materials.named(name).is_some());
        let is_taken = |name: &str| self.materials.named(name).is_some() || is_reserved(name);
        let name = renamed(&self.materials[id].name, &material.name, is_built_in, is_taken)?;
        let mut material = Material { name, ..material.clone() };
        // A plant that is no longer solid stops being a plant. A built-in one is refused instead,
        // because an exported scene would have no way to unset its `growth`.
        if material.phase != Matter::Solid && !is_built_in(&material.name) {
            material.growth = None;
            material.withers = None;
        }
        if let Some((_, cause)) = keys::misplaced(&material, &self.materials) {
            return Err(error_in(Part::Phase, phrase("editor-error-phase").with("cause", cause)));
        }
        for (nth, reaction) in material.reactions.iter().enumerate() {
            check_reaction(reaction, &material.reactions[..nth], &self.materials)
                .map_err(|cause| error_in(Part::Reaction(nth), cause))?;
        }
        let mut scene = self.edited();
        scene.materials[id] = material;
        Ok(scene)
    }

    pub(crate) fn with_species(
        self: &Arc<Self>,
        id: SpeciesId,
        species: &Species,
    ) -> Result<Self, EntryError> {
        let is_built_in =
            |name: &str| PLAIN.iter().any(|plain| plain.species_table.named(name).is_some());
        let is_taken = |name: &str| self.species_table.named(name).is_some();
        let name = renamed(&self.species_table[id].name, &species.name, is_built_in, is_taken)?;
        let mut scene = self.edited();
        scene.species_table[id] = Species { name, ..species.clone() };
        Ok(scene)
    }
}

/// A name for a copy: for "sand" it is "sand 2", or "sand 3" if that is taken.
pub(super) fn free_name(source: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = source.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let stem: String = stem.chars().take(name::MAX_CHARS - " 255".len()).collect();
    (2..).map(|nth| format!("{stem} {nth}")).find(|name| !is_taken(name)).unwrap_or(stem)
}

/// The name as it is to be stored. A scene file can change a built-in entry, but not its name.
fn renamed(
    old: &str,
    new: &str,
    is_built_in: impl Fn(&str) -> bool,
    is_taken: impl Fn(&str) -> bool,
) -> Result<String, EntryError> {
    let new = name::normalise(new);
    let cause = if new == old {
        return Ok(new);
    } else if is_built_in(old) {
        phrase("editor-error-built-in").with("name", old)
    } else if !name::is_allowed(&new) {
        phrase("editor-error-name").with("limit", name::MAX_CHARS)
    } else if is_taken(&new) || is_built_in(&new) {
        phrase("editor-error-taken").with("name", new)
    } else {
        return Ok(new);
    };
    Err(error_in(Part::Name, cause))
}

fn check_reaction(
    reaction: &Reaction,
    earlier: &[Reaction],
    materials: &Materials,
) -> Result<(), Phrase> {
    if earlier.len() >= MAX_REACTIONS {
        return Err(phrase("editor-error-reactions").with("limit", MAX_REACTIONS));
    }
    // In a save, a chance of 0 would mean that there is no such reaction.
    if reaction.chance == 0.0 {
        return Err("editor-error-chance".into());
    }
    if keys::misplaced(reaction, materials).is_some() {
        return Err("editor-error-touching".into());
    }
    reactions::check(reaction)?;
    match earlier.iter().position(|other| other.is_replaced_by(reaction)) {
        Some(nth) => Err(phrase("editor-error-trigger").with("nth", nth + 1)),
        None => Ok(()),
    }
}
