//! The pressure in liquid at rest, for which the fluid stores none.
//!
//! It is the pressure at a surface that the liquid is joined to, plus the weight of the liquid on
//! the way down from there. At rest, every surface and every way give the same.

use std::collections::BinaryHeap;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::fluid::WATER;
use crate::sand::{Air, Grid, Materials, Matter, Pockets};

/// Gives pressures above the open air's, as heights of water in cells.
pub(super) struct StillPressure<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
    pockets: &'a Pockets,
    left: i32,
    /// For each column of the region, the row and the pressure that were last worked out in it.
    latest: Vec<Option<(i32, f32)>>,
    /// A rectangle round every cell that has been read.
    pub area_read: IRect,
}

impl<'a> StillPressure<'a> {
    pub(super) fn new(
        region: IRect,
        grid: &'a Grid,
        materials: &'a Materials,
        pockets: &'a Pockets,
    ) -> Self {
        let latest = vec![None; region.width() as usize];
        Self { grid, materials, pockets, left: region.min.x, latest, area_read: region }
    }

    /// The pressure at the middle of a cell of liquid in the region. It is quick for a cell under or
    /// beside one that has been asked for.
    pub(super) fn at(&mut self, cell: IVec2) -> f32 {
        let column = (cell.x - self.left) as usize;
        let in_row = |column: usize, y: i32| {
            self.latest.get(column)?.filter(|(row, _)| *row == y).map(|(_, pressure)| pressure)
        };
        let from_above = in_row(column, cell.y + 1).map(|above| above + self.step_down(cell));
        let known = from_above.or_else(|| in_row(column + 1, cell.y));
        let pressure = known.unwrap_or_else(|| self.search(cell));
        self.latest[column] = Some((cell.y, pressure));
        pressure
    }

    /// The weight of the liquid in a cell, or `None` if it holds none. Water passes through plants.
    fn weight(&self, at: IVec2) -> Option<f32> {
        let material = &self.materials[self.grid.get(at)?.material];
        let liquid = match material.phase {
            Matter::Liquid => material,
            _ => &self.materials[self.materials.liquid_around(material)?],
        };
        Some(liquid.density / WATER)
    }

    /// How much more pressure a cell has than the one above it.
    fn step_down(&self, to: IVec2) -> f32 {
        [to, to + IVec2::Y].into_iter().filter_map(|at| self.weight(at)).sum::<f32>() / 2.0
    }

    /// The pressure of the air in a cell, or `None` if it holds none or only a bubble.
    fn air_pressure(&self, at: IVec2) -> Option<f32> {
        let Some(cell) = self.grid.get(at) else { return Some(0.0) };
        let is_air = self.materials[cell.material].phase.is_airy()
            && self.pockets.air_at(at) != Some(Air::Gap);
        is_air.then(|| self.pockets.at(at).map_or(0.0, |pocket| pocket.pressure))
    }

    /// Walks through the liquid, always on from the highest cell so far, until it meets air above.
    /// In a vessel without air, the pressure counts from its highest point.
    fn search(&mut self, start: IVec2) -> f32 {
        // For each cell that has been reached, how much more pressure the start has.
        let mut excess = HashMap::from([(start, 0.0)]);
        let mut frontier = BinaryHeap::from([(start.y, start.x)]);
        let mut at_roof = 0.0_f32;
        while let Some((y, x)) = frontier.pop() {
            let at = IVec2::new(x, y);
            let here = excess[&at];
            self.area_read = self.area_read.union(IRect::from_corners(at - 1, at + 2));
            let at_top = here + self.weight(at).unwrap_or_default() / 2.0;
            if let Some(air) = self.air_pressure(at + IVec2::Y) {
                return air + at_top;
            }
            at_roof = at_roof.max(at_top);
            for (way, gain) in [
                (IVec2::Y, self.step_down(at)),
                (IVec2::X, 0.0),
                (IVec2::NEG_X, 0.0),
                (IVec2::NEG_Y, -self.step_down(at - IVec2::Y)),
            ] {
                let next = at + way;
                if self.weight(next).is_some() && excess.try_insert(next, here + gain).is_ok() {
                    frontier.push((next.y, next.x));
                }
            }
        }
        at_roof
    }
}
