//! Reads the `[[species]]` entries of a scene or of the built-in table. `keys` has their keys.

use super::name::{self, normalise};
use super::node::Node;
use super::{Scene, SceneError, keys};
use crate::flock::{MAX_FISH, SpeciesId, SpeciesTable};
use crate::text::abridged;
use crate::text::table::{folded, is_spelling_of};

/// Adds a species, or changes the keys that an entry gives of a known one.
pub(super) fn define(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let name = node.entry_name()?;
    let id = scene.species_table.named(&name).or_else(|| scene.species_table.add(&name));
    let id = id.ok_or_else(|| {
        node.error(format!("species `{name}` passes the limit of {} species", SpeciesTable::LIMIT))
    })?;
    keys::read(node, &mut scene.species_table[id], &scene.materials)
        .map_err(|error| error.within("species", &name))?;
    if scene.starting_fish() > MAX_FISH {
        return Err(node.error(format!(
            "with `flock.count`, species `{name}` passes the limit of {MAX_FISH} fish"
        )));
    }
    Ok(())
}

/// Changes a species that the scene must have already.
pub(super) fn amend(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    find(&node.entry_name()?, &scene.species_table).map_err(|cause| node.error(cause))?;
    define(node, scene)
}

pub(super) fn named(node: &Node, species_table: &SpeciesTable) -> Result<SpeciesId, SceneError> {
    find(node.text()?, species_table).map_err(|cause| node.error(cause))
}

/// The species of a name that a user gave, or else a message that lists the known ones.
pub(crate) fn find(name: &str, species_table: &SpeciesTable) -> Result<SpeciesId, String> {
    species_table.named(&normalise(name)).ok_or_else(|| {
        let known: Vec<_> =
            species_table.iter().map(|(_, species)| species.name.as_str()).collect();
        format!("unknown species `{}`; the known ones are {}", abridged(name), known.join(", "))
    })
}

/// The species that a table of fish means by a name, in any letter case or Unicode form.
pub(crate) fn spelt(name: &str, species_table: &SpeciesTable) -> Option<SpeciesId> {
    let name = folded(name);
    species_table.iter().find(|(_, own)| is_spelling_of(&name, &own.name)).map(|(id, _)| id)
}

/// The species of a name from a table of tracks. One that is not known is added.
pub(crate) fn find_or_add(
    name: &str,
    species_table: &mut SpeciesTable,
) -> Result<SpeciesId, String> {
    let stored = normalise(name);
    if !name::is_allowed(&stored) {
        return Err(format!("a species' name has {}, unlike `{}`", name::RULE, abridged(name)));
    }
    let id = species_table.named(&stored).or_else(|| species_table.add(&stored));
    id.ok_or_else(|| format!("`{stored}` passes the limit of {} species", SpeciesTable::LIMIT))
}
