//! All fish, grouped by *band*: some rows of buckets, whose fish fit in one core's cache.

use std::iter::Peekable;
use std::ops::Range;
use std::vec;

use bevy::prelude::*;

use super::Layout;
use super::batch::{Batch, Entry, are_in_id_order};
use super::sort::take_front;
use crate::algorithms::Workers;
use crate::flock::batches::{BATCH, Compute, tables};
use crate::flock::{FishId, Neighbours, Position, SpeciesId, Velocity};

/// A band has from this many to twice as many, if the fish are spread evenly.
const FISH_PER_BAND: usize = 5000;
/// A band that is summed as one job has at most this many fish more than is usual.
const LARGEST_PILE: usize = 2500;
/// Bands that are summed one by one must be this many for each thread, or some threads would idle.
const BANDS_PER_THREAD: usize = 4;

pub(in crate::flock) type AllFish<'w, 's> =
    Query<'w, 's, (&'static FishId, &'static SpeciesId, &'static Position, &'static Velocity)>;

#[derive(Resource, Default)]
pub(in crate::flock) struct Bands {
    layout: Layout,
    /// A band has 2 to this power rows of buckets.
    shift: u32,
    /// Those of each batch of table rows, one after the other.
    entries: Vec<Entry>,
    batches: Vec<Batch>,
    /// How many fish each band has.
    lengths: Vec<usize>,
    /// The bands of each job that sums them one by one. Empty if they are not to be.
    stretches: Vec<Range<usize>>,
}

/// One band, with its fish where they lie in each batch.
pub(in crate::flock) struct Band<'a> {
    pub(super) layout: Layout,
    pub(super) index: usize,
    pub(super) rows: Range<u32>,
    pub(super) is_in_id_order: bool,
    pub(super) chunks: Vec<&'a mut [Entry]>,
    /// Its rims within its stretch. The batches keep those that other jobs overwrite.
    inner_rims: Vec<Entry>,
    batches: &'a [Batch],
}

/// Consecutive bands, which one job sums in order. Each comes with its rims.
pub(in crate::flock) struct Stretch<'a>(Peekable<vec::IntoIter<Band<'a>>>);

impl<'a> Iterator for Stretch<'a> {
    type Item = Band<'a>;

    fn next(&mut self) -> Option<Band<'a>> {
        let mut band = self.0.next()?;
        if let Some(above) = self.0.peek_mut() {
            band.copy_rim(true, &mut above.inner_rims);
            above.copy_rim(false, &mut band.inner_rims);
        }
        Some(band)
    }
}

impl Bands {
    pub(in crate::flock) fn fish(&self) -> usize {
        self.entries.len()
    }

    pub(in crate::flock) fn stretch_count(&self) -> usize {
        self.stretches.len()
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    /// With a `longest_stretch`, a large flock's bands get what they need to be summed one by one,
    /// in jobs of at most that many.
    pub(in crate::flock) fn group(
        &mut self,
        layout: Layout,
        fish: &AllFish,
        longest_stretch: Option<usize>,
        compute: &Compute,
    ) {
        let count = fish.iter().len();
        let wanted_bands = count.div_ceil(FISH_PER_BAND).max(1) as u32;
        let rows_each = layout.rows.div_ceil(wanted_bands).next_power_of_two();
        let bands = layout.rows.div_ceil(rows_each) as usize;
        let shift = rows_each.ilog2();
        let threads = compute.workers().threads();
        // Rims of a thinner band would be most of its work.
        let stretches = longest_stretch
            .filter(|_| rows_each >= 4 && bands >= BANDS_PER_THREAD * threads)
            .map_or(Vec::new(), |longest| stretches(bands, longest, threads));
        let all_rows: Vec<_> = tables(fish.contiguous_iter())
            .flat_map(|(ids, species, positions, velocities)| {
                (0..ids.len()).step_by(BATCH).map(move |first| {
                    let rows = first..ids.len().min(first + BATCH);
                    let motions = (&positions[rows.clone()], &velocities[rows.clone()]);
                    (&ids[rows.clone()], &species[rows], motions.0, motions.1)
                })
            })
            .collect();
        self.entries.resize(count, Entry::default());
        self.batches.resize_with(all_rows.len(), Batch::default);
        let mut entries = &mut self.entries[..];
        let jobs = self.batches.iter_mut().zip(all_rows);
        compute.for_each(
            jobs.map(|(batch, rows)| (batch, take_front(&mut entries, rows.0.len()), rows)),
            #[inline(always)]
            |(batch, entries, rows)| {
                batch.group(layout, shift, rows, entries);
                batch.copy_rims(entries, &stretches);
            },
        );
        let length = |band| self.batches.iter().map(|batch| batch.band_len(band)).sum();
        self.lengths = (0..bands).map(length).collect();
        self.layout = layout;
        self.shift = shift;
        self.stretches = stretches;
    }

    /// Whether each band can be summed on its own. A pile would make one of them a very long job.
    pub(in crate::flock) fn stand_alone(&self) -> bool {
        let usual =
            || (((self.fish() as u64) << self.shift) / u64::from(self.layout.rows)) as usize;
        !self.stretches.is_empty()
            && self.lengths.iter().all(|&length| length <= usual() + LARGEST_PILE)
    }

    pub(super) fn each(&mut self) -> Vec<Band<'_>> {
        let is_in_id_order = are_in_id_order(&self.batches);
        let band = |index: usize| {
            let first_row = (index as u32) << self.shift;
            Band {
                layout: self.layout,
                index,
                rows: first_row..self.layout.rows.min(first_row + (1 << self.shift)),
                is_in_id_order,
                chunks: Vec::with_capacity(self.batches.len()),
                inner_rims: Vec::new(),
                batches: &self.batches,
            }
        };
        let mut bands: Vec<_> = (0..self.lengths.len()).map(band).collect();
        let mut entries = &mut self.entries[..];
        for batch in &self.batches {
            for band in &mut bands {
                band.chunks.push(take_front(&mut entries, batch.band_len(band.index)));
            }
        }
        bands
    }

    pub(in crate::flock) fn in_stretches(&mut self) -> Vec<Stretch<'_>> {
        let lengths: Vec<_> = self.stretches.iter().map(Range::len).collect();
        let mut bands = self.each().into_iter();
        let stretch = |length| {
            let own: Vec<_> = bands.by_ref().take(length).collect();
            Stretch(own.into_iter().peekable())
        };
        lengths.into_iter().map(stretch).collect()
    }

    /// Puts the sums that the bands have been given into the order of table rows.
    pub(in crate::flock) fn return_to_rows(&mut self, workers: Workers) {
        let mut entries = &mut self.entries[..];
        let jobs = self.batches.iter().map(|batch| (batch, take_front(&mut entries, batch.len())));
        workers.for_each(jobs, |(batch, entries)| batch.return_to_rows(entries));
    }

    /// After that: for each batch of table rows, an array for each field of [`Neighbours`].
    ///
    /// As a component they would take a third more memory for each fish.
    pub(in crate::flock) fn sums(&self) -> impl Iterator<Item = [&[Vec2]; 3]> + Send {
        let mut rest: &[Vec2] = bytemuck::cast_slice(&self.entries);
        self.batches
            .iter()
            .map(move |batch| [0; 3].map(|_| rest.split_off(..batch.len()).unwrap_or_default()))
    }
}

/// Long at first, since only their ends need copies of rims. The last are single bands, so that
/// the threads finish together, and so that a wrapped edge finds both rims of the very last.
fn stretches(bands: usize, longest: usize, threads: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    let mut first = 0;
    while first < bands {
        let length = ((bands - first) / (2 * threads)).clamp(1, longest);
        stretches.push(first..first + length);
        first += length;
    }
    stretches
}

impl Band<'_> {
    pub(super) fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// Copies the fish of its lowest row of buckets, or of its highest.
    fn copy_rim(&self, is_highest: bool, to: &mut Vec<Entry>) {
        for (batch, chunk) in self.batches.iter().zip(&self.chunks) {
            to.extend_from_slice(&chunk[batch.rim_within_band(self.index, is_highest)]);
        }
    }

    /// Adds the fish of the row of buckets below it and of the row above, if there are such.
    pub(super) fn add_rims(&self, fish: &mut Vec<Entry>) {
        let Layout { rows, wraps, .. } = self.layout;
        let rims = |band, is_highest| self.batches.iter().map(move |it| it.rim(band, is_highest));
        fish.extend_from_slice(&self.inner_rims);
        if self.rows.start > 0 {
            rims(self.index - 1, true).for_each(|rim| fish.extend_from_slice(rim));
        }
        if self.rows.end < rows {
            rims(self.index + 1, false).for_each(|rim| fish.extend_from_slice(rim));
        }
        if wraps && self.rows.end == rows {
            rims(0, false).for_each(|rim| fish.extend_from_slice(rim));
        }
        if wraps && self.rows.start == 0 {
            let last = (rows as usize - 1) / self.rows.len();
            // A last band of one row has it as its lowest.
            let is_highest = rows as usize - 1 > last * self.rows.len();
            rims(last, is_highest).for_each(|rim| fish.extend_from_slice(rim));
        }
    }

    /// Overwrites each of its fish with its sums. `slots` has one for each, in their order.
    pub(super) fn give(self, slots: &[u32], sums_of: impl Fn(u32) -> Neighbours) {
        let mut slots = slots.iter();
        for chunk in self.chunks {
            for (entry, &slot) in chunk.iter_mut().zip(&mut slots) {
                *entry = bytemuck::cast(sums_of(slot));
            }
        }
    }
}
