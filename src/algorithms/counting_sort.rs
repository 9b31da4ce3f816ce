//! Sorts items whose keys are small numbers, in linear time.

/// A stable sort: fills in where each key's items start and where each item goes, from `first` on.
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

/// The item that goes to each place, given each item's place from `first` on.
///
/// Fetching large items by this is faster than sending them: only these indices are scattered.
#[inline(always)]
pub(crate) fn items_by_place(places: &[u32], first: u32, items: &mut [u32]) {
    for (item, place) in (0..).zip(places) {
        items[(place - first) as usize] = item;
    }
}
