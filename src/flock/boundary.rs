//! Wraps, reflects or removes a fish that swims out of the region.

use bevy::prelude::*;

use super::Region;

/// The behaviour of the region's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    Wrap,
    Reflect,
    Remove,
}

impl Boundary {
    /// Brings a fish back into the region. `Remove` leaves it outside, to be despawned.
    pub(crate) fn apply(self, region: &Region, position: &mut Vec2, velocity: &mut Vec2) {
        for axis in 0..2 {
            let at = &mut position[axis];
            let side = region.size[axis];
            if (0.0..=side).contains(at) {
                continue;
            }
            match self {
                Self::Wrap => *at = at.rem_euclid(side),
                Self::Reflect => {
                    // A fast fish may bounce several times; two bounces cancel.
                    let folded = at.abs() % (2.0 * side);
                    let bounces_back = folded > side;
                    if bounces_back != (*at < 0.0) {
                        velocity[axis] = -velocity[axis];
                    }
                    *at = if bounces_back { 2.0 * side - folded } else { folded };
                }
                Self::Remove => {}
            }
        }
    }

    /// Maps a cell that may lie beyond the region's edge to the cell that a fish would reach by
    /// wrapping or reflecting.
    pub(super) fn fold(self, region: &Region, cell: IVec2) -> IVec2 {
        match self {
            Self::Wrap => cell.rem_euclid(region.cells),
            Self::Reflect => {
                let folded = cell.rem_euclid(2 * region.cells);
                folded.min(2 * region.cells - 1 - folded)
            }
            Self::Remove => cell,
        }
    }
}
