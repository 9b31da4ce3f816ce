//! Reads the velocity at a cell from the faces near it, without looking through a wall.

use bevy::prelude::*;

use super::Nodes;
use crate::fluid::NODE;

const SIDE: i32 = NODE as i32;

impl Nodes {
    /// The node that a cell of the area lies in.
    #[inline(always)]
    pub(in crate::fluid) fn node_of(&self, cell: IVec2) -> usize {
        self.layout.index(cell.x as usize / NODE, cell.y as usize / NODE)
    }

    /// The velocity at a cell's centre.
    #[inline(always)]
    pub(in crate::fluid) fn velocity_at(&self, cell: IVec2) -> Vec2 {
        Vec2::new(self.speed_at(0, cell, 0.5), self.speed_at(1, cell, 0.5))
    }

    /// The speed along an axis at a point of a cell. `along` is 0 at the cell's left or lower edge,
    /// and 1 at the opposite edge.
    #[inline(always)]
    pub(in crate::fluid) fn speed_at(&self, axis: usize, cell: IVec2, along: f32) -> f32 {
        let (node, within) = self.owner_of(cell);
        let ahead = self.layout.step(axis) as usize;
        let aside = self.layout.step(1 - axis) as usize;
        let share = ((within[axis] as f32 + along) / NODE as f32).clamp(0.0, 1.0);
        let speeds = &self.velocity[axis];
        let speed_in = |node: usize| speeds[node] + (speeds[node + ahead] - speeds[node]) * share;

        let off_centre = (within[1 - axis] as f32 + 0.5) / NODE as f32 - 0.5;
        let beside = if off_centre > 0.0 { node + aside } else { node - aside };
        let open = self.aperture[1 - axis][node.max(beside)];
        let own = speed_in(node);
        own + (speed_in(beside) - own) * (off_centre.abs() * open)
    }

    /// The node whose flow a cell follows, and the cell's offset from that node's corner.
    ///
    /// If a wall cuts a cell off from the open part of its own node, it follows the neighbouring
    /// node whose open part it touches.
    #[inline(always)]
    fn owner_of(&self, cell: IVec2) -> (usize, IVec2) {
        let is_in_open_part =
            |node: usize, at: IVec2| self.open_part[node] >> (at.y * SIDE + at.x) & 1 == 1;
        let node = self.node_of(cell);
        let within = cell & (SIDE - 1);
        if is_in_open_part(node, within) {
            return (node, within);
        }
        for way in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
            let next = within + way;
            let other =
                node.wrapping_add_signed(way.x as isize + way.y as isize * self.layout.step(1));
            let is_across_edge = next != next & (SIDE - 1);
            if is_across_edge
                && is_in_open_part(other, next & (SIDE - 1))
                && self.has_neighbours(other)
            {
                return (other, within - way * SIDE);
            }
        }
        (node, within)
    }

    /// Whether a node's neighbours can be read. That is not so for the padding round the area,
    /// whose neighbours may lie outside the arrays.
    fn has_neighbours(&self, node: usize) -> bool {
        (self.layout.index(0, 0)..self.layout.index(0, self.layout.rows)).contains(&node)
    }
}
