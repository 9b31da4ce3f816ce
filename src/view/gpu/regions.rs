//! Divides the picture into rectangles by what they hold, so that each is drawn by the shortest shader
//! that gives the same colours. Only edges against the air need the whole lit look.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::WorldView;
use super::instances::InstanceBuffer;
use crate::algorithms::bits_within;
use crate::habitat::ForFish;
use crate::sand::{Flag, Grid, Materials, TILE};
use crate::scene::Settings;

/// A picture of up to this many pixels has blocks of this many a side. A larger one has larger ones.
const USUAL_AREA: f32 = 1.3e6;
const BLOCK_PIXELS: f32 = 8.0;
/// With more cells than this in sight, sorting the blocks would take longer than it saves.
const MOST_CELLS: f32 = 1.2e6;
/// How far beyond a pixel `lit.wgsl` reads, in cells: towards the lower left and the upper right.
const READS: [Vec2; 2] = [Vec2::new(4.0, 2.5), Vec2::new(4.0, 1.0)];
/// Inside terrain and under water, it takes colours only from the nearest cells, and from plants.
const READS_IN_TERRAIN: [Vec2; 2] = [Vec2::ONE; 2];

/// `lit.wgsl` marbles no liquid of up to this opacity, and nothing firm that glows less than this.
const CLEAR: f32 = 0.8;
const MARBLED_GLOW: f32 = 0.74;

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<Regions>().add_systems(ExtractSchedule, upload_regions);
}

/// What all the cells in and round a block are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Content {
    Air,
    /// The world's first liquid, if that is clear.
    ClearWater,
    Liquid,
    Terrain,
    /// Clear water, its plants, and opaque things that do not glow.
    UnderClearWater,
    Mixed,
}

impl Content {
    /// Each with its function in `lit.wgsl`.
    pub(super) const ALL: [(Self, &str); 6] = [
        (Self::Air, "in_air"),
        (Self::ClearWater, "in_clear_water"),
        (Self::Liquid, "in_liquid"),
        (Self::Terrain, "in_terrain"),
        (Self::UnderClearWater, "under_clear_water"),
        (Self::Mixed, "at_edges"),
    ];
}

/// For each content, its rectangles as shares of the picture, with y up: left, bottom, right and top.
#[derive(Resource, Default)]
pub(super) struct Regions(pub [InstanceBuffer; Content::ALL.len()]);

fn upload_regions(
    grid: Extract<Res<Grid>>,
    materials: Extract<Res<Materials>>,
    settings: Extract<Res<Settings>>,
    world_view: Extract<Res<WorldView>>,
    mut regions: ResMut<Regions>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    if !world_view.is_lit(&settings) || world_view.rect.is_empty() {
        return;
    }
    let found = divide(&world_view, &grid, &materials);
    for (buffer, (content, _)) in regions.0.iter_mut().zip(Content::ALL) {
        let own = found.iter().filter(|(it, _)| *it == content);
        let corners: Vec<Vec4> = own.map(|(_, rect)| (rect.min, rect.max).into()).collect();
        buffer.write(&device, &queue, "regions", std::iter::once(&corners[..]));
    }
}

fn divide(view: &WorldView, grid: &Grid, materials: &Materials) -> Vec<(Content, Rect)> {
    if view.pixels_per_cell() < 1.0 || view.cells.size().element_product() > MOST_CELLS {
        return vec![(Content::Mixed, Rect::new(0.0, 0.0, 1.0, 1.0))];
    }
    // Blocks lie on the window's own grid of pixels, in whose small squares a GPU does its work.
    let side = BLOCK_PIXELS * (view.rect.size().element_product() / USUAL_AREA).sqrt().ceil();
    let first = (view.rect.min / side).floor();
    let blocks = ((view.rect.max / side).ceil() - first).as_ivec2();
    let shares = |blocks: IRect| {
        let [low, high] = [blocks.min, blocks.max].map(|corner| {
            let share = ((first + corner.as_vec2()) * side - view.rect.min) / view.rect.size();
            Vec2::new(share.x, 1.0 - share.y).clamp(Vec2::ZERO, Vec2::ONE)
        });
        Rect::from_corners(low, high)
    };
    let kinds = Kinds::of(materials);
    let content = |block: IVec2| {
        let shares = shares(IRect::from_corners(block, block + 1));
        let [low, high] =
            [shares.min, shares.max].map(|it| view.cells.min + it * view.cells.size());
        content_of(Rect::from_corners(low, high), grid, &kinds)
    };
    let rows =
        (0..blocks.y).map(|y| (0..blocks.x).map(|x| Some(content(IVec2::new(x, y)))).collect());
    merge(rows.collect()).into_iter().map(|(content, blocks)| (content, shares(blocks))).collect()
}

/// Which materials each of the short shaders can draw.
struct Kinds {
    is_water_clear: bool,
    is_opaque_terrain: [bool; 256],
    suits_clear_water: [bool; 256],
}

impl Kinds {
    fn of(materials: &Materials) -> Self {
        let water = materials.first_liquid();
        // A plant is drawn a little aside from its cell, and so perhaps in another block.
        let has_marbled_plant = materials
            .iter()
            .any(|(_, it)| materials.liquid_around(it).is_some() && it.glow >= MARBLED_GLOW);
        Self {
            is_water_clear: materials[water].opacity <= CLEAR && !has_marbled_plant,
            is_opaque_terrain: materials.tabulate(|_, it| it.opacity == 1.0 && it.is_terrain()),
            suits_clear_water: materials
                .tabulate(|id, it| id == water || (it.opacity == 1.0 && it.glow < MARBLED_GLOW)),
        }
    }
}

fn content_of(block: Rect, grid: &Grid, kinds: &Kinds) -> Content {
    let cells_read = |[before, after]: [Vec2; 2]| {
        let cell = |place: Vec2| place.as_ivec2().clamp(IVec2::ZERO, grid.size() - 1);
        IRect::from_corners(cell(block.min - before), cell(block.max + after) + 1)
    };
    let area = cells_read(READS);
    let (mut is_air, mut is_liquid) = (true, true);
    let mut is_water_or_firm = kinds.is_water_clear;
    for column in area.min.x / TILE as i32..=(area.max.x - 1) / TILE as i32 {
        let left = column * TILE as i32;
        let within = bits_within(left, area.min.x..area.max.x);
        for row in (area.min.y..area.max.y).filter_map(|y| grid.row_bits(IVec2::new(left, y))) {
            is_air &= row.cells(Flag::Filled) & within == 0;
            is_liquid &= !row.liquids() & within == 0;
            let known =
                (row.cells(Flag::Firm) | row.cells(Flag::InPool)) & !row.cells(Flag::InOtherPool);
            is_water_or_firm &= !known & within == 0;
        }
    }
    if is_air {
        return Content::Air;
    }
    if is_liquid {
        return if is_water_or_firm { Content::ClearWater } else { Content::Liquid };
    }
    let [mut is_terrain, mut is_under_water] = [true, is_water_or_firm];
    grid.for_each_row_in(cells_read(READS_IN_TERRAIN), |_, cells| {
        let all_are = |kind: &[bool; 256]| cells.iter().all(|cell| kind[cell.material.index()]);
        is_terrain = is_terrain && all_are(&kinds.is_opaque_terrain);
        is_under_water = is_under_water && all_are(&kinds.suits_clear_water);
    });
    match (is_terrain, is_under_water) {
        (true, _) => Content::Terrain,
        (_, true) => Content::UnderClearWater,
        _ => Content::Mixed,
    }
}

/// Joins like blocks into rectangles: each as wide as it can be, and then as tall.
fn merge(mut rows: Vec<Vec<Option<Content>>>) -> Vec<(Content, IRect)> {
    let mut merged = Vec::new();
    for y in 0..rows.len() {
        for x in 0..rows[y].len() {
            let Some(content) = rows[y][x] else { continue };
            let is_like = |block: &Option<Content>| *block == Some(content);
            let right = x + rows[y][x..].iter().take_while(|block| is_like(block)).count();
            let top =
                y + rows[y..].iter().take_while(|row| row[x..right].iter().all(is_like)).count();
            rows[y..top].iter_mut().for_each(|row| row[x..right].fill(None));
            merged.push((content, IRect::new(x as i32, y as i32, right as i32, top as i32)));
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Tank;

    #[test]
    fn regions_cover_the_picture_once_and_only_edges_are_mixed() {
        let tank = Tank::new(
            "paint = [{ material = 'water', rect = [0, 0, 100, 60] }, { rect = [0, 0, 100, 30] }]",
        );
        let rect = Rect::new(13.0, 41.0, 413.0, 441.0);
        let view = WorldView { rect, cells: Rect::new(0.0, 0.0, 100.0, 100.0), ..default() };
        let regions = divide(&view, tank.world.resource(), tank.world.resource());
        let content_at = |y: f32| {
            let mut found = regions.iter().filter(|(_, it)| it.contains(Vec2::new(0.501, y)));
            found.next().filter(|_| found.next().is_none()).map(|(content, _)| *content)
        };
        let expected = [
            Content::Terrain,
            Content::UnderClearWater,
            Content::ClearWater,
            Content::Mixed,
            Content::Air,
        ];
        assert_eq!([0.151, 0.301, 0.451, 0.601, 0.801].map(content_at), expected.map(Some));
        let area: f32 = regions.iter().map(|(_, it)| it.size().element_product()).sum();
        assert!((area - 1.0).abs() < 1e-4, "{area}");
    }

    #[test]
    fn what_glows_or_is_murky_or_lets_the_sky_through_is_not_taken_for_clear_water() {
        for (material, expected) in [
            ("sand", Content::UnderClearWater),
            ("kelp", Content::UnderClearWater),
            ("oil", Content::Liquid),
            ("glass", Content::Mixed),
            ("ember", Content::Mixed),
            ("steam", Content::Mixed),
        ] {
            let tank = Tank::new(&format!(
                "paint = [{{ material = 'water', rect = [0, 0, 100, 90] }}, {{ material = '{material}', rect = [50, 50, 1, 1] }}]"
            ));
            let kinds = Kinds::of(tank.world.resource());
            let block = Rect::new(48.0, 48.0, 52.0, 52.0);
            assert_eq!(content_of(block, tank.world.resource(), &kinds), expected, "{material}");
        }
    }
}
