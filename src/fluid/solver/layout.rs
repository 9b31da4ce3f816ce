//! How a rectangle of nodes lies in a flat array, and loops over it in bands that threads share.

use std::ops::Range;
use std::slice::ChunksMut;

use super::float::greater;
use crate::algorithms::{Cores, ones};

/// The number of empty rows below the first row of nodes, and above the last row of faces.
const MARGIN: usize = 2;
/// About how many values one job has. Sums are taken in bands of just this length, so changing it changes the
/// last bits of every result.
const BAND: usize = 8192;
/// With fewer values than this, a loop is over in a few microseconds, and handing it to other cores
/// would cost as much as sharing it saves.
const WORTH_THREADS: usize = 4 * BAND;
/// The same for the work of a whole stage.
const WORTH_TWO_THREADS: usize = BAND;
/// A sum is kept as this many partial sums, whatever the vector width.
const LANES: usize = 16;

/// The arrangement of a rectangle of nodes in a flat array. They lie row by row, with empty entries
/// all round, so that a loop can read any node's neighbours without a test.
#[derive(Clone, Copy, Debug)]
pub(in crate::fluid) struct Layout {
    pub columns: usize,
    pub rows: usize,
    /// The difference between the indices of a node and of the node above it.
    pub stride: usize,
    /// The number of *spare* nodes, which lie in rows above the rectangle and touch no other node.
    /// They stand for unknowns that have no place of their own in it.
    pub spares: usize,
}

/// The indices that one job of a loop writes.
#[derive(Clone, Copy)]
pub(in crate::fluid) struct Band {
    start: usize,
    length: usize,
}

impl Band {
    /// The band's part of an array, shifted by an offset.
    #[inline(always)]
    pub(in crate::fluid) fn of<T>(self, values: &[T], offset: isize) -> &[T] {
        &values[self.start.wrapping_add_signed(offset)..][..self.length]
    }

    /// The band's part of an array, shifted by each of several offsets.
    #[inline(always)]
    pub(in crate::fluid) fn around<T, const N: usize>(
        self,
        values: &[T],
        offsets: [isize; N],
    ) -> [&[T]; N] {
        // This is a plain loop because `map` is not always inlined. The compiler would then not
        // know the lengths, and would check bounds in the caller's loop.
        let mut parts = [self.of(values, 0); N];
        for (part, offset) in parts.iter_mut().zip(offsets) {
            *part = self.of(values, offset);
        }
        parts
    }
}

impl Layout {
    pub(in crate::fluid) fn new(columns: usize, rows: usize) -> Self {
        Self { columns, rows, stride: columns + 2, spares: 0 }
    }

    pub(in crate::fluid) fn len(self) -> usize {
        (self.rows + 1 + self.spare_rows() + 2 * MARGIN) * self.stride
    }

    /// The index of a spare node. Spares leave gaps between them, so that each has its own faces.
    pub(in crate::fluid) fn spare(self, nth: usize) -> usize {
        let per_row = self.stride / 2;
        self.index(2 * (nth % per_row), self.rows + 1 + 2 * (nth / per_row))
    }

    pub(super) fn is_spare(self, index: usize) -> bool {
        index >= self.index(0, self.rows + 1)
    }

    /// Which spare node an index is, if it is none of the rectangle's.
    pub(in crate::fluid) fn spare_number(self, index: usize) -> Option<usize> {
        let offset = index.checked_sub(self.index(0, self.rows + 1))?;
        Some(offset / (2 * self.stride) * (self.stride / 2) + offset % self.stride / 2)
    }

    fn spare_rows(self) -> usize {
        2 * self.spares.div_ceil(self.stride / 2)
    }

    pub(in crate::fluid) fn zeros(self) -> Vec<f32> {
        vec![0.0; self.len()]
    }

    #[inline(always)]
    pub(in crate::fluid) fn index(self, x: usize, y: usize) -> usize {
        (y + MARGIN) * self.stride + x
    }

    /// The column and the row of an index.
    pub(in crate::fluid) fn place_of(self, index: usize) -> [usize; 2] {
        [index % self.stride, index / self.stride - MARGIN]
    }

    /// The four faces round a node, each as its axis and its index.
    #[inline(always)]
    pub(super) fn faces_of(self, node: usize) -> [(usize, usize); 4] {
        [(0, node), (0, node + 1), (1, node), (1, node + self.stride)]
    }

    /// The offset of the next node along an axis.
    #[inline(always)]
    pub(in crate::fluid) fn step(self, axis: usize) -> isize {
        if axis == 0 { 1 } else { self.stride as isize }
    }

    /// Whether a loop over the nodes is long enough to be worth sharing between threads.
    pub(in crate::fluid) fn is_large(self) -> bool {
        self.interior().len() >= WORTH_THREADS
    }

    /// Whether two whole stages of the work on the nodes are long enough to be done side by side.
    pub(in crate::fluid) fn is_worth_two_threads(self) -> bool {
        self.len() >= WORTH_TWO_THREADS
    }

    /// Does some work for each axis. They go side by side if the rectangle is too small for its
    /// single loops to be shared, and yet not tiny.
    pub(super) fn for_both_axes<R: Send>(
        self,
        cores: Cores,
        work: impl Fn(usize) -> R + Sync,
    ) -> [R; 2] {
        let workers = cores.workers().only_if(!self.is_large() && self.is_worth_two_threads());
        workers.both(|| work(0), || work(1)).into()
    }

    /// The nodes that pass a test, in order. It is quick if few do. `test_in` makes the test of the nth
    /// node of a band.
    #[inline(always)]
    pub(in crate::fluid) fn nodes_where<T: Fn(usize) -> bool>(
        self,
        cores: Cores,
        test_in: impl Fn(Band) -> T + Sync,
    ) -> Vec<usize> {
        let Range { start, end } = self.interior();
        let mut answers = vec![0_u8; (end - start).next_multiple_of(8)];
        let cores = cores.threads_only_if(self.is_large());
        let length = per_job(end - start, 1, cores);
        cores.for_each_in_runs(
            self.bands(length).zip(answers.chunks_mut(length)),
            #[inline(always)]
            |(band, answers)| {
                let test = test_in(band);
                for (i, answer) in answers[..band.length].iter_mut().enumerate() {
                    *answer = test(i).into();
                }
            },
        );
        let mut nodes = Vec::new();
        for (nth, &eight) in answers.as_chunks::<8>().0.iter().enumerate() {
            for bit in ones(u64::from_le_bytes(eight)) {
                nodes.push(start + 8 * nth + bit as usize / 8);
            }
        }
        nodes
    }

    /// How many rows of nodes one job takes.
    pub(in crate::fluid) fn rows_per_job(self, cores: Cores) -> usize {
        per_job(self.rows, self.stride, cores)
    }

    /// Cuts the rows of nodes in an array, padding included, into parts of `rows_each`.
    pub(in crate::fluid) fn rows_mut<T>(
        self,
        values: &mut [T],
        rows_each: usize,
    ) -> ChunksMut<'_, T> {
        values[self.index(0, 0)..self.index(0, self.rows)].chunks_mut(rows_each * self.stride)
    }

    /// Calls `work` with the y and the values of each row of nodes, padding included.
    #[inline(always)]
    pub(super) fn fill_rows(
        self,
        cores: Cores,
        values: &mut [f32],
        work: impl Fn(usize, &mut [f32]) + Sync,
    ) {
        let rows_each = self.rows_per_job(cores);
        cores.for_each_in_runs(
            self.rows_mut(values, rows_each).enumerate(),
            #[inline(always)]
            |(nth, rows)| {
                for (y, row) in (nth * rows_each..).zip(rows.chunks_mut(self.stride)) {
                    work(y, row);
                }
            },
        );
    }

    /// The indices of every node and every face, including the faces on the top edge and the spares.
    fn interior(self) -> Range<usize> {
        self.index(0, 0)..self.index(0, self.rows + 1 + self.spare_rows())
    }

    fn bands(self, length: usize) -> impl Iterator<Item = Band> + Send {
        let interior = self.interior();
        let end = interior.end;
        interior.step_by(length).map(move |start| Band { start, length: length.min(end - start) })
    }

    /// Calls `work` to write each band of an array. Mark `work` `#[inline(always)]`, so that it is
    /// built for each vector width.
    #[inline(always)]
    pub(in crate::fluid) fn fill(
        self,
        cores: Cores,
        values: &mut [f32],
        work: impl Fn(Band, &mut [f32]) + Sync,
    ) {
        let cores = cores.threads_only_if(self.is_large());
        let length = per_job(self.interior().len(), 1, cores);
        cores.for_each_in_runs(
            self.bands(length).zip(values[self.interior()].chunks_mut(length)),
            #[inline(always)]
            |(band, values)| {
                work(band, &mut values[..band.length]);
            },
        );
    }

    /// Calls `work` for each band, and returns its results in the order of the bands.
    #[inline(always)]
    fn each_band(self, cores: Cores, work: impl Fn(Band) -> f32 + Sync) -> Vec<f32> {
        let mut results = vec![0.0; self.interior().len().div_ceil(BAND)];
        let jobs = self.bands(BAND).zip(&mut results);
        cores.threads_only_if(self.is_large()).for_each_in_runs(
            jobs,
            #[inline(always)]
            |(band, result)| {
                *result = work(band);
            },
        );
        results
    }

    /// Adds a multiple of one array to another.
    pub(super) fn add_scaled(self, cores: Cores, values: &mut [f32], factor: f32, added: &[f32]) {
        self.fill(
            cores,
            values,
            #[inline(always)]
            |band, values| {
                for (value, added) in values.iter_mut().zip(band.of(added, 0)) {
                    *value += factor * added;
                }
            },
        );
    }

    pub(super) fn dot(self, cores: Cores, a: &[f32], b: &[f32]) -> f64 {
        let sums = self.each_band(
            cores,
            #[inline(always)]
            |band| {
                let (a, a_rest) = band.of(a, 0).as_chunks::<LANES>();
                let (b, b_rest) = band.of(b, 0).as_chunks::<LANES>();
                let mut lanes = [0.0; LANES];
                for (a, b) in a.iter().zip(b) {
                    for lane in 0..LANES {
                        lanes[lane] += a[lane] * b[lane];
                    }
                }
                let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
                lanes.into_iter().chain(rest).sum()
            },
        );
        sums.into_iter().map(f64::from).sum()
    }

    /// The largest absolute value in an array.
    pub(super) fn largest(self, cores: Cores, values: &[f32]) -> f32 {
        // The bits of positive floats are in the same order as their values, and a maximum of
        // integers vectorises.
        let size = |value: &f32| value.abs().to_bits();
        let largest = self.each_band(
            cores,
            #[inline(always)]
            |band| f32::from_bits(band.of(values, 0).iter().map(size).fold(0, u32::max)),
        );
        largest.into_iter().fold(0.0, greater)
    }
}

/// How many of some items one job takes, so that every thread gets equally many jobs. Each item has
/// `size` values.
fn per_job(items: usize, size: usize, cores: Cores) -> usize {
    match cores.workers().threads() {
        1 => BAND.div_ceil(size),
        threads => items.div_ceil((items * size).div_ceil(BAND).next_multiple_of(threads)),
    }
}
