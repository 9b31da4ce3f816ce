//! Numbers the fish, keypoints and species of all files by their names.

use std::collections::{BTreeMap, HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::fixes::Fix;
use crate::flock::{MAX_FISH, SpeciesId, SpeciesTable};
use crate::scene::find_or_add_species;
use crate::scene::species_spelt;
use crate::text::table::{FishName, folded};

/// What makes a fish the same one in every row.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Identity {
    /// The nth fish of a file that gives no names.
    Unnamed {
        file: u32,
        nth: u32,
    },
    Named(FishName),
}

#[derive(Default)]
pub(super) struct Roster {
    fish: BTreeMap<Identity, u32>,
    /// The number of each keypoint, by its name as [`folded`] normalises it.
    keypoints: BTreeMap<String, u32>,
    /// This map and the next cache each name as it was written, so that it is normalised only once.
    keypoint_spellings: HashMap<String, u32>,
    species_spellings: HashMap<String, SpeciesId>,
}

impl Roster {
    /// Returns a provisional number for a fish, which holds until [`Self::renumber`].
    pub(super) fn fish(&mut self, identity: Identity) -> Result<u32, String> {
        let next = self.fish.len() as u32;
        let number = *self.fish.entry(identity).or_insert(next);
        if number >= MAX_FISH {
            return Err(format!("it passes the limit of {MAX_FISH} fish"));
        }
        Ok(number)
    }

    /// Returns the number of a keypoint. If a fish has only one point, that has no name and is 0.
    pub(super) fn keypoint(&mut self, name: &str) -> u32 {
        if name.is_empty() {
            return 0;
        }
        if let Some(&number) = self.keypoint_spellings.get(name) {
            return number;
        }
        let next = self.keypoints.len() as u32 + 1;
        let number = *self.keypoints.entry(folded(name)).or_insert(next);
        self.keypoint_spellings.insert(name.into(), number);
        number
    }

    pub(super) fn keypoint_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.keypoints.keys().map(String::as_str)
    }

    /// Finds a species by its name, and adds it to the table if it is new.
    pub(super) fn species(
        &mut self,
        name: &str,
        species_table: &mut SpeciesTable,
    ) -> Result<SpeciesId, String> {
        if let Some(&species) = self.species_spellings.get(name) {
            return Ok(species);
        }
        let species = match species_spelt(name, species_table) {
            Some(known) => known,
            None => find_or_add_species(&name.nfc().collect::<String>(), species_table)?,
        };
        self.species_spellings.insert(name.into(), species);
        Ok(species)
    }

    /// Numbers the fish in the order of their names, and returns how many there are. Sums are taken
    /// in this order, so the order of the rows must not decide it.
    pub(super) fn renumber(&self, fixes: &mut [Fix]) -> u32 {
        let same_as = self.same_but_for_case(fixes);
        let mut ranks = vec![0; self.fish.len()];
        let distinct = self.fish.values().filter(|&&fish| same_as[fish as usize] == fish);
        let mut count = 0;
        for &fish in distinct {
            ranks[fish as usize] = count;
            count += 1;
        }
        fixes.iter_mut().for_each(|fix| fix.fish = ranks[same_as[fix.fish as usize] as usize]);
        count
    }

    /// For each fish's number, the number of the fish to merge it with, or else its own. Names that
    /// differ only in case, as `Nemo` and `nemo` do, are one fish unless both appear in one frame.
    fn same_but_for_case(&self, fixes: &[Fix]) -> Vec<u32> {
        let mut same_as: Vec<_> = (0..self.fish.len() as u32).collect();
        let mut first_spellings = BTreeMap::new();
        let mut is_spelt_two_ways = vec![false; self.fish.len()];
        for (identity, &fish) in &self.fish {
            let Identity::Named(name) = identity else { continue };
            let first = *first_spellings.entry(name.to_lowercase()).or_insert(fish);
            same_as[fish as usize] = first;
            is_spelt_two_ways[first as usize] |= first != fish;
        }
        let mut spelling_in_frame = HashMap::new();
        let mut seen_together = HashSet::new();
        for fix in fixes.iter().filter(|fix| fix.position.is_some()) {
            let first = same_as[fix.fish as usize];
            let frame = (first, fix.moment.to_bits());
            if is_spelt_two_ways[first as usize]
                && *spelling_in_frame.entry(frame).or_insert(fix.fish) != fix.fish
            {
                seen_together.insert(first);
            }
        }
        for (fish, first) in (0..).zip(&mut same_as) {
            if seen_together.contains(first) {
                *first = fish;
            }
        }
        same_as
    }
}
