//! Remembers which pages of cells the texture holds, and sends those that are missing or changed.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::layout::{PAGE, PageLayout};
use crate::sand::{Cell, Grid, TILE};

/// Sampling a page above level 0 reads 4,096 scattered cells, so a frame samples only this many.
pub(super) const MAX_SAMPLED_PAGES: usize = 128;
/// Once that budget is spent, a new page is first sent as a draft that is this many levels coarser.
const DRAFT_LEVELS: u32 = 3;

/// A tile's lower left corner and its cells.
type Tile<'a> = (UVec2, &'a [Cell]);

/// What one slot of the texture holds.
#[derive(Clone, Copy, Default)]
struct Slot {
    page: Option<UVec2>,
    /// The frame since which it has been out of date, if it is.
    stale_since: Option<u64>,
}

/// Keeps track of what the cell texture holds. It makes no calls to the GPU itself.
#[derive(Default)]
pub(super) struct PageCache {
    layout: PageLayout,
    slots: Vec<Slot>,
    /// The revision of the grid at the last update.
    revision: u64,
    frame: u64,
}

impl PageCache {
    /// Brings the pages in sight up to date. `write` gets a corner in the texture and a page's
    /// cells.
    pub(super) fn update(
        &mut self,
        grid: &Grid,
        layout: PageLayout,
        mut write: impl FnMut(UVec2, &[Cell]),
    ) {
        self.note_changes(grid, layout);
        let due = self.pages_due();
        if due.is_empty() {
            return;
        }
        let tiles = tiles_by_page(grid, &layout, &due);
        let mut budget = MAX_SAMPLED_PAGES;
        let mut texels = vec![Cell::EMPTY; TILE * TILE];
        for page in due {
            let slot = &mut self.slots[layout.slot_of(page)];
            let corner = layout.corner_of(page);
            match tiles[&page].as_slice() {
                [] => {
                    texels.fill(Cell::EMPTY);
                    write(corner, &texels);
                    slot.stale_since = None;
                }
                [(_, cells)] if layout.level == 0 => {
                    write(corner, cells);
                    slot.stale_since = None;
                }
                tiles if budget > 0 => {
                    budget -= 1;
                    sample(tiles, layout.level, 0, &mut texels);
                    write(corner, &texels);
                    slot.stale_since = None;
                }
                tiles if slot.page != Some(page) => {
                    sample(tiles, layout.level, DRAFT_LEVELS, &mut texels);
                    write(corner, &texels);
                    slot.stale_since = Some(self.frame);
                }
                // The budget is spent, so this page shows its older cells until a later frame.
                _ => {}
            }
            slot.page = Some(page);
        }
    }

    fn note_changes(&mut self, grid: &Grid, layout: PageLayout) {
        self.frame += 1;
        if grid.was_reset_since(self.revision)
            || layout.level != self.layout.level
            || layout.slots != self.layout.slots
        {
            self.slots = vec![Slot::default(); layout.slots.element_product() as usize];
        }
        self.layout = layout;
        for (corner, _) in grid.tiles_changed_since(self.revision) {
            let page = layout.page_of(corner.as_uvec2());
            let slot = &mut self.slots[layout.slot_of(page)];
            if slot.page == Some(page) {
                slot.stale_since.get_or_insert(self.frame);
            }
        }
        self.revision = grid.revision();
    }

    /// The pages in sight that are missing, then the stale ones that have waited longest.
    fn pages_due(&self) -> Vec<UVec2> {
        let due_since = |page| {
            let slot = self.slots[self.layout.slot_of(page)];
            if slot.page == Some(page) { slot.stale_since } else { Some(0) }
        };
        let pages = self.layout.pages_in_sight();
        let mut due: Vec<_> = pages.filter(|&page| due_since(page).is_some()).collect();
        due.sort_by_key(|&page| due_since(page));
        due
    }
}

/// Collects the tiles that lie in each of some pages. Tiles that never held a cell are left out,
/// because even reading them would make the system map their memory.
fn tiles_by_page<'a>(
    grid: &'a Grid,
    layout: &PageLayout,
    pages: &[UVec2],
) -> HashMap<UVec2, Vec<Tile<'a>>> {
    let mut by_page: HashMap<_, _> = pages.iter().map(|&page| (page, Vec::new())).collect();
    for (corner, cells) in grid.tiles_changed_since(0) {
        let corner = corner.as_uvec2();
        if let Some(tiles) = by_page.get_mut(&layout.page_of(corner)) {
            tiles.push((corner, cells));
        }
    }
    by_page
}

/// Fills a page's texels. A texel covers a square of cells, and takes the lower left one. With
/// `coarser` above 0 it reads only the cells of a level that much higher, and repeats them.
fn sample(tiles: &[Tile], level: u32, coarser: u32, texels: &mut [Cell]) {
    texels.fill(Cell::EMPTY);
    let side = TILE >> level;
    for (corner, cells) in tiles {
        let start = ((*corner >> level) % PAGE).as_usizevec2();
        let cell_of = |texel: usize| texel >> coarser << coarser << level;
        for y in 0..side {
            let from = &cells[cell_of(y) * TILE..][..TILE];
            let to = &mut texels[(start.y + y) * TILE + start.x..][..side];
            for (x, texel) in to.iter_mut().enumerate() {
                *texel = from[cell_of(x)];
            }
        }
    }
}
