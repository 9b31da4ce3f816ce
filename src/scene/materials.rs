//! Reads the `[[material]]` entries of a scene or of the built-in tables. `keys` has their keys.

use super::error::nearest;
use super::name::normalise;
use super::node::{Node, or};
use super::setting::Named;
use super::{Scene, SceneError, keys};
use crate::sand::{Material, MaterialId, MaterialSet, Materials, Matter};
use crate::text::abridged;

/// What a new material has until it is given a symbol.
const NO_SYMBOL: char = '\0';

/// Fills the table with the built-in entries and the scene's own.
///
/// The scene's own come before the built-in ones that are `replaceable`, which get only the names,
/// the symbols and the room that are left. Returns the names of those that were left out.
pub(super) fn read_table(
    built_in: &[Node],
    own: &[Node],
    scene: &mut Scene,
) -> Result<Vec<String>, SceneError> {
    let (mut fixed, mut replaceable) = (Vec::new(), Vec::new());
    for entry in built_in {
        let is_replaceable = or(entry.entry("replaceable")?, false, Node::flag)?;
        if is_replaceable { &mut replaceable } else { &mut fixed }.push(entry);
    }
    fixed.iter().copied().chain(own).try_for_each(|entry| declare(entry, scene))?;
    let (mut kept, mut left_out) = (Vec::new(), Vec::new());
    for entry in replaceable {
        let name = entry.entry_name()?;
        let is_free = scene.materials.named(&name).is_none();
        match is_free.then(|| scene.materials.add(&name)).flatten() {
            Some(id) => kept.push((id, entry)),
            None => left_out.push(name),
        }
    }

    fixed.iter().try_for_each(|entry| define(entry, scene))?;
    // These give their symbols up until the scene's own have chosen theirs.
    let mut wanted_symbols = Vec::new();
    for (id, entry) in kept {
        define(entry, scene)?;
        wanted_symbols.push((id, std::mem::replace(&mut scene.materials[id].symbol, NO_SYMBOL)));
    }
    own.iter().try_for_each(|entry| define(entry, scene))?;

    let materials = &mut scene.materials;
    for entry in own {
        give_missing_symbol(materials.named(&entry.entry_name()?).unwrap_or_default(), materials);
    }
    for &(id, symbol) in &wanted_symbols {
        if materials.with_symbol(symbol).is_none() {
            materials[id].symbol = symbol;
        }
    }
    wanted_symbols.into_iter().for_each(|(id, _)| give_missing_symbol(id, materials));
    Ok(left_out)
}

/// The tags of the built-in entries that stand for no material in this table: the scene has named
/// a material after the tag, or has taken the tag from all that had it.
pub(super) fn lost_tags(
    built_in: &[Node],
    materials: &Materials,
) -> Result<Vec<String>, SceneError> {
    let mut lost = Vec::new();
    for entry in built_in {
        for tag in entry.entry("tags")?.iter().flat_map(Node::one_or_more) {
            if tagged(&tag, materials)?.is_empty() {
                lost.push(tag.as_name()?);
            }
        }
    }
    Ok(lost)
}

/// Adds a new material by name alone, so that an entry can name one that comes after it.
fn declare(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let name = node.entry_name()?;
    if is_reserved(&name) {
        return Err(node.error(format!("the name `{name}` is reserved")));
    }
    if scene.materials.named(&name).is_none() && scene.materials.add(&name).is_none() {
        return Err(node.error(format!(
            "material `{name}` passes the limit of {} materials",
            Materials::LIMIT
        )));
    }
    Ok(())
}

pub(super) fn is_reserved(name: &str) -> bool {
    name == "empty" || name == "edge" || Matter::NAMES.iter().any(|(phase, _)| *phase == name)
}

/// Changes the keys that an entry gives, and keeps the rest.
fn define(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let name = node.entry_name()?;
    let id = scene.materials.named(&name).unwrap_or_default();
    define_keys(node, id, &mut scene.materials).map_err(|error| error.within("material", &name))
}

/// Changes a material that the scene must have already.
pub(super) fn amend(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    node.entry("name")?.map(|name| named(&name, &scene.materials)).transpose()?;
    declare(node, scene)?;
    define(node, scene)
}

fn define_keys(node: &Node, id: MaterialId, materials: &mut Materials) -> Result<(), SceneError> {
    let mut material = materials[id].clone();
    keys::read(node, &mut material, materials)?;
    let has_become_gas = material.phase == Matter::Gas && materials[id].phase != Matter::Gas;
    if has_become_gas && node.entry("density")?.is_none() {
        material.density = Material::GAS_DENSITY;
    }
    if material.phase != Matter::Solid && node.entry("withers")?.is_none() {
        // A scene may turn the built-in flower into a powder, and has no way to unset this key.
        material.withers = None;
    }
    keys::refuse_misplaced(node, &material, materials)?;
    materials[id] = material;
    Ok(())
}

fn give_missing_symbol(id: MaterialId, materials: &mut Materials) {
    if materials[id].symbol == NO_SYMBOL {
        materials[id].symbol = free_letter(&materials[id].name, materials);
    }
}

/// A letter that is no material's symbol yet, from this name if it has one.
pub(super) fn free_letter(name: &str, materials: &Materials) -> char {
    let mut candidates = name.chars().flat_map(|c| [c, c.to_ascii_uppercase()]).chain('À'..);
    candidates.find(|&c| c.is_alphanumeric() && materials.with_symbol(c).is_none()).unwrap_or('?')
}

/// The materials that a value stands for, which is one or more names of materials, phases or tags.
pub(super) fn read_set(node: &Node, materials: &Materials) -> Result<MaterialSet, SceneError> {
    read_set_where(node, materials, |_| true)
}

/// As [`read_set`], but a phase stands only for those of its materials that pass a test.
pub(super) fn read_set_where(
    node: &Node,
    materials: &Materials,
    counts: impl Fn(&Material) -> bool,
) -> Result<MaterialSet, SceneError> {
    let mut ids = Vec::new();
    for item in node.one_or_more() {
        if let Ok(phase) = item.choice(Matter::NAMES) {
            let members = materials.iter().filter(|(_, it)| it.phase == phase && counts(it));
            ids.extend(members.map(|(id, _)| id));
        } else if item.one_of(&["edge"]).is_ok() {
            ids.push(MaterialId::EDGE);
        } else {
            let tagged = tagged(&item, materials)?;
            ids.extend(if tagged.is_empty() { vec![named(&item, materials)?] } else { tagged });
        }
    }
    Ok(ids.into_iter().collect())
}

/// The materials that have a tag. There are none if it is also the name of a material.
pub(super) fn tagged(node: &Node, materials: &Materials) -> Result<Vec<MaterialId>, SceneError> {
    let tag = normalise(node.text()?);
    if materials.named(&tag).is_some() {
        return Ok(Vec::new());
    }
    Ok(materials.iter().filter(|(_, it)| it.tags.contains(&tag)).map(|(id, _)| id).collect())
}

pub(super) fn named(node: &Node, materials: &Materials) -> Result<MaterialId, SceneError> {
    find(node.text()?, materials).map_err(|cause| node.error(cause))
}

/// The material of a name that a user gave, or else a message with the nearest known one.
pub(crate) fn find(name: &str, materials: &Materials) -> Result<MaterialId, String> {
    materials.named(&normalise(name)).ok_or_else(|| {
        let nearest = nearest(name, materials.iter().map(|(_, material)| material.name.as_str()));
        format!("unknown material `{}`; the nearest known one is `{nearest}`", abridged(name))
    })
}
