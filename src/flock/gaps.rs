//! Keeps a fish out of gaps that are narrower than its body.
//!
//! A fish meets walls as a point does, so it can feed on the bed and swim along a shore. Its size
//! counts only where it has terrain on two opposite sides.

use bevy::prelude::*;

use super::{Boundary, FlockRules, Obstacles, Region, Species};
use crate::algorithms::{SearchMask, cells_along};

/// How deep a body of `height` 1 is for its length, as it is drawn.
const DEPTH_PER_LENGTH: f32 = 0.29;
/// The widest gap that a fish can need, in cells, which bounds its cost whatever its size.
const WIDEST: f32 = 64.0;

/// The narrowest gap that the fish of a species can pass.
#[derive(Clone, Copy, Default)]
pub(crate) struct Girth {
    /// It is 0 for a fish that passes between any two cells.
    pub cells: f32,
    /// Whether the world's edge can be one side of a gap, as it is when fish cannot cross it.
    meets_edges: bool,
}

impl Girth {
    pub(crate) fn of(species: &Species, rules: &FlockRules, region: &Region) -> Self {
        let length = rules.body_length * species.size * region.cells_per_unit;
        let depth = DEPTH_PER_LENGTH * species.height * length;
        Self {
            cells: if depth > 1.0 { depth.min(WIDEST) } else { 0.0 },
            meets_edges: rules.boundary == Boundary::Reflect,
        }
    }

    /// How far off, in cells along each axis, terrain can be a side of a gap that is too narrow.
    pub(super) fn reach(self) -> i32 {
        self.cells.ceil() as i32
    }

    /// Whether a fish fits along a path of cells of the world, the first of which it is in. One
    /// that is in too tight a place already may go on wherever it is no tighter, and so gets out.
    #[inline]
    pub(super) fn fits_along(
        self,
        obstacles: &Obstacles,
        mut path: impl Iterator<Item = IVec2>,
    ) -> bool {
        if self.cells == 0.0 || obstacles.terrain.is_empty() {
            return true;
        }
        let Some(start) = path.next() else { return true };
        path.all(|cell| {
            let gap = self.gap_at(&obstacles.terrain, cell);
            gap >= self.cells || gap >= self.gap_at(&obstacles.terrain, start)
        })
    }

    /// Whether a fish fits along the way that a current or a fall takes it between two points: to
    /// the side first, and then up or down.
    pub(crate) fn fits_drift(
        self,
        obstacles: &Obstacles,
        region: &Region,
        points: [Vec2; 2],
    ) -> bool {
        let [from, to] = points.map(|point| region.cell_at(point));
        let corner = from.with_x(to.x);
        self.fits_along(obstacles, cells_along(from, corner).chain(cells_along(corner, to).skip(1)))
    }

    /// The free width between the terrain that is nearest to a cell and the nearest on the cell's
    /// other side. It is infinite if there is no such pair within reach.
    fn gap_at(self, terrain: &SearchMask, cell: IVec2) -> f32 {
        let Some(near) = terrain.nearest(cell, self.reach(), |_| true) else {
            return f32::INFINITY;
        };
        let is_opposite = |far: IVec2| are_opposed(near - cell, far - cell);
        let size = terrain.size();
        let edges = [near.with_x(-1), near.with_x(size.x), near.with_y(-1), near.with_y(size.y)];
        let edges = edges.into_iter().filter(|&edge| self.meets_edges && is_opposite(edge));
        let far_sides = terrain.nearest(cell, self.reach(), is_opposite).into_iter().chain(edges);
        far_sides.map(|far| (far - near).as_vec2().length() - 1.0).fold(f32::INFINITY, f32::min)
    }
}

/// Whether two directions are at least 120° apart. A smaller angle is a corner or a rough wall, and
/// a larger one could be missed by every cell on a path through a slanted gap.
fn are_opposed(a: IVec2, b: IVec2) -> bool {
    let [a, b] = [a, b].map(|it| it.as_i64vec2());
    let dot = a.dot(b);
    dot < 0 && 4 * dot * dot >= a.length_squared() * b.length_squared()
}
