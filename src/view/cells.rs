//! Mirrors the grid in a texture. Only tiles that have changed are sent, as raw cells.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::sheet::Sheet;
use crate::sand::{Grid, Materials, TILE};

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<CellTextures>().add_systems(ExtractSchedule, upload_cells);
}

/// The grid and its colours on the GPU.
#[derive(Resource, Default)]
pub(super) struct CellTextures {
    /// `None` if the world is larger than this GPU's largest texture.
    pub cells: Option<Sheet>,
    /// A row for each material and a column for each shade.
    pub palette: Option<Sheet>,
    /// The revision of the grid that `cells` shows.
    revision: u64,
}

fn upload_cells(
    grid: Extract<Res<Grid>>,
    materials: Extract<Res<Materials>>,
    mut textures: ResMut<CellTextures>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    if grid.was_reset_since(textures.revision) {
        let whole_tiles = grid.size().as_uvec2().map(|side| side.next_multiple_of(TILE as u32));
        textures.cells = Sheet::new(&device, whole_tiles, TextureFormat::Rg32Uint);
        textures.palette = palette(&materials, &device, &queue);
    }
    if let Some(sheet) = &textures.cells {
        for (corner, cells) in grid.tiles_changed_since(textures.revision) {
            sheet.write(&queue, corner.as_uvec2(), TILE, cells);
        }
    }
    textures.revision = grid.revision();
}

fn palette(materials: &Materials, device: &RenderDevice, queue: &RenderQueue) -> Option<Sheet> {
    let rows = materials.iter().flat_map(|(_, material)| {
        (0..=u8::MAX).map(|shade| {
            let [red, green, blue] = material.colour(shade);
            [red, green, blue, (material.opacity * 255.0) as u8]
        })
    });
    let sheet = Sheet::new(device, UVec2::splat(256), TextureFormat::Rgba8UnormSrgb)?;
    sheet.write(queue, UVec2::ZERO, 256, &rows.collect::<Vec<_>>());
    Some(sheet)
}
