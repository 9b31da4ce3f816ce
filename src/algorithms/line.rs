//! Lists the cells that a straight line between two cells passes through.

use bevy::math::IVec2;

/// The cells from one to another, both included. Each shares an edge with the one before it, so
/// the line neither leaks at a corner nor slips through one.
pub(crate) fn cells_along(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let span = (to - from).abs().as_i64vec2();
    let step = (to - from).signum();
    // This is positive while the line leaves the current cell by its side, and not by its top or
    // bottom.
    let mut lead = span.x - span.y;
    std::iter::successors(Some(from), move |&at| {
        if at == to {
            None
        } else if at.y == to.y || (at.x != to.x && lead > 0) {
            lead -= 2 * span.y;
            Some(at.with_x(at.x + step.x))
        } else {
            lead += 2 * span.x;
            Some(at.with_y(at.y + step.y))
        }
    })
}
