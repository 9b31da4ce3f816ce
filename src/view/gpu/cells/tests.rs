//! Tests the cell texture's bookkeeping against a texture in plain memory.

use bevy::prelude::*;

use super::cache::{MAX_SAMPLED_PAGES, PageCache};
use super::layout::{PAGE, PageLayout};
use crate::sand::{Cell, Grid, Materials, TILE};
use crate::scene::MAX_SIDE;
use crate::view::WorldView;
use crate::{Scene, Simulation};

/// The largest texture that WebGL2 promises.
const WEBGL2_SIDE: u32 = 2048;

/// A world, and a stand-in for the GPU that shows it.
struct Fixture {
    grid: Grid,
    materials: Materials,
    sand: Cell,
    cache: PageCache,
    layout: PageLayout,
    texture: Vec<Cell>,
}

impl Fixture {
    fn new(width: u32, height: u32) -> Self {
        let scene = Scene::from_toml("paint = [{ material = 'sand', rect = [0, 0, 1, 1] }]");
        let world = Simulation::new(&scene.unwrap()).world;
        let sand = world.resource::<Grid>().get(IVec2::ZERO).unwrap();
        assert!(!sand.is_empty());
        let materials = world.resource::<Materials>().clone();
        let mut grid = Grid::default();
        grid.reset(UVec2::new(width, height), &materials);
        Self { grid, materials, sand, cache: default(), layout: default(), texture: Vec::new() }
    }

    /// Puts sand at every `step`th place each way, in shades that tell the places apart.
    fn scatter(&mut self, step: usize) {
        let size = self.grid.size();
        let places = (0..size.y)
            .step_by(step)
            .flat_map(|y| (0..size.x).step_by(step).map(move |x| IVec2::new(x, y)));
        let shade = |at: IVec2| ((at.x + 17 * at.y) % 251) as u8;
        self.grid.place(places.map(|at| (at, Cell { shade: shade(at), ..self.sand })));
    }

    /// Runs a frame, and returns how many pages it sent.
    fn show(&mut self, view: &WorldView) -> usize {
        self.layout = PageLayout::new(view, self.grid.size().as_uvec2(), WEBGL2_SIDE).unwrap();
        let size = self.layout.texture_size().as_usizevec2();
        self.texture.resize(size.element_product(), Cell::EMPTY);
        let mut pages = 0;
        self.cache.update(&self.grid, self.layout, |corner, cells| {
            let corner = corner.as_usizevec2();
            for (y, row) in cells.chunks(TILE).enumerate() {
                self.texture[(corner.y + y) * size.x + corner.x..][..TILE].copy_from_slice(row);
            }
            pages += 1;
        });
        pages
    }

    /// The cell that the texture shows at a place, looked up as `cell_at` in `common.wgsl` does it.
    fn shown_at(&self, place: UVec2) -> Cell {
        let lookup = self.layout.lookup();
        let texel = (place >> lookup.level) - lookup.origin;
        let texel = texel - UVec2::select(texel.cmpge(lookup.size), lookup.size, UVec2::ZERO);
        self.texture[(texel.y * lookup.size.x + texel.x) as usize]
    }

    /// Counts the texels that the shaders may read and that do not hold the right cell.
    fn wrong_texels(&self, view: &WorldView) -> usize {
        let level = self.layout.level;
        let first = (view.cells.min - 3.0).as_uvec2() >> level;
        let last = (view.cells.max + 3.0).as_uvec2().min(self.grid.size().as_uvec2() - 1) >> level;
        (first.y..=last.y)
            .flat_map(|y| (first.x..=last.x).map(move |x| UVec2::new(x, y) << level))
            .filter(|&place| Some(self.shown_at(place)) != self.grid.get(place.as_ivec2()))
            .count()
    }
}

/// A view of this size in pixels, whose lower left corner shows the place `corner`.
fn view(pixels: [f32; 2], corner: [f32; 2], cells_per_pixel: f32) -> WorldView {
    let pixels = Vec2::from(pixels);
    let corner = Vec2::from(corner);
    WorldView {
        rect: Rect::from_corners(Vec2::ZERO, pixels),
        cells: Rect::from_corners(corner, corner + pixels * cells_per_pixel),
        ..default()
    }
}

#[test]
fn the_texture_is_bounded_by_the_window_and_the_gpu_at_any_zoom() {
    for pixels in [[2.0, 2.0], [700.0, 700.0], [1280.0, 720.0], [3840.0, 2160.0]] {
        for largest_side in [WEBGL2_SIDE, 16_384] {
            for cells_wide in [20.0, 1000.0, 2559.0, 5000.0, MAX_SIDE as f32] {
                let view = view(pixels, [63.5, 1.0], cells_wide / pixels[0]);
                let layout = PageLayout::new(&view, UVec2::splat(MAX_SIDE), largest_side).unwrap();
                let bound = (view.rect.size().as_uvec2() * 2 + 3 * PAGE)
                    .clamp(UVec2::splat(5 * PAGE), UVec2::splat(largest_side));
                assert!(layout.texture_size().cmple(bound).all(), "{view:?}: {layout:?}");

                let mut slots: Vec<_> =
                    layout.pages_in_sight().map(|page| layout.slot_of(page)).collect();
                slots.sort();
                assert!(slots.is_sorted_by(|a, b| a < b), "pages share a slot: {layout:?}");
            }
        }
    }
}

#[test]
fn detail_is_dropped_only_where_the_pixels_could_not_show_it() {
    let level = |cells_per_pixel| {
        let view = view([900.0, 500.0], [0.0, 0.0], cells_per_pixel);
        PageLayout::new(&view, UVec2::splat(MAX_SIDE), WEBGL2_SIDE).unwrap().level
    };
    assert_eq!([0.1, 1.0, 2.0, 2.2, 4.0, 4.4, 18.0].map(level), [0, 0, 0, 1, 1, 2, 4]);
}

#[test]
fn a_small_world_needs_only_its_own_tiles() {
    let view = view([1280.0, 720.0], [0.0, 0.0], 0.5);
    let layout = PageLayout::new(&view, UVec2::new(640, 360), WEBGL2_SIDE).unwrap();
    assert_eq!(layout.texture_size(), UVec2::new(640, 384));
}

#[test]
fn a_picture_with_no_pixels_or_outside_the_world_needs_nothing() {
    for view in [WorldView::default(), view([100.0, 100.0], [500.0, 0.0], 1.0)] {
        assert!(PageLayout::new(&view, UVec2::splat(100), WEBGL2_SIDE).is_none());
    }
}

#[test]
fn every_cell_in_sight_is_right_through_pans_zooms_resizes_and_edits() {
    let mut fixture = Fixture::new(2100, 1300);
    fixture.scatter(3);
    let mut edits = 0;
    for pixels in [[130.0, 70.0], [40.0, 150.0]] {
        for cells_per_pixel in [0.3, 1.9, 3.0, 7.0, 1.9] {
            for corner in [[0.0, 0.0], [61.5, 10.0], [300.0, 130.2], [1100.0, 240.0], [290.0, 0.0]]
            {
                edits += 1;
                let row = (0..2100).map(|x| (IVec2::new(x, edits * 4), fixture.sand));
                fixture.grid.place(row);
                let view = view(pixels, corner, cells_per_pixel);
                fixture.show(&view);
                assert_eq!(fixture.wrong_texels(&view), 0, "{view:?}");
            }
        }
    }
}

#[test]
fn only_changed_and_newly_visible_pages_are_sent() {
    let mut fixture = Fixture::new(1024, 1024);
    let here = view([100.0, 100.0], [10.0, 10.0], 1.0);
    let to_the_right = view([100.0, 100.0], [74.0, 10.0], 1.0);
    assert_eq!(fixture.show(&here), 4);
    assert_eq!(fixture.show(&here), 0);

    fixture.grid.place([(IVec2::new(30, 30), fixture.sand), (IVec2::splat(900), fixture.sand)]);
    assert_eq!(fixture.show(&here), 1);
    assert_eq!(fixture.show(&to_the_right), 2);

    fixture.grid.place([(IVec2::new(20, 20), fixture.sand)]);
    assert_eq!(fixture.show(&to_the_right), 0);
    assert_eq!(fixture.show(&here), 1);
    assert_eq!(fixture.wrong_texels(&here), 0);
}

#[test]
fn a_new_world_leaves_nothing_of_the_old_one() {
    let mut fixture = Fixture::new(200, 200);
    let view = view([200.0, 200.0], [0.0, 0.0], 1.0);
    fixture.scatter(5);
    fixture.show(&view);
    fixture.grid.reset(UVec2::splat(200), &fixture.materials);
    fixture.show(&view);
    assert_eq!(fixture.wrong_texels(&view), 0);
}

#[test]
fn a_far_view_appears_at_once_and_sharpens_while_other_pages_keep_changing() {
    let mut fixture = Fixture::new(2048, 2048);
    let view = view([600.0, 600.0], [0.0, 0.0], 2048.0 / 600.0);
    fixture.scatter(8);
    assert_eq!(fixture.show(&view), 2 * MAX_SAMPLED_PAGES);
    assert_eq!(fixture.layout.level, 1);
    assert!(!fixture.shown_at(UVec2::splat(2032)).is_empty());
    assert_ne!(fixture.wrong_texels(&view), 0);

    // The pages that were sampled first change again. They must wait until the pages that were sent
    // as drafts have been sampled in full.
    let lower_half = (0..16 * 8).map(|page| IVec2::new(page % 16, page / 16) * 128 + 2);
    fixture.grid.place(lower_half.map(|at| (at, fixture.sand)));
    assert_eq!(fixture.show(&view), MAX_SAMPLED_PAGES);
    assert_eq!(fixture.wrong_texels(&view), MAX_SAMPLED_PAGES);
    assert_eq!(fixture.show(&view), MAX_SAMPLED_PAGES);
    assert_eq!(fixture.wrong_texels(&view), 0);
    assert_eq!(fixture.show(&view), 0);
}
