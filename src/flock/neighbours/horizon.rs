//! The fast path of `flock.nearest`. Counting only the nearest few is the same as counting all within
//! a *horizon*: a distance between that of the last fish that counts and that of the first that does
//! not. So a group finds each lane's horizon, and is then summed as any other.

use super::group::Group;
use super::kernel::Kernel;
use super::lanes::Lanes;
use super::sieve::Window;

/// The largest `flock.nearest` for which the distances are sorted in registers.
pub(super) const MOST_NEAREST: usize = 14;
/// The same, for a shorter and quicker list. Starlings heed six or seven others.
const USUAL_NEAREST: usize = 7;
/// With more candidates than this, it is quicker to search for each fish alone.
const MOST_CANDIDATES: usize = 600;

/// Shortens a group's reaches to its horizons. `candidates` has all fish that it may see.
///
/// Returns a bit for each lane that has no horizon, as when two fish are equally far. Its neighbours
/// must be chosen one by one.
#[inline(always)]
pub(super) fn limit_to_nearest<L: Lanes>(
    group: &mut Group<L>,
    kernel: &Kernel,
    candidates: &[Window],
    wraps: bool,
) -> u64 {
    let count: usize = candidates.iter().map(|window| window.chosen.count_ones() as usize).sum();
    if count > MOST_CANDIDATES {
        return u64::MAX;
    }
    // A fish is its own nearest candidate.
    if count <= kernel.nearest + 1 {
        return 0;
    }
    let [last_in, first_out] = if kernel.nearest <= USUAL_NEAREST {
        either_side::<L, { USUAL_NEAREST + 2 }>(group, kernel, candidates, wraps)
    } else {
        either_side::<L, { MOST_NEAREST + 2 }>(group, kernel, candidates, wraps)
    };
    let lanes = group.lanes;
    let horizon = (last_in + first_out) * lanes.splat(0.5);
    let lies_between = lanes.less(last_in, horizon) & lanes.less(horizon, first_out);
    group.limit_reaches(horizon);
    lanes.bits(!lies_between)
}

/// The squared distances of the last fish that counts, and of the first that does not.
#[inline(always)]
fn either_side<L: Lanes, const KEPT: usize>(
    group: &Group<L>,
    kernel: &Kernel,
    candidates: &[Window],
    wraps: bool,
) -> [L::Floats; 2] {
    let lanes = group.lanes;
    // Places that are not needed are filled from the start, so that the two wanted ones come last.
    let mut least = [lanes.splat(0.0); KEPT];
    for (nth, least) in least.iter_mut().enumerate() {
        if nth + kernel.nearest + 2 >= KEPT {
            *least = lanes.splat(f32::INFINITY);
        }
    }
    for window in candidates {
        let [xs, ys] = [window.of(&kernel.hash.x), window.of(&kernel.hash.y)];
        window.for_each(
            #[inline(always)]
            |nth| {
                let [dx, dy] = group.offset_to([xs[nth], ys[nth]], wraps);
                let mut further = dx * dx + dy * dy;
                for least in &mut least {
                    [*least, further] = lanes.sorted(*least, further);
                }
            },
        );
    }
    [least[KEPT - 2], least[KEPT - 1]]
}
