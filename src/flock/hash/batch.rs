//! The first level of the sort: groups the fish of one batch, which is some rows of one of Bevy's
//! tables, by band.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::Layout;
use crate::algorithms::{SimdLevel, prefetch, rank_among_equals, ranks_to_places};
use crate::flock::{FishId, Neighbours, Position, SpeciesId, Velocity};

/// Each band is sorted into three zones: its lowest row of buckets, its middle, and its highest
/// row. The outer two can then be copied whole into halos.
const ZONES: usize = 3;
/// The number of bits of an [`Entry`] that hold its bucket. No layout has more buckets than fit in
/// them.
const BUCKET_BITS: u32 = 27;

/// A copy of a fish, on its way into the sorted arrays. Afterwards the same bytes are reused for
/// its neighbour sums.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::flock) struct Entry {
    pub(super) position: Vec2,
    pub(super) velocity: Vec2,
    pub(super) id: u32,
    bucket_and_species: u32,
}

impl Entry {
    #[inline(always)]
    pub(super) fn bucket(&self) -> u32 {
        self.bucket_and_species & ((1 << BUCKET_BITS) - 1)
    }

    #[inline(always)]
    pub(super) fn species(&self) -> SpeciesId {
        SpeciesId::from_index(self.bucket_and_species >> BUCKET_BITS)
    }
}

/// The components of consecutive table rows.
pub(super) type Rows<'a> = (&'a [FishId], &'a [SpeciesId], &'a [Position], &'a [Velocity]);

/// The index of one batch's entries. They are sorted by zone, and within a zone they keep the order
/// of the table's rows.
#[derive(Default)]
pub(super) struct Batch {
    /// For each row of the table, the index of its entry.
    places: Vec<u16>,
    /// The index of each zone's first entry, followed by the number of entries.
    zone_starts: Vec<u32>,
    /// Copies of the lowest and the highest zone of each stretch of bands, which are the halos of
    /// the stretches next to it.
    halos: Vec<Entry>,
    halo_starts: Vec<u32>,
    /// The first and the last id of the batch, if its ids are in ascending order.
    ascending_ids: Option<(FishId, FishId)>,
}

impl Batch {
    /// Copies a batch of fish into `entries`, sorted by zone. Each band has `1 << band_shift` rows
    /// of buckets.
    #[inline(always)]
    pub(super) fn group(
        &mut self,
        layout: Layout,
        band_shift: u32,
        (ids, species, positions, velocities): Rows,
        entries: &mut [Entry],
    ) {
        let mut buckets = vec![0; ids.len()];
        let mut zones = vec![0; ids.len()];
        let mut places = vec![0; ids.len()];
        let highest = (1 << band_shift) - 1;
        for ((bucket, zone), position) in buckets.iter_mut().zip(&mut zones).zip(positions) {
            let row = layout.row_of(position.0.y);
            let within = row & highest;
            *bucket = layout.bucket(row, layout.column_of(position.0.x));
            let is_highest = (within == highest) | (row + 1 == layout.rows);
            *zone = (row >> band_shift) * ZONES as u32
                + (u32::from(within > 0) << u32::from(is_highest));
        }
        self.zone_starts.resize(layout.rows.div_ceil(1 << band_shift) as usize * ZONES + 1, 0);
        // The scattered writes below would wait for memory line by line, so the counting fetches it.
        let keys =
            zones.iter().zip(entries.iter().zip(velocities)).map(|(&zone, (entry, velocity))| {
                prefetch(entry);
                prefetch(velocity);
                zone
            });
        rank_among_equals(keys, &mut self.zone_starts, &mut places);
        // So few zones gain nothing from wider vectors.
        ranks_to_places(SimdLevel::OFF, zones.into_iter(), 0, &mut self.zone_starts, &mut places);

        let fish = ids.iter().zip(species).zip(positions.iter().zip(velocities));
        for ((&place, &bucket), ((id, species), (position, velocity))) in
            places.iter().zip(&buckets).zip(fish)
        {
            entries[place as usize] = Entry {
                position: position.0,
                velocity: velocity.0,
                id: id.0,
                bucket_and_species: bucket | (species.index() as u32) << BUCKET_BITS,
            };
        }
        self.places.clear();
        self.places.extend(places.iter().map(|&place| place as u16));
        let ascend = ids.array_windows().fold(true, |all, [a, b]| all & (a.0 < b.0));
        self.ascending_ids = ids.first().copied().zip(ids.last().copied()).filter(|_| ascend);
    }

    pub(super) fn copy_halos(&mut self, entries: &[Entry], stretches: &[Range<usize>]) {
        self.halos.clear();
        self.halo_starts.clear();
        self.halo_starts.push(0);
        for bands in stretches {
            for band in bands.clone() {
                for (is_highest, outermost) in [(false, bands.start), (true, bands.end - 1)] {
                    if band == outermost {
                        let halo = self.edge_row_within_band(band, is_highest);
                        let of_band = &entries[self.zone_starts[band * ZONES] as usize..];
                        self.halos.extend_from_slice(&of_band[halo]);
                    }
                    self.halo_starts.push(self.halos.len() as u32);
                }
            }
        }
        self.halos.shrink_to_fit();
    }

    /// The range of a band's entries in this batch that lie in its lowest or its highest row of
    /// buckets.
    pub(super) fn edge_row_within_band(&self, band: usize, is_highest: bool) -> Range<usize> {
        let starts = &self.zone_starts[band * ZONES..];
        let zone = if is_highest { ZONES - 1 } else { 0 };
        (starts[zone] - starts[0]) as usize..(starts[zone + 1] - starts[0]) as usize
    }

    /// The copies of the fish in a band's lowest or highest row of buckets. Only the rows at the
    /// two ends of a stretch are copied, so it is empty for any other.
    pub(super) fn halo(&self, band: usize, is_highest: bool) -> &[Entry] {
        let nth = 2 * band + usize::from(is_highest);
        &self.halos[self.halo_starts[nth] as usize..self.halo_starts[nth + 1] as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn band_len(&self, band: usize) -> usize {
        (self.zone_starts[(band + 1) * ZONES] - self.zone_starts[band * ZONES]) as usize
    }

    /// Rearranges the sums in this batch's entries into three arrays, one for each sum, in the
    /// order of the table's rows. Meanwhile the entries that come `next` are brought into the cache.
    pub(super) fn return_to_rows(&self, entries: &mut [Entry], next: &[Entry]) {
        let by_place: Vec<Neighbours> = bytemuck::cast_slice(entries).to_vec();
        let (away, rest) = bytemuck::cast_slice_mut(entries).split_at_mut(self.len());
        let (to_match, to_centre) = rest.split_at_mut(self.len());
        let arrays = away.iter_mut().zip(to_match).zip(to_centre);
        let mut next = next.iter();
        for (((away, to_match), to_centre), &place) in arrays.zip(&self.places) {
            next.next().into_iter().for_each(prefetch);
            Neighbours { away: *away, to_match: *to_match, to_centre: *to_centre } =
                by_place[usize::from(place)];
        }
    }
}

/// Whether the fish are stored in order of id, as they are until one is removed from the middle.
pub(super) fn are_in_id_order(batches: &[Batch]) -> bool {
    let mut highest = None;
    batches.iter().all(|batch| {
        batch.ascending_ids.is_some_and(|(first, last)| highest.replace(last) < Some(first))
    })
}
