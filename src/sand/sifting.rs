//! Lets grains sift down through water plants, and bubbles rise through them.
//!
//! A cell holds one thing, so a grain cannot be inside a plant. It looks for a way through the
//! plant's cells instead, and changes places with the liquid at the far end. That is further than a
//! sleeping cell can see, so this is a step of its own after the scan, which looks wherever cells
//! have changed near a plant.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::patch::{DOWN, LEFT, RIGHT, UP, prefers_left};
use super::{Cell, Flag, Grid, Material, Materials, Matter, RowBits, TILE};
use crate::algorithms::ones;
use crate::tick::{Clock, Dice};

/// Cells sift once in this many ticks, which is about as fast as sand sinks through open water.
const INTERVAL: u64 = 4;
/// The most rows of plant that a cell passes at once. A thicker mat holds it.
const REACH: i32 = 48;
// The cells that a search has reached in one row are the bits of a `u128`.
const _: () = assert!(2 * REACH < u128::BITS as i32);

/// What sifting remembers so that it reads only what has changed. It is derived from the grid, and
/// so is not saved.
#[derive(Resource, Default)]
pub(super) struct Sifting {
    /// The revision of the grid that the last search saw.
    revision: u64,
    /// The lower left corner of each tile that has a water plant.
    planted_tiles: BTreeSet<[i32; 2]>,
}

/// Moves each grain or bubble that a water plant holds up to the far side of that plant.
pub(super) fn sift(
    mut grid: ResMut<Grid>,
    mut state: ResMut<Sifting>,
    materials: Res<Materials>,
    clock: Res<Clock>,
) {
    if !clock.tick.is_multiple_of(INTERVAL) {
        return;
    }
    let mut places = state.places_to_try(&grid);
    // The order within a row alternates, so that it favours no side.
    let side = if clock.tick.is_multiple_of(2 * INTERVAL) { 1 } else { -1 };
    places.sort_unstable_by_key(|at| (at.y, at.x * side));
    places.dedup();
    // Every way is found before any cell moves. Otherwise a move could open a way for a cell that
    // was left out because nothing had changed near it.
    let thicket = Thicket { grid: &grid, materials: &materials, dice: clock.dice() };
    let with_cell = |at: IVec2| (at, grid.get_or_wall(at));
    let swap_for = |from: IVec2| Some([from, thicket.way_through(from)?].map(with_cell));
    let swaps: Vec<[(IVec2, Cell); 2]> = places.into_iter().filter_map(swap_for).collect();
    if swaps.is_empty() {
        return;
    }
    grid.edit(|grid| {
        for [(from, cell), (to, displaced)] in swaps {
            if grid.get(from) == cell && grid.get(to) == displaced {
                grid.note_swap(from, to);
                grid.set(from, displaced);
                grid.set(to, cell.at_rest());
            }
        }
    });
}

impl Sifting {
    /// The grains and the gas that touch a water plant, wherever a cell within their reach has
    /// changed since the last call. A place may be listed more than once.
    fn places_to_try(&mut self, grid: &Grid) -> Vec<IVec2> {
        let since = std::mem::replace(&mut self.revision, grid.revision());
        if grid.was_reset_since(since) {
            self.planted_tiles.clear();
        }
        for (corner, _) in grid.tiles_changed_since(since) {
            if grid.tile_bits(corner).iter().any(|row| water_plants(row) != 0) {
                self.planted_tiles.insert(corner.to_array());
            } else {
                self.planted_tiles.remove(&corner.to_array());
            }
        }
        let mut places = Vec::new();
        for corner in self.planted_tiles.iter().map(|&corner| IVec2::from(corner)) {
            let in_reach = IRect::from_corners(corner, corner + TILE as i32).inflate(REACH + 1);
            if grid.has_changed_in(in_reach, since) {
                for (y, row) in (corner.y..).zip(grid.tile_bits(corner)) {
                    list_loose_around(grid, corner.with_y(y), water_plants(row), &mut places);
                }
            }
        }
        places
    }
}

fn water_plants(row: &RowBits) -> u64 {
    row.solids() & row.cells(Flag::InPool)
}

/// Lists the grains and the gas among the eight cells round each of the `plants` of a tile's row.
fn list_loose_around(grid: &Grid, start: IVec2, plants: u64, places: &mut Vec<IVec2>) {
    let by_tile = [(-1, plants << 63), (0, plants << 1 | plants | plants >> 1), (1, plants >> 63)];
    for (tiles_along, near) in by_tile.into_iter().filter(|&(_, near)| near != 0) {
        for rows_up in -1..=1 {
            let start = start + IVec2::new(tiles_along * TILE as i32, rows_up);
            let loose = grid.row_bits(start).map_or(0, |row| row.powders() | row.gases());
            places.extend(ones(loose & near).map(|x| start + RIGHT * x));
        }
    }
}

/// Finds ways through water plants.
struct Thicket<'a> {
    grid: &'a Grid,
    materials: &'a Materials,
    dice: Dice,
}

impl Thicket<'_> {
    fn material_at(&self, at: IVec2) -> &Material {
        &self.materials[self.grid.get_or_wall(at).material]
    }

    /// The liquid that the cell at a place grows in, if it is a water plant.
    fn liquid_of_plant(&self, at: IVec2) -> Option<&Material> {
        self.materials.liquid_around(self.material_at(at)).map(|liquid| &self.materials[liquid])
    }

    fn is_plant(&self, at: IVec2) -> bool {
        self.liquid_of_plant(at).is_some()
    }

    fn is_wall(&self, at: IVec2) -> bool {
        self.material_at(at).phase.is_firm() && !self.is_plant(at)
    }

    /// The nearest place that the cell at `from` could get to if plants were not in its way. It
    /// goes as it does in open water: straight or diagonally, and a row with each step.
    fn way_through(&self, from: IVec2) -> Option<IVec2> {
        let own = self.material_at(from);
        let around = [DOWN, LEFT, RIGHT, UP, DOWN + LEFT, DOWN + RIGHT, UP + LEFT, UP + RIGHT];
        let liquid = around.into_iter().find_map(|way| self.liquid_of_plant(from + way))?;
        let sinks = own.density > liquid.density;
        let ahead = if sinks { DOWN } else { UP };
        let is_open = |at: IVec2| gives_way(self.material_at(at), own, sinks);
        // A steep powder does not slide off its own heap merely because a plant stands beside it.
        let stays_in_heap = own.is_steep() && !self.is_plant(from + ahead);
        if is_open(from + ahead) || stays_in_heap || (own.sinks && !sinks) {
            return None;
        }
        let side = if prefers_left(self.dice, from) { LEFT } else { RIGHT };
        let steps = [ahead, ahead + side, ahead - side];
        let mut row = vec![from];
        for _ in 0..REACH {
            let mut reached = 0_u128;
            for at in std::mem::take(&mut row) {
                for step in steps {
                    let corners = [at + step.with_x(0), at + step.with_y(0)];
                    if corners.into_iter().all(|corner| corner != at && self.is_wall(corner)) {
                        continue;
                    }
                    let next = at + step;
                    let bit = 1 << (next.x - from.x + REACH);
                    if self.is_plant(next) && reached & bit == 0 {
                        reached |= bit;
                        row.push(next);
                    }
                    // A step that no plant hinders is left to the cell's own turn.
                    let is_hindered = at != from || corners.into_iter().any(|it| self.is_plant(it));
                    if is_hindered && is_open(next) {
                        return Some(next);
                    }
                }
            }
            if row.is_empty() {
                break;
            }
        }
        None
    }
}

/// Whether a cell that sinks, or else rises, can take the place of another.
fn gives_way(other: &Material, own: &Material, sinks: bool) -> bool {
    match other.phase {
        Matter::Solid | Matter::Powder => false,
        _ if sinks => other.density < own.density,
        Matter::Empty => own.phase == Matter::Gas,
        Matter::Liquid | Matter::Gas => other.density > own.density,
    }
}
