//! Sorts items whose keys are small numbers, in linear time.

/// A stable counting sort. It fills `places` with the sorted index of each item, and `starts` with
/// the index of each key's first item. Indices count from `first`.
///
/// It ranks the items first and adds the starts last, so no store's address depends on a table
/// look-up. Most virtual machines forbid loads to overtake such stores, which would serialise the
/// loop.
#[inline(always)]
pub(crate) fn counting_sort(
    keys: impl Iterator<Item = u32> + Clone,
    first: u32,
    starts: &mut [u32],
    places: &mut [u32],
) {
    starts.fill(0);
    for (key, rank) in keys.clone().zip(&mut *places) {
        *rank = starts[key as usize];
        starts[key as usize] = *rank + 1;
    }
    let mut next = first;
    for start in &mut *starts {
        next += std::mem::replace(start, next);
    }
    for (key, place) in keys.zip(places) {
        *place += starts[key as usize];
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
