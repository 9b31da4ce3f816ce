//! Every sample that the Lab has taken of one run, in little memory.
//!
//! The samples are a list that is linked from the newest back to the oldest, and a link is never
//! changed. So a copy of a log costs one pointer, and each step of undo can keep the log of its run.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::lab::Measures;
use crate::scene::Scene;

/// The ticks between two samples, until the log is full.
pub(super) const INTERVAL: u64 = 5;
/// Nearly six hours at the usual pace. A full log drops every second sample and takes half as many
/// from then on, so that it still covers the whole run.
const MAX_SAMPLES: usize = 250_000;

/// One set of measures, with species and materials by number, since names would take far more room.
#[derive(Clone)]
pub(crate) struct Reading {
    /// Its maps of species and of cells are empty.
    pub measures: Measures,
    species: Counts,
    cells: Counts,
}

/// For each species or material that is present, its index in the scene's table and its count.
type Counts = Box<[(u8, u32)]>;

impl Reading {
    pub(super) fn new(mut measures: Measures, scene: &Scene) -> Self {
        Self {
            species: by_number(&std::mem::take(&mut measures.species), species_names(scene)),
            cells: by_number(&std::mem::take(&mut measures.cells), material_names(scene)),
            measures,
        }
    }

    /// A run's tables only ever gain entries, so any later scene of the run knows the numbers.
    pub(super) fn to_measures(&self, scene: &Scene) -> Measures {
        Measures {
            species: by_name(&self.species, species_names(scene)),
            cells: by_name(&self.cells, material_names(scene)),
            ..self.measures.clone()
        }
    }

    pub(super) fn fish_of(&self, species: usize) -> u32 {
        count_of(&self.species, species)
    }

    pub(super) fn cells_of(&self, material: usize) -> u32 {
        count_of(&self.cells, material)
    }
}

fn species_names(scene: &Scene) -> impl Iterator<Item = (usize, &String)> {
    scene.species_table.iter().map(|(id, species)| (id.index(), &species.name))
}

fn material_names(scene: &Scene) -> impl Iterator<Item = (usize, &String)> {
    scene.materials.iter().map(|(id, material)| (id.index(), &material.name))
}

fn by_number<'a>(
    counts: &BTreeMap<String, u64>,
    names: impl Iterator<Item = (usize, &'a String)>,
) -> Counts {
    names.filter_map(|(index, name)| Some((index as u8, *counts.get(name)? as u32))).collect()
}

fn by_name<'a>(
    counts: &Counts,
    names: impl Iterator<Item = (usize, &'a String)>,
) -> BTreeMap<String, u64> {
    let named = names.map(|(index, name)| (name, u64::from(count_of(counts, index))));
    named.filter(|&(_, count)| count > 0).map(|(name, count)| (name.clone(), count)).collect()
}

fn count_of(counts: &Counts, index: usize) -> u32 {
    counts.iter().find(|(own, _)| usize::from(*own) == index).map_or(0, |&(_, count)| count)
}

/// What was measured at one tick.
#[derive(Clone)]
pub(super) struct Entry {
    pub of_all_fish: Reading,
    /// Only while the player has chosen a species, with its name.
    pub of_species: Option<Box<(String, Reading)>>,
}

impl Entry {
    fn tick(&self) -> u64 {
        self.of_all_fish.measures.tick
    }

    /// That of all fish, or of the species with this name if it was measured.
    fn reading(&self, species: Option<&str>) -> Option<&Reading> {
        let Some(wanted) = species else { return Some(&self.of_all_fish) };
        self.of_species.as_deref().filter(|(name, _)| name == wanted).map(|(_, reading)| reading)
    }
}

struct Link {
    entry: Entry,
    earlier: Option<Arc<Link>>,
}

/// Frees the earlier links in a loop. Left to themselves they would recurse, and overflow the stack.
impl Drop for Link {
    fn drop(&mut self) {
        let mut earlier = self.earlier.take();
        while let Some(mut link) = earlier.and_then(Arc::into_inner) {
            earlier = link.earlier.take();
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Log {
    newest: Option<Arc<Link>>,
    length: usize,
    /// How often it has been full.
    times_thinned: u32,
}

impl Log {
    pub(super) fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// It wants a sample at each tick that is a multiple of this.
    pub(super) fn interval(&self) -> u64 {
        INTERVAL << self.times_thinned
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> + Clone {
        let links = std::iter::successors(self.newest.as_deref(), |link| link.earlier.as_deref());
        links.map(|link| &link.entry)
    }

    /// The readings of all fish or of one species up to a tick, newest first.
    pub(super) fn readings<'a>(
        &'a self,
        species: Option<&'a str>,
        last_tick: u64,
    ) -> impl Iterator<Item = &'a Reading> + Clone {
        let entries = self.entries().skip_while(move |entry| entry.tick() > last_tick);
        entries.filter_map(move |entry| entry.reading(species))
    }

    /// Forgets the samples of this tick and of all later ones.
    pub(super) fn drop_from(&mut self, tick: u64) {
        while let Some(link) = self.newest.take_if(|link| link.entry.tick() >= tick) {
            self.newest = link.earlier.clone();
            self.length -= 1;
        }
    }

    /// Adds a sample in place of any of the same or a later tick.
    pub(super) fn add(&mut self, entry: Entry) {
        self.drop_from(entry.tick());
        self.push(entry);
        while self.length > MAX_SAMPLES {
            *self = self.thinned();
        }
    }

    fn push(&mut self, entry: Entry) {
        self.newest = Some(Arc::new(Link { entry, earlier: self.newest.take() }));
        self.length += 1;
    }

    /// The first sample, and those that twice the interval would have taken.
    fn thinned(&self) -> Self {
        let mut thinned = Self { times_thinned: self.times_thinned + 1, ..Self::default() };
        let newest_first: Vec<_> = self.entries().collect();
        for entry in newest_first.into_iter().rev() {
            if thinned.is_empty() || entry.tick().is_multiple_of(thinned.interval()) {
                thinned.push(entry.clone());
            }
        }
        thinned
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_thins_its_samples_and_still_covers_the_whole_run() {
        let entry = |tick| {
            let measures = Measures { tick, ..Measures::default() };
            let of_all_fish = Reading { measures, species: [].into(), cells: [].into() };
            Entry { of_all_fish, of_species: None }
        };
        let ticks = |log: &Log| -> Vec<_> {
            log.readings(None, u64::MAX).map(|reading| reading.measures.tick).collect()
        };
        let last = MAX_SAMPLES as u64 * INTERVAL;
        let mut log = Log::default();
        for tick in [3].into_iter().chain((INTERVAL..last).step_by(INTERVAL as usize)) {
            log.add(entry(tick));
        }
        assert_eq!((ticks(&log).len(), log.interval()), (MAX_SAMPLES, INTERVAL));

        log.add(entry(last));
        let every_second = (1..=last / 10).rev().map(|nth| nth * 10);
        assert!(ticks(&log).into_iter().eq(every_second.chain([3])));
        assert_eq!(log.interval(), 10);
    }
}
