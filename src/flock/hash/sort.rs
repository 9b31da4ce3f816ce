//! The second level of the sort: puts the fish of one band in order, by bucket and then by id.

use super::batch::Entry;
use crate::algorithms::{
    SimdLevel, counting_sort, items_by_place, order_of, rank_among_equals, ranks_to_places,
};
use crate::flock::SpeciesId;

/// The part of the hash's arrays that one job fills.
pub(super) struct Arrays<'a> {
    /// The arrays of x, y, vx and vy, in that order.
    pub motions: [&'a mut [f32]; 4],
    pub ids: &'a mut [u32],
    pub species: &'a mut [SpeciesId],
    /// The slot of each fish, in the order in which they are given.
    pub slots: &'a mut [u32],
    pub starts: &'a mut [u32],
    pub first_slot: u32,
}

impl Arrays<'_> {
    /// Splits the space for this many fish and buckets off the front, for another job.
    pub(super) fn take_front(&mut self, fish: usize, buckets: usize) -> Self {
        self.first_slot += fish as u32;
        Self {
            motions: self.motions.each_mut().map(|array| take_front(array, fish)),
            ids: take_front(&mut self.ids, fish),
            species: take_front(&mut self.species, fish),
            slots: take_front(&mut self.slots, fish),
            starts: take_front(&mut self.starts, buckets),
            first_slot: self.first_slot - fish as u32,
        }
    }

    /// Sorts `fish` into the arrays. `key` maps a fish's bucket to its index in `starts`.
    pub(super) fn fill(
        self,
        fish: &[Entry],
        is_in_id_order: bool,
        simd_level: SimdLevel,
        key: impl Fn(u32) -> u32 + Copy,
    ) {
        let Self { motions: [x, y, vx, vy], ids, species, slots, starts, first_slot } = self;
        // `ids` is not filled until later, so it serves as scratch space.
        if is_in_id_order {
            let keys = ids.iter_mut().zip(fish).map(|(kept, fish)| {
                *kept = key(fish.bucket());
                *kept
            });
            rank_among_equals(keys, starts, slots);
            ranks_to_places(simd_level, ids.iter().copied(), first_slot, starts, slots);
        } else {
            let by_id = order_of(&fish.iter().map(|fish| fish.id).collect::<Vec<_>>());
            let keys: Vec<_> = by_id.iter().map(|&nth| key(fish[nth as usize].bucket())).collect();
            counting_sort(simd_level, keys.iter().copied(), first_slot, starts, ids);
            for (&nth, &slot) in by_id.iter().zip(&*ids) {
                slots[nth as usize] = slot;
            }
        }
        // Cutting all the arrays to one length lets the compiler check the bounds once for all of
        // them.
        let count = fish.len();
        let [x, y, vx, vy] = [x, y, vx, vy].map(|array| &mut array[..count]);
        let ids = &mut ids[..count];
        let species = &mut species[..count];
        items_by_place(&slots[..count], first_slot, ids);
        for slot in 0..count {
            let fish = fish[ids[slot] as usize];
            x[slot] = fish.position.x;
            y[slot] = fish.position.y;
            vx[slot] = fish.velocity.x;
            vy[slot] = fish.velocity.y;
            ids[slot] = fish.id;
            species[slot] = fish.species();
        }
    }
}

/// Splits the first `length` items off a slice, so that a job can own them.
pub(super) fn take_front<'a, T>(items: &mut &'a mut [T], length: usize) -> &'a mut [T] {
    items.split_off_mut(..length).unwrap_or_default()
}
