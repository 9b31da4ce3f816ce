//! Reads the cells round a fish, and moves a stranded or dead fish among them.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::ForFish;
use crate::algorithms::cells_along;
use crate::flock::Region;
use crate::sand::{Grid, Material, Materials};

/// The speed that a fish in the air gains in each tick, in cells a tick.
pub(crate) const GRAVITY: f32 = 0.07;
/// The greatest speed of a fish that is falling or thrown, in cells a tick.
const FASTEST_FALL: f32 = 4.0;

/// Read access to the cells and their materials, and to the region that converts flock units to
/// cells.
#[derive(SystemParam)]
pub(crate) struct Surroundings<'w> {
    pub grid: Res<'w, Grid>,
    pub materials: Res<'w, Materials>,
    pub region: Res<'w, Region>,
}

impl Surroundings<'_> {
    /// The material of the cell at a place, or `None` beyond the edge of the world.
    #[inline]
    pub(crate) fn material(&self, at: IVec2) -> Option<&Material> {
        self.grid.material_at(at).map(|id| &self.materials[id])
    }

    /// Moves a stranded or dead fish by a velocity in cells a tick. Along an axis on which terrain
    /// is in the way, it stops instead.
    ///
    /// Returns whether it has landed on something.
    pub(crate) fn tumble(&self, position: &mut Vec2, velocity: &mut Vec2) -> bool {
        *velocity = velocity.clamp_length_max(FASTEST_FALL);
        let was_falling = velocity.y < 0.0;
        for axis in 0..2 {
            let mut to = *position;
            to[axis] += velocity[axis] / self.region.cells_per_unit;
            let is_free = |at| self.material(at).is_some_and(|material| !material.is_terrain());
            let path = cells_along(self.region.cell_at(*position), self.region.cell_at(to));
            if self.region.contains(to) && path.skip(1).all(is_free) {
                *position = to;
            } else {
                velocity[axis] = 0.0;
            }
        }
        was_falling && velocity.y == 0.0
    }
}
