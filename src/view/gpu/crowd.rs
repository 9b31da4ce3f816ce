//! Sends the density and the streaks of a great flock to the GPU.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{TextureFormat, VertexFormat};
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::fish::Instances;
use super::instances::InstanceBuffer;
use super::texture::WritableTexture;

/// The fields of a `Streak`.
pub(super) const STREAK_FORMATS: [VertexFormat; 3] =
    [VertexFormat::Float32x2, VertexFormat::Float32x2, VertexFormat::Float32x4];

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<CrowdBuffers>().add_systems(ExtractSchedule, upload_crowd);
}

#[derive(Resource, Default)]
pub(super) struct CrowdBuffers {
    /// There is none while the fish are drawn one by one.
    pub density: Option<WritableTexture>,
    pub streaks: InstanceBuffer,
}

fn upload_crowd(
    fish: Extract<Res<Instances>>,
    mut buffers: ResMut<CrowdBuffers>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    buffers
        .density
        .take_if(|texture| fish.crowd.as_ref().is_none_or(|map| map.size != texture.size()));
    let Some(map) = &fish.crowd else { return };
    let texture = buffers.density.get_or_insert_with(|| {
        WritableTexture::new(&device, "density", map.size, TextureFormat::Rgba8Unorm)
    });
    texture.write(&queue, UVec2::ZERO, map.size.x as usize, &map.texels);
    buffers.streaks.write(&device, &queue, "streaks", std::iter::once(&map.streaks[..]));
}
