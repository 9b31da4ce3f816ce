//! Keeps the masks of obstacles and of food in step with the grid.

use std::ops::Range;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use fearless_simd::Simd;

use super::ForFish;
use super::Habitat;
use super::for_fish::TOO_WARM;
use crate::algorithms::{SearchMask, SimdLevel, Workers, ones, with_vectors};
use crate::flock::Obstacles;
use crate::sand::{
    Cell, Flag, Grid, MaterialId, Materials, RowBits, TILE, ToFish, split_by_material,
};

const TILES_PER_JOB: usize = 4;
/// With fewer changed tiles than this, waking a thread costs more than it saves.
const TILES_WORTH_THREADS: usize = 16;

/// The mask of food, and what is needed to keep it and the flock's [`Obstacles`] up to date.
#[derive(Resource, Default)]
pub(crate) struct Masks {
    /// The revision of the grid that the masks show.
    revision: u64,
    pub food: SearchMask,
    /// How many obstacles each row has.
    blocked_in_row: Vec<u32>,
    /// The cells that became obstacles in the latest update, as words of 64 cells that are sorted
    /// by their leftmost places.
    gains: Vec<([i32; 2], u64)>,
}

impl Masks {
    /// Whether a cell became an obstacle in the latest update.
    pub(super) fn is_new_obstacle(&self, at: IVec2) -> bool {
        let bit = at.x % TILE as i32;
        self.gains
            .binary_search_by_key(&[at.x - bit, at.y], |(start, _)| *start)
            .is_ok_and(|word| self.gains[word].1 >> bit & 1 == 1)
    }
}

#[derive(SystemParam)]
pub(crate) struct MaskUpdate<'w> {
    grid: Res<'w, Grid>,
    materials: Res<'w, Materials>,
    habitat: Res<'w, Habitat>,
    workers: Res<'w, Workers>,
    simd_level: Res<'w, SimdLevel>,
    masks: ResMut<'w, Masks>,
    obstacles: ResMut<'w, Obstacles>,
}

/// Brings the masks up to date, by reading the tiles that have changed since the last call.
pub(crate) fn update(
    MaskUpdate { grid, materials, habitat, workers, simd_level, mut masks, mut obstacles }: MaskUpdate,
) {
    masks.gains.clear();
    let is_tank = *habitat == Habitat::Water;
    // In a world that has just been loaded or restored, no wall counts as newly drawn, so no fish
    // is pushed through one.
    let is_new_world = grid.was_reset_since(masks.revision);
    if is_new_world || obstacles.is_tank != is_tank {
        let cells = SearchMask::new(grid.size(), is_tank);
        let size = grid.size();
        let open_rows = if is_tank { 0..0 } else { 0..size.y };
        let terrain = SearchMask::new(size, false);
        *obstacles =
            Obstacles { cells, terrain, is_tank, revision: obstacles.revision + 1, open_rows };
        let blocked_in_row = vec![if is_tank { size.x as u32 } else { 0 }; size.y as usize];
        *masks = Masks { food: SearchMask::new(size, false), blocked_in_row, ..default() };
    } else if masks.revision == grid.revision() {
        return;
    }
    let kinds = Kinds {
        blocks: materials
            .tabulate(|_, it| if is_tank { !it.is_home_to_fish() } else { it.is_terrain() }),
        feeds: materials.tabulate(|_, it| it.to_fish == ToFish::Food),
        first_liquid: materials.first_liquid(),
    };
    let read = |&(corner, cells): &(IVec2, &[Cell])| {
        let rows = grid.tile_bits(corner);
        (corner, with_vectors!(simd_level, simd => kinds.masks_of(simd, cells, rows)))
    };
    let tiles: Vec<_> = grid.tiles_changed_since(masks.revision).collect();
    let workers = workers.only_if(tiles.len() >= TILES_WORTH_THREADS);
    let mut has_changed = false;
    for (corner, rows) in workers.map_items(&tiles, TILES_PER_JOB, read) {
        let Masks { food, blocked_in_row, gains, .. } = &mut *masks;
        let words = |nth: usize| rows.iter().map(move |row| row[nth]);
        obstacles.cells.set_words(corner, words(0), |start, flipped| {
            has_changed = true;
            let [blocked, ..] = rows[(start.y - corner.y) as usize];
            let count = &mut blocked_in_row[start.y as usize];
            *count = *count + (flipped & blocked).count_ones() - (flipped & !blocked).count_ones();
            if flipped & blocked != 0 && !is_new_world {
                gains.push((start.to_array(), flipped & blocked));
            }
        });
        obstacles.terrain.set_words(corner, words(1), |_, _| {});
        food.set_words(corner, words(2), |_, _| {});
    }
    if has_changed {
        obstacles.revision += 1;
        obstacles.open_rows = longest_run_of_zeros(&masks.blocked_in_row);
    }
    masks.revision = grid.revision();
}

/// What each material is to a fish.
struct Kinds {
    blocks: [bool; 256],
    feeds: [bool; 256],
    first_liquid: MaterialId,
}

impl Kinds {
    /// For each row of a tile, the cells that block fish, the firm ones among them, and the food.
    #[inline(always)]
    fn masks_of<S: Simd>(&self, simd: S, cells: &[Cell], rows: &[RowBits]) -> Vec<[u64; 3]> {
        let mut masks = Vec::with_capacity(rows.len());
        for (row, bits) in cells.chunks(TILE).zip(rows) {
            let [mut blocked, mut food] = [0; 2];
            let mut add = |material: MaterialId, cells: u64| {
                blocked |= if self.blocks[material.index()] { cells } else { 0 };
                food |= if self.feeds[material.index()] { cells } else { 0 };
            };
            // The masks of the row tell air and still water, so most cells need not be read.
            let water = bits.still_water();
            add(MaterialId::EMPTY, !bits.cells(Flag::Filled));
            add(self.first_liquid, water);
            split_by_material(simd, row, bits.cells(Flag::Filled) & !water, add);
            masks.push([blocked, blocked & bits.cells(Flag::Firm), cool_food(food, row)]);
        }
        masks
    }
}

fn longest_run_of_zeros(counts: &[u32]) -> Range<i32> {
    let mut longest = 0..0;
    let mut start = 0;
    for (end, &count) in (1..).zip(counts) {
        if count > 0 {
            start = end;
        } else if end - start > longest.end - longest.start {
            longest = start..end;
        }
    }
    longest
}

/// Removes from a row's mask of food the cells that are too warm, so that food lures no fish into
/// hot water.
fn cool_food(food: u64, row: &[Cell]) -> u64 {
    let is_cool = |&x: &i32| row[x as usize].heat.celsius() <= TOO_WARM;
    ones(food).filter(is_cool).fold(0, |cool, x| cool | 1 << x)
}
