//! Finds the area that a flood fill covers.

use std::ops::{Range, RangeInclusive};

use bevy::prelude::*;

use crate::algorithms::CellMask;
use crate::sand::{Grid, Ink, Materials, Matter};

const ALL_ROWS: RangeInclusive<i32> = i32::MIN..=i32::MAX;

/// Finds the cells that have the material at `from` and are joined to it by their edges. Returns
/// them as runs, each a row's y and a range of x.
///
/// It stops early once it has `most` cells.
pub(crate) fn flood(
    grid: &Grid,
    materials: &Materials,
    from: IVec2,
    ink: Ink,
    most: usize,
) -> Vec<(i32, Range<i32>)> {
    let Some(material) = grid.get(from).map(|cell| cell.material) else { return Vec::new() };
    let is_air = materials[material].phase.is_airy();
    let rows = if is_air { rows_reached(ink, materials, from.y) } else { ALL_ROWS };
    let matches = |at: IVec2| {
        rows.contains(&at.y) && grid.get(at).is_some_and(|cell| cell.material == material)
    };
    let mut taken = CellMask::new(grid.size(), false);
    let mut seeds = vec![from];
    let mut runs = Vec::new();
    let mut cells = 0;
    while let Some(seed) = seeds.pop().filter(|_| cells < most) {
        if taken.contains(seed) {
            continue;
        }
        let reach = |way: i32| {
            (1..).take_while(|&step| matches(seed + IVec2::X * way * step)).count() as i32
        };
        let xs = seed.x - reach(-1)..seed.x + reach(1) + 1;
        taken.insert_run(seed.y, xs.clone());
        for y in [seed.y - 1, seed.y + 1] {
            let mut was_open = false;
            for at in xs.clone().map(|x| IVec2::new(x, y)) {
                let is_open = !taken.contains(at) && matches(at);
                if is_open && !was_open {
                    seeds.push(at);
                }
                was_open = is_open;
            }
        }
        cells += xs.len();
        runs.push((seed.y, xs));
    }
    runs
}

/// The rows of air that a fill may reach. A material that falls fills air only up to the level of
/// the click, and one that rises only down to it. Otherwise it would run over the rim of an open
/// vessel and fill the whole world.
fn rows_reached(ink: Ink, materials: &Materials, level: i32) -> RangeInclusive<i32> {
    let Ink::Cells { material, .. } = ink else { return ALL_ROWS };
    match materials[material].phase {
        Matter::Empty | Matter::Solid => ALL_ROWS,
        Matter::Gas if !materials[material].sinks => level..=i32::MAX,
        Matter::Gas | Matter::Liquid | Matter::Powder => i32::MIN..=level,
    }
}
