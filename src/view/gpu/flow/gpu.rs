//! Sends the flow's sprites and its overlay to the GPU.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::TextureFormat;
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::FlowPicture;
use crate::view::gpu::instances::InstanceBuffer;
use crate::view::gpu::texture::WritableTexture;

pub(in crate::view) fn render_plugin(app: &mut App) {
    app.init_resource::<FlowBuffers>().add_systems(ExtractSchedule, upload_flow);
}

#[derive(Resource, Default)]
pub(in crate::view) struct FlowBuffers {
    pub sprites: InstanceBuffer,
    pub overlay: Option<WritableTexture>,
}

fn upload_flow(
    picture: Extract<Res<FlowPicture>>,
    mut buffers: ResMut<FlowBuffers>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    buffers.sprites.write(&device, &queue, "flow sprites", std::iter::once(&picture.sprites[..]));
    let map = &picture.overlay;
    // Without an overlay the bind group still needs a texture.
    let size = map.size.max(IVec2::ONE).as_uvec2();
    buffers.overlay.take_if(|texture| texture.size() != size);
    let texture = buffers.overlay.get_or_insert_with(|| {
        WritableTexture::new(&device, "flow overlay", size, TextureFormat::Rgba8Unorm)
    });
    if !map.texels.is_empty() {
        texture.write(&queue, UVec2::ZERO, size.x as usize, &map.texels);
    }
}
