//! Works out which part of the world the cell texture must hold, and at what level of detail.
//!
//! The world is cut into pages of 64 × 64 texels. At level 0 a texel is a cell and a page is a
//! tile. Each further level doubles the cells that a texel spans each way. The texture is a grid
//! of slots for pages that wraps round, so that panning replaces only the pages at one edge.

use bevy::prelude::*;
use bevy::render::render_resource::ShaderType;

use crate::sand::TILE;
use crate::scene::MAX_SIDE;
use crate::view::WorldView;

/// A page's side, in texels.
pub(super) const PAGE: u32 = TILE as u32;
/// The level at which a texel spans a whole tile.
const MAX_LEVEL: u32 = PAGE.ilog2();
/// Enough slots each way for the largest world at [`MAX_LEVEL`], however small the window.
const MIN_SLOTS: u32 = MAX_SIDE.div_ceil(PAGE << MAX_LEVEL);
/// The texture has room for this many texels for each pixel, each way. So there is still a texel
/// for each pixel just after the level of detail halves.
const TEXELS_PER_PIXEL: f32 = 2.0;
/// The shaders read up to this many cells beyond the picture's edge.
const MARGIN: f32 = 5.0;

/// The pages that one frame needs, and the texture that they go into.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PageLayout {
    pub level: u32,
    /// The texture's width and height, in pages.
    pub slots: UVec2,
    /// The lower left and the upper right page in sight.
    first: UVec2,
    last: UVec2,
}

/// How a shader finds a cell in the texture: `CellLookup` in `common.wgsl`.
#[derive(ShaderType, Clone, Copy, Debug, Default)]
pub(in crate::view) struct CellLookup {
    /// The texel of the world that is at the texture's lower left corner.
    pub origin: UVec2,
    /// The texture's width and height, in texels.
    pub size: UVec2,
    pub level: u32,
}

impl PageLayout {
    /// The finest level that fits the picture's size and the GPU's largest texture, or `None` if
    /// nothing is in sight.
    pub(super) fn new(view: &WorldView, world: UVec2, largest_side: u32) -> Option<Self> {
        let whole_world = Rect::from_corners(Vec2::ZERO, world.as_vec2());
        let needed = view.cells.inflate(MARGIN).intersect(whole_world);
        if view.rect.is_empty() || needed.is_empty() {
            return None;
        }
        // The most pages that a stretch of cells can touch, wherever it starts. So the level stays
        // the same during a pan.
        let pages_touched = |cells: Vec2, level: u32| {
            let page_side = PAGE << level;
            let pages = (cells / page_side as f32).ceil().as_uvec2() + 1;
            pages.min(world.map(|side| side.div_ceil(page_side)))
        };
        let slots = pages_touched(view.rect.size() * TEXELS_PER_PIXEL + 2.0 * MARGIN, 0)
            .max(pages_touched(Vec2::splat((MIN_SLOTS * PAGE) as f32), 0))
            .min(UVec2::splat(largest_side / PAGE));
        let size = view.cells.size() + 2.0 * MARGIN;
        let level = (0..MAX_LEVEL)
            .find(|&level| pages_touched(size, level).cmple(slots).all())
            .unwrap_or(MAX_LEVEL);
        let page_of = |cell: UVec2| cell / (PAGE << level);
        Some(Self {
            level,
            slots,
            first: page_of(needed.min.as_uvec2()),
            last: page_of(needed.max.ceil().as_uvec2() - 1),
        })
    }

    pub(super) fn texture_size(&self) -> UVec2 {
        self.slots * PAGE
    }

    pub(super) fn pages_in_sight(&self) -> impl Iterator<Item = UVec2> {
        let columns = self.first.x..=self.last.x;
        (self.first.y..=self.last.y)
            .flat_map(move |y| columns.clone().map(move |x| UVec2::new(x, y)))
    }

    /// The page that holds a cell.
    pub(super) fn page_of(&self, cell: UVec2) -> UVec2 {
        (cell / PAGE) >> self.level
    }

    /// The index of a page's slot. No two pages in sight share one.
    pub(super) fn slot_of(&self, page: UVec2) -> usize {
        let slot = page % self.slots;
        (slot.y * self.slots.x + slot.x) as usize
    }

    /// The lower left corner of a page's slot, in texels.
    pub(super) fn corner_of(&self, page: UVec2) -> UVec2 {
        page % self.slots * PAGE
    }

    pub(super) fn lookup(&self) -> CellLookup {
        let size = self.texture_size();
        CellLookup { origin: self.first / self.slots * size, size, level: self.level }
    }
}
