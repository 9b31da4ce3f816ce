//! The spatial hash that finds nearby fish. It divides the region into square *buckets*, and holds
//! the fish in flat arrays, sorted by bucket and then by id. [`Layout`] explains how the buckets are
//! numbered, in stacks and strips.
//!
//! The counting sort has two levels, so that each job works within its own core's cache:
//!
//! 1. Each `batch` of rows of Bevy's tables groups its fish by *band*, which is several rows of
//!    buckets.
//! 2. Each of the `bands` collects its fish from all batches, and `sort` orders them by bucket.
//!
//! A [`SpatialHash`] holds either all bands, or one band and its *halo*: the row of buckets on
//! either side, whose fish are neighbours of its own. `layout` chooses the buckets.

mod bands;
mod batch;
mod layout;
mod sort;

use std::ops::Range;

use bevy::prelude::*;

use super::batches::BATCH;
use super::kinematics::{heading_at_rest, heading_of};
use super::{FishId, Neighbours, Position, SpeciesId, Velocity};
use crate::algorithms::{Cores, SimdLevel, Workers};
pub(super) use bands::{AllFish, Band, Bands};
pub(super) use batch::Entry;
pub(crate) use layout::Layout;
pub(super) use layout::around;
use sort::Arrays;

/// The number of spare slots after the last fish, so that this many can be read from any fish's
/// slot on.
pub(super) const PADDING: usize = 64;

/// Fish in flat arrays, sorted by bucket and then by id. A fish's index in the arrays is its
/// *slot*.
///
/// The resource holds every fish, except in a tick whose bands are summed one by one, when it is
/// empty.
#[derive(Resource, Default)]
pub(super) struct SpatialHash {
    pub layout: Layout,
    pub x: Vec<f32>,
    pub y: Vec<f32>,
    pub vx: Vec<f32>,
    pub vy: Vec<f32>,
    /// The unit headings, which are filled in only for a model of fixed speed.
    pub heading_x: Vec<f32>,
    pub heading_y: Vec<f32>,
    /// The index of each fish's species as a float, which fits a lane. It is filled in only if there
    /// are several.
    pub species_numbers: Vec<f32>,
    pub ids: Vec<u32>,
    pub species: Vec<SpeciesId>,
    /// The strip that the arrays start with. If they go on past the last of the world, strip 0 follows.
    first_strip: u32,
    /// The first slot of each bucket, followed by the number of fish.
    starts: Vec<u32>,
    /// The slot of each fish, in the order in which the bands hold the fish.
    slots: Vec<u32>,
}

impl SpatialHash {
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    /// Sorts the fish of all bands into this hash.
    pub(super) fn fill(&mut self, bands: &mut Bands, cores: Cores) {
        let layout = bands.layout();
        let mut rest = self.make_room(layout, 0, layout.strips, bands.fish());
        let jobs = bands.each().into_iter().map(|band| {
            (
                rest.take_front(
                    band.len(),
                    layout.first_bucket(band.strips().len() as u32, 0) as usize,
                ),
                band,
            )
        });
        cores.workers().for_each(jobs, |(arrays, band)| {
            let mut fish = Vec::with_capacity(arrays.ids.len());
            band.chunks.iter().for_each(|chunk| fish.extend_from_slice(chunk));
            let first_bucket = layout.first_bucket(band.strips().start, 0);
            arrays.fill(&fish, band.is_in_id_order, cores.simd_level(), |bucket| {
                bucket - first_bucket
            });
        });
    }

    /// Overwrites the entry of each fish in the bands with its neighbour sums. It must follow
    /// [`Self::fill`].
    pub(super) fn give_all(
        &self,
        bands: &mut Bands,
        sums_of: impl Fn(usize) -> Neighbours + Sync,
        workers: Workers,
    ) {
        let mut slots = &self.slots[..];
        let jobs = bands.each().into_iter();
        let jobs = jobs.map(|band| (slots.split_off(..band.len()).unwrap_or_default(), band));
        workers.for_each(jobs, |(slots, band)| band.give(slots, |slot| sums_of(slot as usize)));
    }

    /// Sorts one band and its halo into this hash, and returns the slots of the band's own fish.
    /// `fish` is scratch space, whose contents are not needed afterwards.
    pub(super) fn fill_with(
        &mut self,
        band: &Band,
        fish: &mut Vec<Entry>,
        simd_level: SimdLevel,
    ) -> Range<usize> {
        let layout = band.layout;
        fish.clear();
        fish.reserve(2 * band.len());
        band.chunks.iter().for_each(|chunk| fish.extend_from_slice(chunk));
        band.add_halo(fish);
        let strips = band.strips();
        let first_strip = (strips.start + layout.strips - 1) % layout.strips;
        let first_bucket = layout.first_bucket(first_strip, 0);
        let key = |bucket| {
            wrapped_difference(bucket, first_bucket, layout.first_bucket(layout.strips, 0))
        };
        let arrays = self.make_room(layout, first_strip, strips.len() as u32 + 2, fish.len());
        arrays.fill(fish, band.is_in_id_order, simd_level, key);
        let first = self.start_of(strips.start, 0);
        first..first + band.len()
    }

    /// Overwrites the entry of each fish in a band with its neighbour sums. `sums` has one for each
    /// of the slots that [`Self::fill_with`] returned.
    pub(super) fn give(&self, band: Band, sums: &[Neighbours]) {
        let first = self.start_of(band.strips().start, 0);
        band.give(&self.slots, |slot| sums[slot as usize - first]);
    }

    fn make_room(
        &mut self,
        layout: Layout,
        first_strip: u32,
        strips: u32,
        fish: usize,
    ) -> Arrays<'_> {
        let buckets = layout.first_bucket(strips, 0) as usize;
        self.layout = layout;
        self.first_strip = first_strip;
        self.ids.resize(fish, 0);
        self.species.resize(fish + PADDING, SpeciesId::default());
        self.slots.resize(fish, 0);
        self.starts.resize(buckets + 1, 0);
        self.starts[buckets] = fish as u32;
        let motions = [&mut self.x, &mut self.y, &mut self.vx, &mut self.vy].map(|array| {
            array.resize(fish + PADDING, 0.0);
            &mut array[..]
        });
        Arrays {
            motions,
            ids: &mut self.ids,
            species: &mut self.species,
            slots: &mut self.slots,
            starts: &mut self.starts[..buckets],
            first_slot: 0,
        }
    }

    pub(super) fn number_species(&mut self) {
        self.species_numbers.clear();
        self.species_numbers.extend(self.species.iter().map(|id| id.index() as i32 as f32));
    }

    /// Fills in the headings, which are the velocities at length 1.
    pub(super) fn find_headings(&mut self, seed: u64, cores: Cores) {
        let count = self.len();
        self.heading_x.resize(count + PADDING, 0.0);
        self.heading_y.resize(count + PADDING, 0.0);
        let headings = self.heading_x.chunks_mut(BATCH).zip(self.heading_y.chunks_mut(BATCH));
        let velocities = self.vx.chunks(BATCH).zip(self.vy.chunks(BATCH));
        cores.for_each_in_runs(
            headings.zip(velocities).zip(self.ids.chunks(BATCH)),
            #[inline(always)]
            |(((xs, ys), (vx, vy)), ids)| {
                for ((x, y), (&vx, &vy)) in xs.iter_mut().zip(&mut *ys).zip(vx.iter().zip(vy)) {
                    [*x, *y] = heading_of(Vec2::new(vx, vy)).to_array();
                }
                for ((x, y), &id) in xs.iter_mut().zip(ys).zip(ids) {
                    if (*x == 0.0) & (*y == 0.0) {
                        [*x, *y] = heading_at_rest(FishId(id), seed).to_array();
                    }
                }
            },
        );
    }

    /// The slots of all the stacks within a distance of a point, so also of some fish that are
    /// further away. It does not look across the world's edges.
    pub(super) fn slots_near(&self, point: Vec2, distance: f32) -> impl Iterator<Item = usize> {
        let layout = self.layout;
        let low = point - distance;
        let high = point + distance;
        (layout.strip_of(low.y)..=layout.strip_of(high.y)).flat_map(move |strip| {
            self.start_of(strip, layout.column_of(low.x))
                ..self.start_of(strip, layout.column_of(high.x) + 1)
        })
    }

    /// The first slot of a stack. One past a strip's last column is where the next strip starts.
    #[inline(always)]
    pub(super) fn start_of(&self, strip: u32, column: u32) -> usize {
        let strip = wrapped_difference(strip, self.first_strip, self.layout.strips);
        self.starts[self.layout.first_bucket(strip, column) as usize] as usize
    }

    #[inline(always)]
    pub(super) fn position(&self, slot: usize) -> Vec2 {
        Vec2::new(self.x[slot], self.y[slot])
    }

    pub(super) fn motion(&self, slot: usize) -> (Position, Velocity) {
        (Position(self.position(slot)), Velocity(Vec2::new(self.vx[slot], self.vy[slot])))
    }

    /// The slots of one bucket, in a hash that holds all bands.
    #[inline(always)]
    pub(super) fn slots_of(&self, row: u32, column: u32) -> Range<usize> {
        let bucket = self.layout.bucket(row, column) as usize;
        self.starts[bucket] as usize..self.starts[bucket + 1] as usize
    }

    /// The slots of the bucket that a slot is in, in a hash that holds all bands.
    pub(super) fn bucket_around(&self, slot: usize) -> Range<usize> {
        self.slots_of(self.layout.row_of(self.y[slot]), self.layout.column_of(self.x[slot]))
    }
}

/// The difference `number - first`, modulo `count`.
#[inline(always)]
fn wrapped_difference(number: u32, first: u32, count: u32) -> u32 {
    number + if number < first { count } else { 0 } - first
}
