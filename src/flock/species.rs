//! The table of species. `assets/species.toml` and scenes fill it.

use std::ops::{Index, IndexMut};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::batches::tables;
use super::{FlockRules, Rule};

/// A fish's species. It means something only in the scene that it comes from.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SpeciesId(u8);

impl SpeciesId {
    #[inline]
    pub(super) fn from_index(index: u32) -> Self {
        Self(index as u8)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % SpeciesTable::LIMIT
    }
}

/// One kind of fish. `docs/fish.md` explains each field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Species {
    pub name: String,
    pub description: String,
    /// sRGB for its back, its belly and its fins.
    pub colours: [[u8; 3]; 3],
    pub height: f32,
    pub stripes: u32,
    pub glow: f32,
    /// Its length. This, the speed and the rules are multiples of the flock's settings.
    pub size: f32,
    pub speed: f32,
    pub separation: Rule,
    pub alignment: Rule,
    pub cohesion: Rule,
    pub fear: Rule,
    /// The direction in which it would like to swim. The vector's length does not matter.
    pub direction: Vec2,
    /// How strongly it steers in that direction.
    pub preference: f32,
    pub hunts: bool,
    /// The volts with which a hunter stuns its prey.
    pub volts: f32,
    /// The sociability of those of its fish that have no parent, where fish have traits.
    pub sociability: f32,
    /// For how many ticks it lives, where fish grow old. With `None`, that follows from its size.
    pub lifespan: Option<f32>,
    /// Whether it ever has young.
    pub breeds: bool,
    /// Its part of `flock.count`, against the other species' shares.
    pub share: f32,
    /// How many fish of it start in addition to its share.
    pub count: u32,
}

impl Species {
    /// A species with the default of every key.
    pub(crate) fn named(name: &str) -> Self {
        const SAME: Rule = Rule { radius: 1.0, weight: 1.0 };
        Self {
            name: name.into(),
            description: String::new(),
            colours: [[150, 160, 175], [235; 3], [150, 160, 175]],
            height: 1.0,
            stripes: 0,
            glow: 0.0,
            size: 1.0,
            speed: 1.0,
            separation: SAME,
            alignment: SAME,
            cohesion: SAME,
            fear: SAME,
            direction: Vec2::X,
            preference: 0.0,
            hunts: false,
            volts: 0.0,
            sociability: 1.0,
            lifespan: None,
            breeds: true,
            share: 0.0,
            count: 0,
        }
    }

    /// The scene's rules as they apply to this species.
    pub(crate) fn rules(&self, scene: &FlockRules) -> FlockRules {
        let times = |rule: Rule, by: Rule| Rule {
            radius: rule.radius * by.radius,
            weight: rule.weight * by.weight,
        };
        scene.model.restrict(FlockRules {
            max_speed: scene.max_speed * self.speed,
            min_speed: scene.min_speed * self.speed,
            separation: times(scene.separation, self.separation),
            alignment: times(scene.alignment, self.alignment),
            cohesion: times(scene.cohesion, self.cohesion),
            fear: times(scene.fear, self.fear),
            // A long fish has to turn sooner.
            avoidance: Rule {
                radius: scene.avoidance.radius * self.size.max(1.0).sqrt(),
                ..scene.avoidance
            },
            ..*scene
        })
    }

    /// The steering force towards its preferred direction.
    pub(crate) fn pull(&self) -> Vec2 {
        self.direction.normalize_or_zero() * self.preference
    }
}

/// Every species that a world knows, and which of them are in it.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct SpeciesTable {
    species: Vec<Species>,
    /// A bit for each species that has a fish. One that dies out keeps its bit until the next tick
    /// starts.
    present: u32,
}

impl SpeciesTable {
    pub(crate) const LIMIT: usize = u32::BITS as usize;

    /// Adds a species with default values, unless the table is full.
    pub(crate) fn add(&mut self, name: &str) -> Option<SpeciesId> {
        let id =
            (self.species.len() < Self::LIMIT).then_some(SpeciesId(self.species.len() as u8))?;
        self.species.push(Species::named(name));
        Some(id)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (SpeciesId, &Species)> + Clone {
        (0..).map(SpeciesId).zip(&self.species)
    }

    pub(crate) fn has(&self, id: SpeciesId) -> bool {
        usize::from(id.0) < self.species.len()
    }

    /// The name of a species. It is empty for an id from another scene that this one does not have.
    pub(crate) fn name_of(&self, id: SpeciesId) -> &str {
        self.species.get(id.index()).map_or("", |species| &species.name)
    }

    /// Finds a species by name, in any letter case.
    pub(crate) fn named(&self, name: &str) -> Option<SpeciesId> {
        self.iter()
            .find(|(_, species)| species.name.eq_ignore_ascii_case(name.trim()))
            .map(|(id, _)| id)
    }

    /// One value for each id, for loops over many fish.
    pub(crate) fn tabulate<T: Copy + Default>(
        &self,
        value: impl Fn(&Species) -> T,
    ) -> [T; Self::LIMIT] {
        std::array::from_fn(|index| self.species.get(index).map(&value).unwrap_or_default())
    }

    /// How many fish the species' own counts add up to.
    pub(crate) fn counted(&self) -> u32 {
        self.species.iter().fold(0, |total, species| total.saturating_add(species.count))
    }

    /// A species' part of the shares, from 0 to 1.
    pub(crate) fn part(&self, id: SpeciesId) -> f32 {
        let total: f32 = self.species.iter().map(|species| species.share).sum();
        if total > 0.0 { self[id].share / total } else { f32::from(id == SpeciesId::default()) }
    }

    /// Chooses a species for each fish id. Steps of the golden ratio spread evenly, so any range of
    /// consecutive ids has the species close to their shares.
    pub(super) fn chooser(&self) -> impl Fn(u32) -> SpeciesId + use<> {
        // 2^32 divided by the golden ratio.
        const STRIDE: u32 = 0x9e37_79b9;
        let owner = self.owner();
        move |fish| owner(fish.wrapping_mul(STRIDE) as f32 / u32::MAX as f32)
    }

    /// Maps a number from 0 to 1 to a species. Each species has a stretch of that range as long as
    /// its share.
    pub(super) fn owner(&self) -> impl Fn(f32) -> SpeciesId + use<> {
        let parts: Vec<_> = self
            .iter()
            .map(|(id, _)| (id, self.part(id)))
            .filter(|(_, part)| *part > 0.0)
            .collect();
        move |mut place| {
            let found = parts.iter().find(|(_, part)| {
                place -= part;
                place < 0.0
            });
            found.or(parts.last()).map(|(id, _)| *id).unwrap_or_default()
        }
    }

    /// The species of every fish, if they are all of one.
    pub(super) fn sole(&self) -> Option<&Species> {
        self.sole_id().map(|id| &self[id])
    }

    pub(super) fn sole_id(&self) -> Option<SpeciesId> {
        let first = self.present.trailing_zeros() as usize % Self::LIMIT;
        (self.present.count_ones() <= 1).then_some(SpeciesId(first as u8))
    }

    /// The furthest that any fish in the world sees another.
    pub(crate) fn sight(&self, rules: &FlockRules) -> f32 {
        self.present().map(|(_, species)| species.rules(rules).sight()).fold(0.0, f32::max)
    }

    /// The species that have fish in the world or, if none has, the first.
    pub(super) fn present(&self) -> impl Iterator<Item = (SpeciesId, &Species)> {
        self.iter().filter(|(id, _)| self.present.max(1) >> id.0 & 1 == 1)
    }

    pub(super) fn note_arrival(&mut self, id: SpeciesId) {
        self.present |= 1 << id.0;
    }
}

/// Clears the bits of species that have died out. With only one species present, the pass over all
/// fish is skipped.
pub(super) fn find_present_species(
    mut species_table: ResMut<SpeciesTable>,
    fish: Query<&SpeciesId>,
) {
    if species_table.sole().is_none() {
        let known = species_table.present;
        let mut found = 0;
        for some in tables(fish.contiguous_iter()).flat_map(|ids| ids.chunks(1024)) {
            found = some.iter().fold(found, |found, id| found | 1 << id.0);
            // In a mixed flock, the first few fish show that no species has died out.
            if found == known {
                break;
            }
        }
        species_table.present = found;
    }
}

impl Index<SpeciesId> for SpeciesTable {
    type Output = Species;

    fn index(&self, id: SpeciesId) -> &Species {
        &self.species[id.index()]
    }
}

impl IndexMut<SpeciesId> for SpeciesTable {
    fn index_mut(&mut self, id: SpeciesId) -> &mut Species {
        &mut self.species[id.index()]
    }
}
