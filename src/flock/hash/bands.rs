//! All fish, grouped by *band*: some whole strips of buckets, whose fish fit in one core's cache.

use std::ops::Range;
use std::vec;

use bevy::prelude::*;

use super::Layout;
use super::batch::{Batch, Entry, are_in_id_order};
use super::sort::take_front;
use crate::algorithms::Workers;
use crate::flock::batches::{BATCH, Compute, tables};
use crate::flock::{FishId, Neighbours, Position, SpeciesId, Velocity};

/// The least number of fish that a band is meant to hold. If they are spread evenly, it holds up to
/// twice as many.
const FISH_PER_BAND: usize = 7000;
/// Bands are summed one by one only if none has more than this many fish above the average.
const LARGEST_PILE: usize = 2500;
/// With fewer jobs than this for each thread, some threads would idle. Bands are summed one by one only
/// if there are so many.
const JOBS_PER_THREAD: usize = 4;
/// The most batches in one job that returns sums to their rows. It fetches each while it does the
/// one before.
const BATCHES_RETURNED_TOGETHER: usize = 4;

pub(in crate::flock) type AllFish<'w, 's> =
    Query<'w, 's, (&'static FishId, &'static SpeciesId, &'static Position, &'static Velocity)>;

/// A copy of every fish, grouped by band. After the neighbour pass, the same memory holds each
/// fish's sums.
#[derive(Resource, Default)]
pub(in crate::flock) struct Bands {
    layout: Layout,
    /// Each band has `1 << shift` rows of buckets.
    shift: u32,
    /// An entry for every fish: first those of the first batch, then those of the second, and so
    /// on.
    entries: Vec<Entry>,
    batches: Vec<Batch>,
    /// How many fish each band has.
    lengths: Vec<usize>,
    /// The bands that each job sums one by one, as ranges of indices. It is empty if all fish are
    /// to be sorted into one hash instead.
    stretches: Vec<Range<usize>>,
}

/// One band. Its fish are in `chunks`, one from each batch.
pub(in crate::flock) struct Band<'a> {
    pub(super) layout: Layout,
    pub(super) index: usize,
    pub(super) rows: Range<u32>,
    pub(super) is_in_id_order: bool,
    pub(super) chunks: Vec<&'a mut [Entry]>,
    /// The part of its halo that comes from bands of the same [`Stretch`]. The part that comes from
    /// other stretches is copied in the batches, because other jobs overwrite those fish with their
    /// sums.
    inner_halo: Vec<Entry>,
    batches: &'a [Batch],
}

/// Consecutive bands, which one job sums in order. As it yields a band, it copies the rows that
/// this band and the next need of each other, before either is overwritten.
pub(in crate::flock) struct Stretch<'a>(vec::IntoIter<Band<'a>>);

impl<'a> Iterator for Stretch<'a> {
    type Item = Band<'a>;

    fn next(&mut self) -> Option<Band<'a>> {
        let mut band = self.0.next()?;
        if let Some(above) = self.0.as_mut_slice().first_mut() {
            band.copy_edge_row(true, &mut above.inner_halo);
            above.copy_edge_row(false, &mut band.inner_halo);
        }
        Some(band)
    }
}

impl Stretch<'_> {
    /// The chunks of the first band that no call of `next` has read from yet.
    pub(in crate::flock) fn unread_chunks(&self) -> &[&mut [Entry]] {
        self.0.as_slice().get(1).map_or(&[], |band| &band.chunks)
    }
}

impl Bands {
    pub(in crate::flock) fn fish(&self) -> usize {
        self.entries.len()
    }

    /// Whether sorting the fish is worth sharing between threads. Each table has a batch of its own, so
    /// the number of jobs does not tell: even a small flock with hunters has several.
    pub(in crate::flock) fn is_large(&self) -> bool {
        self.fish() > BATCH
    }

    pub(in crate::flock) fn stretch_count(&self) -> usize {
        self.stretches.len()
    }

    pub(super) fn layout(&self) -> Layout {
        self.layout
    }

    /// Groups all fish by band. With a `longest_stretch`, it also prepares the bands of a large
    /// flock to be summed one by one, in jobs of at most that many bands.
    pub(in crate::flock) fn group(
        &mut self,
        layout: Layout,
        fish: &AllFish,
        longest_stretch: Option<usize>,
        compute: &Compute,
    ) {
        let count = fish.iter().len();
        let wanted_bands = count.div_ceil(FISH_PER_BAND).max(1) as u32;
        let strips_each = layout.strips.div_ceil(wanted_bands).next_power_of_two();
        let rows_each = strips_each << layout.strip_shift;
        let bands = layout.rows.div_ceil(rows_each) as usize;
        let shift = rows_each.ilog2();
        let threads = compute.workers().threads();
        // A band of fewer than four rows would spend most of its work on its halo.
        let stretches = longest_stretch
            .filter(|_| rows_each >= 4 && bands >= JOBS_PER_THREAD * threads)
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
        let cores = compute.cores().threads_only_if(self.is_large());
        let mut entries = &mut self.entries[..];
        let jobs = self.batches.iter_mut().zip(all_rows);
        cores.for_each_in_runs(
            jobs.map(|(batch, rows)| (batch, take_front(&mut entries, rows.0.len()), rows)),
            #[inline(always)]
            |(batch, entries, rows)| {
                batch.group(layout, shift, rows, entries);
                batch.copy_halos(entries, &stretches);
            },
        );
        let length = |band| self.batches.iter().map(|batch| batch.band_len(band)).sum();
        self.lengths = (0..bands).map(length).collect();
        self.layout = layout;
        self.shift = shift;
        self.stretches = stretches;
    }

    /// Whether each band can be summed on its own. That is not so if fish are piled up in one,
    /// which would make a very long job.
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
                inner_halo: Vec::new(),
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
            Stretch(own.into_iter())
        };
        lengths.into_iter().map(stretch).collect()
    }

    /// Reorders the sums in the entries, from the order of bands to that of the rows of Bevy's
    /// tables.
    pub(in crate::flock) fn return_to_rows(&mut self, workers: Workers) {
        let mut entries = &mut self.entries[..];
        let mut batches: Vec<_> = self
            .batches
            .iter()
            .map(|batch| (batch, take_front(&mut entries, batch.len())))
            .collect();
        let per_job = (batches.len() / (JOBS_PER_THREAD * workers.threads()))
            .clamp(1, BATCHES_RETURNED_TOGETHER);
        workers.for_each_in_runs(batches.chunks_mut(per_job), |mut rest| {
            while let Some((batch, entries)) = rest.split_off_first_mut() {
                batch.return_to_rows(entries, rest.first().map_or(&[], |(_, next)| next));
            }
        });
    }

    /// The sums of each batch of fish, as an array for each of the three sums. It must follow
    /// [`Self::return_to_rows`].
    ///
    /// As a component, the sums would take a third more memory for each fish.
    pub(in crate::flock) fn sums(&self) -> impl Iterator<Item = [&[Vec2]; 3]> + Send {
        let mut rest: &[Vec2] = bytemuck::cast_slice(&self.entries);
        self.batches
            .iter()
            .map(move |batch| [0; 3].map(|_| rest.split_off(..batch.len()).unwrap_or_default()))
    }
}

/// Divides the bands into the stretches of the jobs. The first are long, since only the ends of a
/// stretch need copies for halos. The last are single bands, so that the threads finish together,
/// and so that both edge rows of the very last band are copied for a wrapped edge.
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

    pub(super) fn strips(&self) -> Range<u32> {
        let shift = self.layout.strip_shift;
        self.rows.start >> shift..self.rows.end.div_ceil(1 << shift)
    }

    /// Copies the fish of the band's lowest or highest row of buckets, for the halo of the band
    /// next to it.
    fn copy_edge_row(&self, is_highest: bool, to: &mut Vec<Entry>) {
        for (batch, chunk) in self.batches.iter().zip(&self.chunks) {
            to.extend_from_slice(&chunk[batch.edge_row_within_band(self.index, is_highest)]);
        }
    }

    /// Adds the band's halo to `fish`: the row of buckets below it and the row above, where the
    /// world has them.
    pub(super) fn add_halo(&self, fish: &mut Vec<Entry>) {
        let Layout { rows, wraps, .. } = self.layout;
        let halos = |band, is_highest| self.batches.iter().map(move |it| it.halo(band, is_highest));
        fish.extend_from_slice(&self.inner_halo);
        if self.rows.start > 0 {
            halos(self.index - 1, true).for_each(|halo| fish.extend_from_slice(halo));
        }
        if self.rows.end < rows {
            halos(self.index + 1, false).for_each(|halo| fish.extend_from_slice(halo));
        }
        if wraps && self.rows.end == rows {
            halos(0, false).for_each(|halo| fish.extend_from_slice(halo));
        }
        if wraps && self.rows.start == 0 {
            let last = (rows as usize - 1) / self.rows.len();
            // If the last band has only one row, that row is stored as its lowest and not as its
            // highest.
            let is_highest = rows as usize - 1 > last * self.rows.len();
            halos(last, is_highest).for_each(|halo| fish.extend_from_slice(halo));
        }
    }

    /// Overwrites the entry of each of the band's fish with its sums. `slots` has the slot of each
    /// entry, in order.
    pub(super) fn give(self, slots: &[u32], sums_of: impl Fn(u32) -> Neighbours) {
        let mut slots = slots.iter();
        for chunk in self.chunks {
            for (entry, &slot) in chunk.iter_mut().zip(&mut slots) {
                *entry = bytemuck::cast(sums_of(slot));
            }
        }
    }
}
