//! A run of liquid in one row of cells, and ways to find the runs that touch it.

use std::ops::Range;

use crate::sand::MaterialId;

/// A stretch of neighbouring cells in one row that all belong to one liquid.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub xs: Range<i32>,
    pub liquid: MaterialId,
    /// The lowest number among the segments of its band that this run is connected to.
    pub first: u32,
}

/// Calls `found` with the indices of each pair of runs, one from each of two rows, that are of one
/// liquid and share an x.
#[inline(always)]
pub(super) fn for_each_touching([lower, upper]: [&[Run]; 2], mut found: impl FnMut(usize, usize)) {
    let mut below = 0;
    let mut above = 0;
    while let (Some(a), Some(b)) = (lower.get(below), upper.get(above)) {
        if (a.xs.start < b.xs.end) & (b.xs.start < a.xs.end) & (a.liquid == b.liquid) {
            found(below, above);
        }
        below += usize::from(a.xs.end <= b.xs.end);
        above += usize::from(b.xs.end <= a.xs.end);
    }
}

/// The runs of a row that share an x with a range.
pub(super) fn overlapping<'a>(
    row: &'a [Run],
    xs: &Range<i32>,
) -> impl Iterator<Item = &'a Run> + use<'a> {
    let end = xs.end;
    row[row.partition_point(|run| run.xs.end <= xs.start)..]
        .iter()
        .take_while(move |run| run.xs.start < end)
}
