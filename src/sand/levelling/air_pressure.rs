//! Parts a pool's surfaces by the air above them, and finds the pools that air pressure would move.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::surface::{HEAD_PER_CELL, SurfaceCell, Surfaces};
use crate::sand::patch::{LEFT, RIGHT, UP};
use crate::sand::{Air, Grid, Materials, Pockets, TILE};

/// A pool is handed to the fluid if the pressures on two of its surfaces differ by this many cells
/// of its own liquid.
const UNBALANCED: f32 = 3.0;
/// A pocket's pressure is uncertain by what this many cells of its volume make.
const VOLUME_SLACK: f32 = 3.0;
/// The density of the liquid whose height measures the pressure of air.
const WATER: f32 = 1000.0;

/// A surface cell's head with the pressure of its air, in cells of its liquid, and its place.
type Load = (f32, IVec2);

impl Surfaces {
    /// Gives each surface its air, and drops the sources that have none, since suction holds those
    /// to their ceiling. Returns places on the pools that are out of balance.
    pub(super) fn part_by_air(
        &mut self,
        pockets: &Pockets,
        grid: &Grid,
        materials: &Materials,
    ) -> Vec<IVec2> {
        let Some(atmosphere) = pockets.atmosphere() else { return Vec::new() };
        if !pockets.any() {
            self.keep_uneven();
        }
        // For each pool and each body of air, its highest source and its lowest opening.
        let mut highest = BTreeMap::<(u32, Option<Air>), Load>::new();
        let mut lowest = BTreeMap::<(u32, Option<Air>), Load>::new();
        let mut place = |cell: &mut SurfaceCell, is_source: bool| {
            if cell.surface.is_interface() {
                return true;
            }
            let air = air_beside(cell.at, pockets, grid, materials);
            let sign = if is_source { 1.0 } else { -1.0 };
            let pressure = match air.map(|air| pockets.get(air)) {
                Some(Some(pocket)) => pocket.pressure - sign * VOLUME_SLACK * pocket.stiffness,
                Some(None) => 0.0,
                None => -atmosphere,
            };
            let load = cell.head as f32 / HEAD_PER_CELL as f32
                + pressure * WATER / materials[cell.liquid].density;
            if is_source || air.is_some() {
                let extremes = if is_source { &mut highest } else { &mut lowest };
                let extreme = extremes.entry((cell.surface.pool, air)).or_insert((load, cell.at));
                if sign * load > sign * extreme.0 {
                    *extreme = (load, cell.at);
                }
            }
            cell.surface.air = air.unwrap_or(Air::Open);
            air.is_some()
        };
        self.sources.retain_mut(|cell| place(cell, true));
        self.openings.retain_mut(|cell| place(cell, false));

        let mut unbalanced = Vec::new();
        for (&(pool, air), &(high, source)) in &highest {
            let of_pool = lowest.range((pool, None)..).take_while(|(key, _)| key.0 == pool);
            let others = of_pool.filter(|(key, _)| key.1 != air).map(|(_, load)| load);
            if let Some(&(_, opening)) =
                others.into_iter().find(|(low, _)| high - low >= UNBALANCED)
            {
                unbalanced.extend([source, opening - UP]);
            }
        }
        unbalanced
    }
}

/// The air that a surface cell lies in or under, also through whatever floats on it.
fn air_beside(at: IVec2, pockets: &Pockets, grid: &Grid, materials: &Materials) -> Option<Air> {
    let is_cover = |at: &IVec2| materials[grid.get_or_wall(*at).material].phase.is_loose();
    let above = (0..TILE as i32).map(|height| at + UP * height).find(|at| !is_cover(at))?;
    let air = [above, at + LEFT, at + RIGHT].into_iter().find_map(|at| pockets.air_at(at))?;
    // A gap holds no air, so any surface may fill it.
    Some(if air == Air::Gap { Air::Open } else { air })
}
