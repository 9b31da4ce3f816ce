//! The first level of the sort: groups the fish of one batch, which is some rows of one of Bevy's
//! tables, by band.

use std::hint::select_unpredictable;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::Layout;
use crate::algorithms::{SimdLevel, counting_sort, prefetch, rank_among_equals, ranks_to_places};
use crate::flock::{FishId, Neighbours, Position, SpeciesId, Velocity};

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

/// The index of one batch's entries. They are sorted by band, and within a band they keep the order
/// of the table's rows.
#[derive(Default)]
pub(super) struct Batch {
    /// For each row of the table, the index of its entry.
    places: Vec<u16>,
    /// The index of each band's first entry, followed by the number of entries.
    band_starts: Vec<u32>,
    /// Copies of the fish that are in the halo of each band. The entries will not do, since the job of
    /// their own band overwrites them with their sums.
    halos: Vec<Entry>,
    halo_starts: Vec<u32>,
    /// The first and the last id of the batch, if its ids are in ascending order.
    ascending_ids: Option<(FishId, FishId)>,
}

impl Batch {
    /// Copies a batch of fish into `entries`, sorted by band, and `with_halos` also into the halos. Each
    /// band has `1 << band_shift` rows of buckets.
    #[inline(always)]
    pub(super) fn group(
        &mut self,
        layout: Layout,
        band_shift: u32,
        (ids, species, positions, velocities): Rows,
        entries: &mut [Entry],
        with_halos: bool,
    ) {
        let mut buckets = vec![0; ids.len()];
        let mut rows = vec![0; ids.len()];
        let mut places = vec![0; ids.len()];
        for ((bucket, row), position) in buckets.iter_mut().zip(&mut rows).zip(positions) {
            *row = layout.row_of(position.0.y);
            *bucket = layout.bucket(*row, layout.column_of(position.0.x));
        }
        self.band_starts.resize(layout.rows.div_ceil(1 << band_shift) as usize + 1, 0);
        let bands = rows.iter().map(|row| row >> band_shift);
        // The scattered writes below would wait for memory line by line, so the counting fetches it.
        let keys =
            bands.clone().zip(entries.iter().zip(velocities)).map(|(band, (entry, velocity))| {
                prefetch(entry);
                prefetch(velocity);
                band
            });
        rank_among_equals(keys, &mut self.band_starts, &mut places);
        // So few bands gain nothing from wider vectors.
        ranks_to_places(SimdLevel::OFF, bands, 0, &mut self.band_starts, &mut places);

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
        self.halos.clear();
        if with_halos {
            self.copy_halos(layout, band_shift, &rows, entries);
        }
    }

    /// Copies the fish in the lowest row of buckets of each band for the band below, and those in the
    /// highest for the band above. `rows` has the row of each fish.
    #[inline(always)]
    fn copy_halos(&mut self, layout: Layout, band_shift: u32, rows: &[u32], entries: &[Entry]) {
        let highest = (1 << band_shift) - 1;
        let last_row = layout.rows - 1;
        // Every fish is noted, and the next takes its place unless it is at an edge. A branch would be
        // mispredicted.
        let mut at_edges = vec![0_u16; rows.len()];
        let mut count = 0;
        for (fish, &row) in (0..).zip(rows) {
            at_edges[count] = fish;
            count += usize::from(((row + 1) & highest <= 1) | (row == last_row));
        }
        // Each is a fish and the band whose halo it is in.
        let mut copies = Vec::with_capacity(count + count / 8);
        for fish in at_edges[..count].iter().map(|&fish| usize::from(fish)) {
            let row = rows[fish];
            if row > 0 && row < last_row {
                let beyond = select_unpredictable(row & highest == 0, row - 1, row + 1);
                copies.push((fish, beyond >> band_shift));
                continue;
            }
            let other_side = if row == 0 { last_row } else { 0 };
            copies.extend(layout.wraps.then_some((fish, other_side >> band_shift)));
            // A last band of one row is in the halo of the band below as well.
            copies.extend((row > 0 && row & highest == 0).then(|| (fish, (row - 1) >> band_shift)));
        }
        let mut places = vec![0; copies.len()];
        self.halo_starts.resize(self.band_starts.len(), 0);
        let bands = copies.iter().map(|&(_, band)| band);
        counting_sort(SimdLevel::OFF, bands, 0, &mut self.halo_starts, &mut places);
        self.halos.reserve_exact(copies.len());
        self.halos.resize(copies.len(), Entry::default());
        for (&(fish, _), place) in copies.iter().zip(places) {
            self.halos[place as usize] = entries[usize::from(self.places[fish])];
        }
    }

    /// The copies of this batch's fish in the row of buckets below a band and in the row above.
    pub(super) fn halo(&self, band: usize) -> &[Entry] {
        &self.halos[self.halo_starts[band] as usize..self.halo_starts[band + 1] as usize]
    }

    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn band_len(&self, band: usize) -> usize {
        (self.band_starts[band + 1] - self.band_starts[band]) as usize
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
