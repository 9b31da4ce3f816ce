//! Brings the materials and species of one scene into another, as a paste needs them.
//!
//! A built-in entry is matched by its name, because each scene may tune its sand and its sardines.
//! A player's own entry is matched only by an equal one, since two worlds may well have quite
//! different things called "sand 2". Without a match it is added, under a free name.

use std::sync::Arc;

use super::Scene;
use super::editing::{PLAIN, free_name};
use super::keys::{self, Keyed};
use super::materials::free_letter;
use super::reactions::MAX_REACTIONS;
use crate::flock::{Species, SpeciesId, SpeciesTable};
use crate::sand::{Material, MaterialId, MaterialSet, Materials, Reaction};

/// A scene that has taken in another's entries, and the id that each of those has in it.
pub(crate) struct Adoption {
    /// `None` if the scene had all of them already.
    pub scene: Option<Scene>,
    pub materials: MaterialMap,
    /// The new id of each species, by its index in the scene that it came from.
    pub species: [Option<SpeciesId>; SpeciesTable::LIMIT],
}

/// For the materials of one scene, their ids in another.
#[derive(Clone)]
pub(crate) struct MaterialMap([Option<MaterialId>; 256]);

impl Scene {
    /// Takes in some of the entries of `source`, and the materials that their reactions make.
    ///
    /// An entry for which its table has no room gets no id.
    pub(crate) fn adopting(
        self: &Arc<Self>,
        source: &Arc<Self>,
        materials: MaterialSet,
        species: &[SpeciesId],
    ) -> Adoption {
        // Within one world, an entry that has been changed since the copy is still the same entry.
        let is_same_world = self.is_same_as(source);
        let mut scene = self.edited();

        let mut material_map = match_materials(&source.materials, &self.materials, is_same_world);
        if let Some((table, map)) =
            add_materials(&source.materials, &self.materials, material_map.clone(), materials)
        {
            scene.materials = table;
            material_map = map;
        }
        let mut species_map = [None; SpeciesTable::LIMIT];
        for &id in species {
            let wanted = &source.species_table[id];
            species_map[id.index()] = match_species(wanted, &self.species_table, is_same_world)
                .or_else(|| add_species(wanted, &mut scene.species_table));
        }

        let entries =
            |scene: &Self| scene.materials.iter().count() + scene.species_table.iter().count();
        Adoption {
            scene: (entries(&scene) > entries(self)).then_some(scene),
            materials: material_map,
            species: species_map,
        }
    }
}

/// Whether two names differ only in a final number. An earlier paste may have turned "goo" into
/// "goo 2".
fn is_namesake(name: &str, other: &str) -> bool {
    let is_number = |letter: char| letter.is_ascii_digit() || letter == ' ';
    name.trim_end_matches(is_number) == other.trim_end_matches(is_number)
}

fn match_species(wanted: &Species, table: &SpeciesTable, is_same_world: bool) -> Option<SpeciesId> {
    let is_built_in = PLAIN.iter().any(|plain| plain.species_table.named(&wanted.name).is_some());
    let is_equal = |known: &Species| {
        let Species { name, share, count, .. } = known.clone();
        *known == Species { name, share, count, ..wanted.clone() }
    };
    let of_that_name = table.named(&wanted.name);
    of_that_name.filter(|&id| is_built_in || is_same_world || is_equal(&table[id])).or_else(|| {
        let mut namesakes = table.iter().filter(|(_, it)| is_namesake(&it.name, &wanted.name));
        namesakes.find(|(_, known)| is_equal(known)).map(|(id, _)| id)
    })
}

/// Adds a species with a `share` and a `count` of 0, so that it has only the fish that are pasted.
fn add_species(species: &Species, table: &mut SpeciesTable) -> Option<SpeciesId> {
    let name = own_or_free_name(&species.name, |name| table.named(name).is_some());
    let id = table.add(&name)?;
    table[id] = Species { name, share: 0.0, count: 0, ..species.clone() };
    Some(id)
}

fn own_or_free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if is_taken(name) { free_name(name, is_taken) } else { name.into() }
}

/// Finds those of the source's materials that the target has already.
fn match_materials(source: &Materials, target: &Materials, is_same_world: bool) -> MaterialMap {
    let by_name = MaterialMap(source.tabulate(|id, material| {
        let is_built_in = PLAIN.iter().any(|plain| plain.materials.named(&material.name).is_some());
        match id {
            MaterialId::EDGE => Some(id),
            _ if is_built_in || is_same_world => target.named(&material.name),
            _ => None,
        }
    }));

    // A player's materials may refer to each other in a circle, so that none can be compared first.
    // They are therefore paired without regard to those references, which are checked afterwards.
    let mut map = by_name.clone();
    let mut paired = Vec::new();
    for (id, wanted) in source.iter().filter(|&(id, _)| by_name.get(id).is_none()) {
        let taken = map.targets();
        let namesakes = target.iter().filter(|(_, known)| is_namesake(&known.name, &wanted.name));
        let mut candidates = target.named(&wanted.name).into_iter().chain(namesakes.map(|it| it.0));
        let found = candidates
            .find(|&known| !taken.contains(known) && by_name.are_equal(wanted, &target[known]));
        map.0[id.index()] = found;
        paired.extend(found.map(|known| (id, known)));
    }
    // A pair that differs once the references count is undone, which may undo further pairs.
    while let Some(nth) = paired.iter().position(|&(id, known)| {
        !map.are_equal(&source[id], &target[known])
            || relatives(&source[id]).any(|relative| map.get(relative).is_none())
    }) {
        let (id, _) = paired.swap_remove(nth);
        map.0[id.index()] = None;
    }
    map
}

/// The target with the wanted materials in it, or `None` if it has no room for them.
fn add_materials(
    source: &Materials,
    target: &Materials,
    mut map: MaterialMap,
    wanted: MaterialSet,
) -> Option<(Materials, MaterialMap)> {
    let newcomers = missing_materials(source, &map, wanted);
    let mut table = target.clone();
    for (id, material) in source.iter().filter(|&(id, _)| newcomers.contains(id)) {
        // If "goo" has to become "goo 2", that must not be the name of another material of the
        // source.
        let name = own_or_free_name(&material.name, |name| {
            table.named(name).is_some() || source.named(name).is_some_and(|other| other != id)
        });
        let is_symbol_free = table.with_symbol(material.symbol).is_none();
        let symbol = if is_symbol_free { material.symbol } else { free_letter(&name, &table) };
        let new_id = table.add(&name)?;
        table[new_id].symbol = symbol;
        map.0[id.index()] = Some(new_id);
    }

    for (id, material) in source.iter() {
        let Some(new_id) = map.get(id) else { continue };
        let entry = &mut table[new_id];
        if newcomers.contains(id) {
            let name = std::mem::take(&mut entry.name);
            *entry = Material { name, symbol: entry.symbol, ..map.material(material) };
        } else {
            for reaction in &material.reactions {
                let partners = reaction.touching.unwrap_or_default().iter();
                for partner in partners.filter(|&partner| newcomers.contains(partner)) {
                    add_partner(&mut entry.reactions, map.reaction(reaction), map.get(partner)?);
                }
            }
        }
        drop_repeated_triggers(&mut entry.reactions);
        if entry.reactions.len() > MAX_REACTIONS {
            return None;
        }
    }
    Some((table, map))
}

/// The materials to add: the wanted ones that the target lacks, and in turn those it lacks that
/// they can produce.
fn missing_materials(source: &Materials, map: &MaterialMap, wanted: MaterialSet) -> MaterialSet {
    let mut missing = MaterialSet::default();
    let mut to_visit: Vec<_> = wanted.iter().collect();
    while let Some(id) = to_visit.pop() {
        if map.get(id).is_some() || missing.contains(id) {
            continue;
        }
        missing.toggle(id);
        to_visit.extend(relatives(&source[id]));
        // Water, say, may turn into something new when it touches this one.
        let matched = source.iter().filter(|&(owner, _)| map.get(owner).is_some());
        let reactions = matched.flat_map(|(_, owner)| &owner.reactions);
        let on_touch = reactions.filter(|it| it.touching.is_some_and(|set| set.contains(id)));
        to_visit.extend(on_touch.flat_map(named_in));
    }
    missing
}

/// What a material grows in, turns into or gives off.
fn relatives(material: &Material) -> impl Iterator<Item = MaterialId> {
    named_in(material).into_iter().chain(material.reactions.iter().flat_map(named_in))
}

/// The materials that the keys of an entry name one by one. For a reaction, those are its products.
fn named_in(entry: &impl Keyed) -> Vec<MaterialId> {
    let mut named = Vec::new();
    keys::for_each_material(&mut entry.clone(), &mut |id| named.push(*id));
    named
}

/// Makes a reaction also happen on touching `partner`. If the list has one with the same outcome,
/// the partner joins its `touching`.
fn add_partner(reactions: &mut Vec<Reaction>, reaction: Reaction, partner: MaterialId) {
    let does_the_same = |known: &Reaction| {
        let Reaction { touching, is_from_tag, .. } = *known;
        *known == Reaction { touching, is_from_tag, ..reaction }
    };
    let mut alike = reactions.iter_mut().filter(|known| does_the_same(known));
    match alike.find_map(|known| known.touching.as_mut()) {
        Some(touching) => *touching = touching.iter().chain([partner]).collect(),
        None => {
            let touching = Some(MaterialSet::from_iter([partner]));
            reactions.push(Reaction { touching, ..reaction });
        }
    }
}

/// Two reactions have the same trigger if their `touching` differed only in materials that were not
/// brought along. Only the first is kept, because in a save the second would replace it.
fn drop_repeated_triggers(reactions: &mut Vec<Reaction>) {
    for reaction in std::mem::take(reactions) {
        if !reactions.iter().any(|earlier| earlier.is_replaced_by(&reaction)) {
            reactions.push(reaction);
        }
    }
}

impl MaterialMap {
    pub(crate) fn get(&self, id: MaterialId) -> Option<MaterialId> {
        self.0[id.index()]
    }

    fn targets(&self) -> MaterialSet {
        self.0.iter().flatten().copied().collect()
    }

    /// Whether a material of the source and one of the target differ only in their names and
    /// symbols, and in what they say of materials outside this map.
    fn are_equal(&self, in_source: &Material, in_target: &Material) -> bool {
        let mut unchanged = Self([None; 256]);
        for &id in self.0.iter().flatten() {
            unchanged.0[id.index()] = Some(id);
        }
        let known = unchanged.material(in_target);
        known
            == Material {
                name: known.name.clone(),
                symbol: known.symbol,
                ..self.material(in_source)
            }
    }

    /// A material with the target's ids in it, and without the reactions that have lost all their partners.
    fn material(&self, material: &Material) -> Material {
        let reactions = material.reactions.iter().map(|reaction| self.reaction(reaction));
        let mut reactions: Vec<_> =
            reactions.filter(|it| it.touching != Some(MaterialSet::default())).collect();
        drop_repeated_triggers(&mut reactions);
        // A save does not hold `in_pictures`, so that must not tell two materials apart.
        self.renumbered(Material { reactions, in_pictures: true, ..material.clone() })
    }

    fn reaction(&self, reaction: &Reaction) -> Reaction {
        let touching = reaction.touching.map(|set| self.set(set));
        // A save does not hold `is_from_tag`, so that must not tell two reactions apart.
        self.renumbered(Reaction { touching, is_from_tag: false, ..*reaction })
    }

    /// Gives each material that an entry names its id in the target. One that has none becomes
    /// `EDGE`, which no real entry makes. That happens only while entries are being compared.
    fn renumbered<T: Keyed>(&self, mut entry: T) -> T {
        keys::for_each_material(&mut entry, &mut |id| {
            *id = self.get(*id).unwrap_or(MaterialId::EDGE)
        });
        entry
    }

    fn set(&self, set: MaterialSet) -> MaterialSet {
        set.iter().filter_map(|id| self.get(id)).collect()
    }
}
