//! Sorts items whose keys are small numbers, in linear time.

use fearless_simd::prelude::*;
use fearless_simd::u32x16;

use super::{SimdLevel, with_vectors};

/// A stable counting sort. It fills `places` with the sorted index of each item, and `starts` with
/// the index of each key's first item. Indices count from `first`.
///
/// It ranks the items first and adds the starts last, so no store's address depends on a table
/// look-up. Most virtual machines forbid loads to overtake such stores, which would serialise the
/// loop.
#[inline(always)]
pub(crate) fn counting_sort(
    simd_level: SimdLevel,
    keys: impl Iterator<Item = u32> + Clone,
    first: u32,
    starts: &mut [u32],
    places: &mut [u32],
) {
    rank_among_equals(keys.clone(), starts, places);
    ranks_to_places(simd_level, keys, first, starts, places);
}

/// The first half of [`counting_sort`]: counts the items of each key, and numbers those from 0.
#[inline(always)]
pub(crate) fn rank_among_equals(
    keys: impl Iterator<Item = u32>,
    counts: &mut [u32],
    ranks: &mut [u32],
) {
    counts.fill(0);
    for (key, rank) in keys.zip(ranks) {
        *rank = counts[key as usize];
        counts[key as usize] = *rank + 1;
    }
}

/// Its second half, which turns the counts into starts and the ranks into places.
#[inline(always)]
pub(crate) fn ranks_to_places(
    simd_level: SimdLevel,
    keys: impl Iterator<Item = u32>,
    first: u32,
    counts: &mut [u32],
    ranks: &mut [u32],
) {
    with_vectors!(simd_level, simd => counts_to_starts(simd, first, counts));
    for (key, rank) in keys.zip(ranks) {
        *rank += counts[key as usize];
    }
}

/// Replaces each count by `first` plus the sum of the counts before it. A flock has several buckets
/// for each fish, so this would be the longest loop of the sort without vectors.
#[inline(always)]
fn counts_to_starts<S: Simd>(simd: S, first: u32, counts: &mut [u32]) {
    let mut next = first;
    let (chunks, rest) = counts.as_chunks_mut::<16>();
    for chunk in chunks {
        let counts = u32x16::from_slice(simd, chunk);
        let ends = counts + counts.shift_elements_right::<1>(0);
        let ends = ends + ends.shift_elements_right::<2>(0);
        let ends = ends + ends.shift_elements_right::<4>(0);
        let ends = ends + ends.shift_elements_right::<8>(0);
        (ends - counts + next).store_slice(chunk);
        next += ends[15];
    }
    for count in rest {
        next += std::mem::replace(count, next);
    }
}

/// Inverts the `places` of [`counting_sort`]: fills `items` with the index of the item that goes to
/// each place.
///
/// Large items are quicker to gather by these indices than to scatter to their places, because only
/// the small indices are then written out of order.
#[inline(always)]
pub(crate) fn items_by_place(places: &[u32], first: u32, items: &mut [u32]) {
    for (item, place) in (0..).zip(places) {
        items[(place - first) as usize] = item;
    }
}

/// The indices of some keys of any size, in ascending order of those keys. It is a radix sort: a
/// [`counting_sort`] for each digit, from the lowest up.
pub(crate) fn order_of(keys: &[u32]) -> Vec<u32> {
    /// The counts of a digit of more bits than this would not stay in the fastest cache.
    const LONGEST_DIGIT: u32 = 11;
    let mut order: Vec<u32> = (0..keys.len() as u32).collect();
    // Bits that all keys share need no pass, and a few keys are not worth many counts.
    let mut unsorted_bits = keys.iter().fold(0, |any, key| any | (key ^ keys[0]));
    let longest = keys.len().max(16).ilog2().min(LONGEST_DIGIT);
    let mut starts = Vec::new();
    let mut places = vec![0; keys.len()];
    let mut next_order = order.clone();
    while unsorted_bits != 0 {
        let shift = unsorted_bits.trailing_zeros();
        let span = unsorted_bits.ilog2() + 1 - shift;
        let digit_bits = span.div_ceil(span.div_ceil(longest));
        unsorted_bits &= u32::MAX.unbounded_shl(shift + digit_bits);
        starts.resize(1 << digit_bits, 0);
        let digit = |&index: &u32| keys[index as usize] >> shift & ((1 << digit_bits) - 1);
        // So few counts gain nothing from wider vectors.
        counting_sort(SimdLevel::OFF, order.iter().map(digit), 0, &mut starts, &mut places);
        for (&index, &place) in order.iter().zip(&places) {
            next_order[place as usize] = index;
        }
        std::mem::swap(&mut order, &mut next_order);
    }
    order
}

/// Puts items in an order, such as [`order_of`] gives, without a second copy of them.
pub(crate) fn arrange<T: Copy>(items: &mut [T], mut order: Vec<u32>) {
    for first in 0..items.len() {
        let held = items[first];
        let mut place = first;
        // Each place that has been filled is marked by its own index.
        loop {
            let source = std::mem::replace(&mut order[place], place as u32) as usize;
            if source == first {
                break;
            }
            items[place] = items[source];
            place = source;
        }
        items[place] = held;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn keys_of_any_size_come_out_in_the_order_of_a_stable_sort() {
        let mut rng = crate::testing::rng(3);
        for bits in 1..=32 {
            // In every other round, the keys have some of their bits in common.
            let shared = if bits % 2 == 0 { rng.random::<u32>() } else { 0 };
            let keys: Vec<u32> =
                (0..10 * bits).map(|_| rng.random::<u32>() >> (32 - bits) | shared).collect();
            let mut expected: Vec<u32> = (0..10 * bits).collect();
            expected.sort_by_key(|&index| keys[index as usize]);
            assert_eq!(order_of(&keys), expected, "{bits} bits");
            let mut arranged = keys.clone();
            arrange(&mut arranged, order_of(&keys));
            assert!(arranged.into_iter().eq(expected.iter().map(|&index| keys[index as usize])));
        }
        assert_eq!(order_of(&[]), [0; 0]);
    }
}
