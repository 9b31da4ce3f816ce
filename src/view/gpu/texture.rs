//! A GPU texture that is written a rectangle at a time.

use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};

pub(super) struct WritableTexture {
    texture: Texture,
    pub view: TextureView,
}

impl WritableTexture {
    /// Makes a texture that is filled with zeros.
    pub(super) fn new(
        device: &RenderDevice,
        label: &str,
        size: UVec2,
        format: TextureFormat,
    ) -> Self {
        let texture = device.create_texture(&TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        Self { view: texture.create_view(&default()), texture }
    }

    pub(super) fn size(&self) -> UVec2 {
        UVec2::new(self.texture.width(), self.texture.height())
    }

    /// Writes rows of `width` texels, starting at a corner.
    pub(super) fn write<T: bytemuck::Pod>(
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
