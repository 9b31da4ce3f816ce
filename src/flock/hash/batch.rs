//! The first level of the sort: groups one batch of table rows by band.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::Layout;
use crate::algorithms::counting_sort;
use crate::flock::{FishId, Neighbours, Position, SpeciesId, Velocity};

/// A band has three zones: its lowest row of buckets, its middle, and its highest row.
const ZONES: usize = 3;
/// No layout has so many buckets that their numbers need more.
const BUCKET_BITS: u32 = 27;

/// A fish on its way into the sorted arrays. On the way back, the same bytes hold its sums.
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

/// Says where a batch's entries are. They go by zone, and in the order of rows within each.
#[derive(Default)]
pub(super) struct Batch {
    /// The index among the entries of each row.
    places: Vec<u16>,
    /// Where each zone's entries start, and then their number.
    zone_starts: Vec<u32>,
    /// Copies of the lowest and highest zone of each stretch of bands, for the bands next to it.
    rims: Vec<Entry>,
    rim_starts: Vec<u32>,
    /// The first and last id, if the ids ascend.
    ascending_ids: Option<(FishId, FishId)>,
}

impl Batch {
    /// A band has 2 to the power of `band_shift` rows of buckets.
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
            *bucket = row * layout.columns + layout.column_of(position.0.x);
            let is_highest = (within == highest) | (row + 1 == layout.rows);
            *zone = (row >> band_shift) * ZONES as u32
                + (u32::from(within > 0) << u32::from(is_highest));
        }
        self.zone_starts.resize(layout.rows.div_ceil(1 << band_shift) as usize * ZONES + 1, 0);
        counting_sort(zones.iter().copied(), 0, &mut self.zone_starts, &mut places);

        // Clearing in order brings the memory into cache far faster than the scattered writes would.
        entries.fill(Entry::default());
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

    pub(super) fn copy_rims(&mut self, entries: &[Entry], stretches: &[Range<usize>]) {
        self.rims.clear();
        self.rim_starts.clear();
        self.rim_starts.push(0);
        for bands in stretches {
            for band in bands.clone() {
                for (is_highest, outermost) in [(false, bands.start), (true, bands.end - 1)] {
                    if band == outermost {
                        let rim = self.rim_within_band(band, is_highest);
                        let of_band = &entries[self.zone_starts[band * ZONES] as usize..];
                        self.rims.extend_from_slice(&of_band[rim]);
                    }
                    self.rim_starts.push(self.rims.len() as u32);
                }
            }
        }
        self.rims.shrink_to_fit();
    }

    /// Where the fish of a band's lowest row of buckets, or of its highest, are among its own.
    pub(super) fn rim_within_band(&self, band: usize, is_highest: bool) -> Range<usize> {
        let starts = &self.zone_starts[band * ZONES..];
        let zone = if is_highest { ZONES - 1 } else { 0 };
        (starts[zone] - starts[0]) as usize..(starts[zone + 1] - starts[0]) as usize
    }

    /// The copies of those fish. There are none of a row inside a stretch.
    pub(super) fn rim(&self, band: usize, is_highest: bool) -> &[Entry] {
        let nth = 2 * band + usize::from(is_highest);
        &self.rims[self.rim_starts[nth] as usize..self.rim_starts[nth + 1] as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn band_len(&self, band: usize) -> usize {
        (self.zone_starts[(band + 1) * ZONES] - self.zone_starts[band * ZONES]) as usize
    }

    /// Turns the sums in its entries into three arrays, one for each field, in the order of rows.
    pub(super) fn return_to_rows(&self, entries: &mut [Entry]) {
        let by_place: Vec<Neighbours> = bytemuck::cast_slice(entries).to_vec();
        let (away, rest) = bytemuck::cast_slice_mut(entries).split_at_mut(self.len());
        let (to_match, to_centre) = rest.split_at_mut(self.len());
        let arrays = away.iter_mut().zip(to_match).zip(to_centre);
        for (((away, to_match), to_centre), &place) in arrays.zip(&self.places) {
            Neighbours { away: *away, to_match: *to_match, to_centre: *to_centre } =
                by_place[usize::from(place)];
        }
    }
}

/// Whether table order is id order, as it is until a fish is removed from the middle.
pub(super) fn are_in_id_order(batches: &[Batch]) -> bool {
    let mut highest = None;
    batches.iter().all(|batch| {
        batch.ascending_ids.is_some_and(|(first, last)| highest.replace(last) < Some(first))
    })
}
