//! Reads the velocity at a cell from the faces near it, without looking through a wall.

use bevy::prelude::*;

use super::Nodes;
use crate::fluid::NODE;

const SIDE: i32 = NODE as i32;

impl Nodes {
    /// The node that a cell of the area lies in or, if walls cut that apart, the cell's part of it.
    #[inline(always)]
    pub(in crate::fluid) fn node_of(&self, cell: IVec2) -> usize {
        let node = self.layout.index(cell.x as usize / NODE, cell.y as usize / NODE);
        if self.open_part[node] != 0 { node } else { self.part_at(node, cell & (SIDE - 1)) }
    }

    /// The part of a node that holds one of its cells, or else the node itself.
    fn part_at(&self, node: usize, within: IVec2) -> usize {
        self.parts_of(node).find(|&part| self.holds(part, within)).unwrap_or(node)
    }

    #[inline(always)]
    fn holds(&self, node: usize, within: IVec2) -> bool {
        self.open_part[node] >> (within.y * SIDE + within.x) & 1 == 1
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
    /// A cell in a niche, which has no part of its own, follows the node that the niche opens into.
    #[inline(always)]
    pub(in crate::fluid) fn owner_of(&self, cell: IVec2) -> (usize, IVec2) {
        let node = self.node_of(cell);
        let within = cell & (SIDE - 1);
        if self.holds(node, within) { (node, within) } else { self.owner_of_niche(node, within) }
    }

    fn owner_of_niche(&self, node: usize, within: IVec2) -> (usize, IVec2) {
        for way in [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y] {
            let next = (within + way) & (SIDE - 1);
            let other =
                node.wrapping_add_signed(way.x as isize + way.y as isize * self.layout.step(1));
            if next != within + way && self.has_neighbours(other) {
                let other = self.part_at(other, next);
                if self.holds(other, next) {
                    return (other, within - way * SIDE);
                }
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
