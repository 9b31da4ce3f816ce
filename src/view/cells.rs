//! Mirrors the grid in a texture. Only tiles that have changed are sent, as raw cells.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};

use crate::sand::{Grid, Materials, TILE};

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<CellTextures>().add_systems(ExtractSchedule, upload_cells);
}

/// The grid and its colours on the GPU.
#[derive(Resource, Default)]
pub(super) struct CellTextures {
    /// `None` if the world is larger than this GPU's largest texture.
    pub cells: Option<Sheet>,
    /// A row for each material and a column for each shade. Alpha marks terrain.
    pub palette: Option<Sheet>,
    /// The revision of the grid that `cells` shows.
    revision: u64,
}

/// A texture that is written a rectangle at a time.
pub(super) struct Sheet {
    texture: Texture,
    pub view: TextureView,
}

impl Sheet {
    fn new(device: &RenderDevice, size: UVec2, format: TextureFormat) -> Option<Self> {
        (size.max_element() <= device.limits().max_texture_dimension_2d).then(|| {
            let texture = device.create_texture(&TextureDescriptor {
                label: None,
                size: extent(size),
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format,
                usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
                view_formats: &[],
            });
            Self { view: texture.create_view(&default()), texture }
        })
    }

    fn write<T: bytemuck::Pod>(
        &self,
        queue: &RenderQueue,
        corner: UVec2,
        width: usize,
        texels: &[T],
    ) {
        queue.write_texture(
            TexelCopyTextureInfo {
                origin: Origin3d { x: corner.x, y: corner.y, z: 0 },
                ..self.texture.as_image_copy()
            },
            bytemuck::cast_slice(texels),
            TexelCopyBufferLayout {
                bytes_per_row: Some((width * size_of::<T>()) as u32),
                ..default()
            },
            extent(UVec2::new(width as u32, (texels.len() / width) as u32)),
        );
    }
}

fn extent(size: UVec2) -> Extent3d {
    Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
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
        textures.cells = Sheet::new(&device, whole_tiles, TextureFormat::Rgba8Uint);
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
            [red, green, blue, if material.is_terrain() { u8::MAX } else { 0 }]
        })
    });
    let sheet = Sheet::new(device, UVec2::splat(256), TextureFormat::Rgba8UnormSrgb)?;
    sheet.write(queue, UVec2::ZERO, 256, &rows.collect::<Vec<_>>());
    Some(sheet)
}
