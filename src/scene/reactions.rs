//! Reads the `[[reaction]]` entries of a scene or of the built-in tables. `keys` has their keys.

use super::effect::no_effect;
use super::ignored::Severity;
use super::keys::{self, Keyed};
use super::materials::{named, read_set, tagged};
use super::node::Node;
use super::{Scene, SceneError};
use crate::sand::{MaterialId, MaterialSet, Materials, Reaction};
use crate::text::Language;

pub(super) const MAX_REACTIONS: usize = 64;

/// Gives a reaction to a material, or to each that has a tag.
pub(super) fn read(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let materials = &mut scene.materials;
    let Some(owner) = node.entry("material")? else {
        // A misspelt `material` is better reported as an unknown key.
        read_reaction(node, materials)?;
        return Err(node.error("a reaction needs `material`, the name of what reacts"));
    };
    let tagged = tagged(&owner, materials)?;
    let is_from_tag = !tagged.is_empty();
    let owners = if is_from_tag { tagged } else { vec![named(&owner, materials)?] };
    if owners == [MaterialId::EMPTY] {
        return Err(owner.error("`empty` cannot react; name it in another material's `touching`"));
    }
    let name = if is_from_tag { owner.text()? } else { &materials[owners[0]].name };
    let reaction =
        read_reaction(node, materials).map_err(|error| error.within("a reaction of", name))?;
    let count = |all: &Materials| owners.iter().map(|&id| all[id].reactions.len()).sum::<usize>();
    let count_before = count(materials);
    for &id in &owners {
        add(Reaction { is_from_tag, ..reaction }, id, materials);
        if materials[id].reactions.len() > MAX_REACTIONS {
            let name = &materials[id].name;
            return Err(
                node.error(format!("`{name}` passes the limit of {MAX_REACTIONS} reactions"))
            );
        }
    }
    let idle_because = if reaction.chance == 0.0 {
        (count(materials) == count_before)
            .then_some("its `chance` is 0, and there is none with its trigger to remove")
    } else {
        (reaction.touching == Some(MaterialSet::default()))
            .then_some("no material is left in its `touching`")
    };
    if let Some(cause) = idle_because {
        scene.note_ignored(node, Severity::Harmless, no_effect("reaction", cause));
    }
    Ok(())
}

/// Reads one of a scene's own reactions, whose keys must all have an effect.
pub(super) fn read_own(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    read(node, scene)?;
    let (Some(latent_heat), Some(owner)) = (node.entry("latent_heat")?, node.entry("material")?)
    else {
        return Ok(());
    };
    if named(&owner, &scene.materials).is_ok_and(|id| !scene.materials[id].stores_latent_heat()) {
        let cause = "its material grows, has a `repose` of its own or keeps its temperature";
        scene.note_ignored(&latent_heat, Severity::Harmless, no_effect("latent_heat", cause));
    }
    Ok(())
}

/// Whether an entry has one of these names among its values.
pub(super) fn names_any_of(node: &Node, names: &[String]) -> Result<bool, SceneError> {
    let mut values = node.entries()?.into_iter().flat_map(|value| value.one_or_more());
    Ok(values.any(|value| value.text().is_ok_and(|text| names.iter().any(|name| name == text))))
}

/// A reaction replaces an earlier one with the same trigger, except that one which comes by a tag
/// never replaces one that the material has under its own name.
fn add(reaction: Reaction, owner: MaterialId, materials: &mut Materials) {
    let reactions = &mut materials[owner].reactions;
    match reactions.iter_mut().find(|earlier| earlier.is_replaced_by(&reaction)) {
        Some(earlier) if reaction.is_from_tag && !earlier.is_from_tag => {}
        Some(earlier) => *earlier = reaction,
        None => reactions.push(reaction),
    }
    reactions.retain(|reaction| reaction.chance > 0.0);
}

/// Each reaction that has a latent heat, with its material.
pub(super) fn transitions(materials: &Materials) -> Vec<(MaterialId, Reaction)> {
    let all = materials.iter().flat_map(|(id, it)| it.reactions.iter().map(move |&it| (id, it)));
    all.filter(|(_, reaction)| reaction.latent_heat > 0.0).collect()
}

/// Where a scene has changed one of the built-in `transitions` and not its reverse, this changes the
/// reverse to match. Steam would otherwise condense into water that boils again at once, and make heat.
pub(super) fn match_reverses(transitions: &[(MaterialId, Reaction)], materials: &mut Materials) {
    for &(owner, built_in) in transitions {
        let is_new_version = |it: &&Reaction| {
            built_in.is_replaced_by(it) && it.becomes == built_in.becomes && **it != built_in
        };
        let changed = materials[owner].reactions.iter().find(is_new_version).copied();
        let (Some(changed), Some(product)) = (changed, built_in.becomes) else { continue };
        let is_reverse = |it: &&mut Reaction| {
            it.becomes == Some(owner)
                && [it.above, it.below] == [built_in.below, built_in.above]
                && transitions.contains(&(product, **it))
        };
        if let Some(reverse) = materials[product].reactions.iter_mut().find(is_reverse) {
            [reverse.above, reverse.below] = [changed.below, changed.above];
            reverse.latent_heat = changed.latent_heat;
        }
    }
}

fn read_reaction(node: &Node, materials: &Materials) -> Result<Reaction, SceneError> {
    let mut reaction = Reaction::with_defaults();
    keys::read(node, &mut reaction, materials)?;
    keys::refuse_misplaced(node, &reaction, materials)?;
    if let Some(except) = node.entry("except")? {
        let Some(touching) = reaction.touching else {
            return Err(except.error("only a reaction with `touching` can have `except`"));
        };
        reaction.touching = Some(touching.without(read_set(&except, materials)?));
    }
    check(&reaction).map_err(|cause| node.error(Language::English.say(cause)))?;
    Ok(reaction)
}

/// Refuses a reaction that could never happen, or would do nothing.
/// An error is the id of a text, which the editor shows too.
pub(super) fn check(reaction: &Reaction) -> Result<(), &'static str> {
    let acts_on_other = reaction.other_becomes.is_some() || reaction.copies;
    let has_effect = reaction.becomes.or(reaction.releases).is_some()
        || acts_on_other
        || reaction.temperature.is_some()
        || reaction.blast > 0;
    if reaction.above.zip(reaction.below).is_some_and(|(above, below)| above >= below) {
        Err("editor-error-range")
    } else if reaction.copies && reaction.releases.is_some() {
        Err("editor-error-copies")
    } else if acts_on_other && reaction.touching.is_some_and(|set| set.contains(MaterialId::EDGE)) {
        Err("editor-error-edge")
    } else if !has_effect && reaction.chance > 0.0 {
        Err("editor-error-idle")
    } else {
        Ok(())
    }
}
