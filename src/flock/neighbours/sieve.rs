//! Picks out the fish that are near enough to a group to be worth offering to it.
//!
//! Those that it leaves out are beyond every lane's sight, and would only have added zeros.

use std::ops::Range;

use super::lanes::Lanes;
use crate::algorithms::ones;
use crate::flock::hash::{PADDING, SpatialHash};

/// Some of [`Window::LENGTH`] consecutive slots.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub first: usize,
    /// A bit for each slot, with `first` as the lowest.
    pub chosen: u64,
}

impl Window {
    pub(super) const LENGTH: usize = u64::BITS as usize;

    /// The window's part of one of the hash's arrays.
    #[inline(always)]
    pub(super) fn of(self, values: &[f32]) -> &[f32] {
        &values[self.first..][..Self::LENGTH]
    }

    /// Calls back, in order, with the index within the window of each chosen slot.
    #[inline(always)]
    pub(super) fn for_each(self, mut visit: impl FnMut(usize)) {
        // The remainder tells the compiler that no index is out of bounds.
        for nth in ones(self.chosen) {
            visit(nth as usize % Self::LENGTH);
        }
    }
}

// A window may start at the last fish.
const _: () = assert!(Window::LENGTH <= PADDING);

/// The rectangle that the fish of one group can see. A group that does not fill its vector takes in the
/// slots after it too, which can only make the rectangle larger.
pub(super) struct Sieve<'a, L: Lanes> {
    lanes: L,
    hash: &'a SpatialHash,
    /// The lowest and the highest x, and the same of y.
    bounds: [[f32; 2]; 2],
}

impl<'a, L: Lanes> Sieve<'a, L> {
    /// The sieve of the group whose first lane is the slot `first`.
    #[inline(always)]
    pub(super) fn new(lanes: L, hash: &'a SpatialHash, first: usize) -> Self {
        let [left, right] = lanes.extremes(lanes.load(&hash.x[first..]));
        let [bottom, top] = lanes.extremes(lanes.load(&hash.y[first..]));
        let reach = hash.layout.in_sight;
        Self { lanes, hash, bounds: [[left - reach, right + reach], [bottom - reach, top + reach]] }
    }

    /// Calls back, in order, with the fish among some slots that lie in the rectangle. Where the group
    /// may see across an edge that `wraps`, it passes them all.
    #[inline(always)]
    pub(super) fn sift(
        &self,
        candidates: &[Range<usize>],
        wraps: bool,
        mut found: impl FnMut(Window),
    ) {
        for slots in candidates {
            let mut first = slots.start;
            while first < slots.end {
                let count = (slots.end - first).min(Window::LENGTH);
                let all = Window { first, chosen: u64::MAX >> (Window::LENGTH - count) };
                found(if wraps {
                    all
                } else {
                    Window { first, chosen: all.chosen & self.inside(all, count) }
                });
                first += Window::LENGTH;
            }
        }
    }

    /// A bit for each fish in the rectangle, among at least the first `count` of a window.
    #[inline(always)]
    fn inside(&self, window: Window, count: usize) -> u64 {
        let Self { lanes, hash, bounds: [[left, right], [bottom, top]] } = *self;
        let [xs, ys] = [window.of(&hash.x), window.of(&hash.y)];
        let mut inside = 0;
        for nth in (0..Window::LENGTH).step_by(L::COUNT) {
            let [x, y] = [lanes.load(&xs[nth..]), lanes.load(&ys[nth..])];
            let across = lanes.at_most(lanes.splat(left), x) & lanes.at_most(x, lanes.splat(right));
            let upright =
                lanes.at_most(lanes.splat(bottom), y) & lanes.at_most(y, lanes.splat(top));
            inside |= lanes.bits(across & upright) << nth;
            // Nearly all windows need at most three vectors. To do those always is quicker than a branch
            // that is hard to predict.
            if nth + L::COUNT >= count.max(3 * L::COUNT) {
                break;
            }
        }
        inside
    }
}
