//! Sorts an area's cells into walls, liquid, what hangs in the liquid, and air.

use bevy::prelude::*;

use crate::algorithms::{Bitmap, Cores, ones, runs_through};
use crate::fluid::area::{Area, TileRow};
use crate::fluid::drift::lying_on;
use crate::fluid::rules::Conditions;
use crate::sand::{Flag, Grid, MaterialId, TILE};

/// A heap of grains that touches a liquid moves with it, as far as this many cells in.
const SOAKING_DEPTH: usize = 24;
/// Gas counts as a bubble up to this many cells under a liquid.
const BUBBLE_HEIGHT: usize = 4;

/// An area's cells at the start of a tick, by kind.
pub(super) struct Kinds {
    /// The cells that are not walls. Walls are solids, the bed, and whatever lies outside the
    /// area's tiles.
    pub open: Bitmap,
    /// The powders and thick liquids that lie on something firm.
    pub bed: Bitmap,
    /// The cells of *runny* liquids, which are thin enough to have momentum and follow the flow.
    pub runny: Bitmap,
    /// Each runny liquid other than the world's first liquid, with its cells.
    pub other_liquids: Vec<(MaterialId, Bitmap)>,
    /// The runny cells that have a velocity of their own, such as falling drops.
    pub moving: Bitmap,
    /// The runny cells that may be warmer or colder than the room.
    pub maybe_warm: Bitmap,
    /// How many of those there are.
    pub warm_cells: u32,
    pub plants: Bitmap,
    /// The solids that have something to do, among which are the drains and the sources.
    pub active_solids: Bitmap,
    /// The liquid, with the grains, plants and bubbles that are in it or float on it.
    pub wet: Bitmap,
    /// The empty cells and gas, which liquid can move into.
    pub air: Bitmap,
}

/// Some cells of one liquid in the row of a tile that begins at `start`.
struct LiquidInRow {
    liquid: MaterialId,
    start: IVec2,
    cells: u64,
}

impl Kinds {
    #[inline(always)]
    pub(super) fn read(area: &Area, grid: &Grid, conditions: &Conditions, cores: Cores) -> Self {
        let (masks, others) = area.read_masks(
            grid,
            cores,
            #[inline(always)]
            |row, others| {
                let TileRow { bits, in_world, .. } = row;
                let thick = sort_liquids(&row, grid, conditions, others);
                let runny = bits.liquids() & !thick;
                let at_rest = bits.cells(Flag::InPool);
                let walls = bits.solids() & !at_rest;
                [
                    in_world & !walls,
                    walls & !bits.cells(Flag::Resting),
                    bits.solids() & at_rest,
                    bits.powders() | thick,
                    bits.gases(),
                    runny,
                    runny & !at_rest,
                    runny & !bits.cells(Flag::FallsFreely),
                ]
            },
        );
        let [unwalled, active_solids, plants, grains, gas, runny, moving, maybe_warm] = masks;
        let bed = lying_on(&unwalled, &grains);
        let open = unwalled - &bed;
        let adrift = grains - &bed;
        let wet = under_water(&runny, &adrift, &plants, &gas);
        Self {
            air: (&open - &wet) - &adrift - &plants,
            other_liquids: by_liquid(others, area.origin, &runny),
            warm_cells: maybe_warm.count(),
            open,
            bed,
            runny,
            moving,
            maybe_warm,
            plants,
            active_solids,
            wet,
        }
    }
}

/// Returns the thick liquids of a row, and adds to `others` the runny ones that are not the first liquid.
#[inline(always)]
fn sort_liquids(
    &TileRow { start, bits, .. }: &TileRow,
    grid: &Grid,
    conditions: &Conditions,
    others: &mut Vec<LiquidInRow>,
) -> u64 {
    let is_first_runny = conditions.materials[conditions.first_liquid].is_runny();
    let known = if is_first_runny { bits.still_water() } else { 0 };
    let mut thick = 0;
    for bit in ones(bits.liquids() & !known) {
        let liquid = grid.get(start + IVec2::X * bit).unwrap_or_default().material;
        if !conditions.materials[liquid].is_runny() {
            thick |= 1 << bit;
        } else if liquid != conditions.first_liquid {
            match others.last_mut().filter(|last| (last.liquid, last.start) == (liquid, start)) {
                Some(last) => last.cells |= 1 << bit,
                None => others.push(LiquidInRow { liquid, start, cells: 1 << bit }),
            }
        }
    }
    thick
}

/// Gathers the rows of each liquid into a bitmap of the size of `like`.
fn by_liquid(rows: Vec<LiquidInRow>, origin: IVec2, like: &Bitmap) -> Vec<(MaterialId, Bitmap)> {
    let mut liquids: Vec<(MaterialId, Bitmap)> = Vec::new();
    for LiquidInRow { liquid, start, cells } in rows {
        let nth = liquids.iter().position(|(other, _)| *other == liquid).unwrap_or_else(|| {
            liquids.push((liquid, like.cleared()));
            liquids.len() - 1
        });
        let local = (start - origin).as_usizevec2();
        *liquids[nth].1.word_mut(local.x / TILE, local.y) |= cells;
    }
    // Their densities are added up in this order, which must not depend on where each lies.
    liquids.sort_by_key(|(liquid, _)| liquid.index());
    liquids
}

/// See [`Kinds::wet`].
#[inline(always)]
fn under_water(liquid: &Bitmap, grains: &Bitmap, plants: &Bitmap, gas: &Bitmap) -> Bitmap {
    let mut wet = liquid.clone();
    if !plants.is_empty() {
        soak_downwards(&mut wet, plants);
    }
    if !grains.is_empty() {
        let wettable = &wet | grains;
        for _ in 0..SOAKING_DEPTH {
            let wider = wet.grown(&wettable);
            if wider == wet {
                break;
            }
            wet = wider;
        }
        soak_downwards(&mut wet, &(plants | grains));
    }
    if !gas.is_empty() {
        let wettable = &wet | gas;
        for _ in 0..BUBBLE_HEIGHT {
            wet = wet.select(&wettable, |it| it.own | it.above);
        }
    }
    wet
}

/// Wets all of the `porous` cells that liquid reaches by going down and sideways. A dry core in a
/// thicket or a heap would be open air to the solver, into which the liquid round it poured for ever.
#[inline(always)]
fn soak_downwards(wet: &mut Bitmap, porous: &Bitmap) {
    let columns = wet.columns();
    for y in (0..wet.height()).rev().filter(|&y| porous.row(y as i32).iter().any(|&word| word != 0))
    {
        let mut soak = |column: usize| {
            let cells = porous.word(column, y);
            if cells & !wet.word(column, y) == 0 {
                return;
            }
            let own = wet.word(column, y);
            let left = column.checked_sub(1).map_or(0, |left| wet.word(left, y) >> 63);
            let near = own << 1
                | own >> 1
                | left
                | wet.word(column + 1, y) << 63
                | wet.word(column, y + 1);
            *wet.word_mut(column, y) |= runs_through((near | own) & cells, cells);
        };
        // A pass each way carries the wetness from one word to the next.
        (0..columns).for_each(&mut soak);
        (0..columns).rev().for_each(soak);
    }
}
