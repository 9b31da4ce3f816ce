//! Sends the map of light, the distance and the patterns of materials to the GPU.

use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::{
    AddressMode, FilterMode, Sampler, SamplerDescriptor, TextureFormat,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};

use super::WorldView;
use super::texture::WritableTexture;
use crate::sand::{Grid, Materials};
use crate::scene::Settings;
use crate::tick::Clock;
use crate::view::look::{self, Distance, LightMap, PATTERN_SIDE, PATTERNS};

const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<UploadedLight>()
        .init_resource::<DistanceTexture>()
        .add_systems(ExtractSchedule, (upload_light, upload_distance));
}

/// The textures and samplers of the lit look. They are made in the first frame.
#[derive(Resource, Default)]
pub(super) struct UploadedLight(pub Option<LightTextures>);

pub(super) struct LightTextures {
    pub light: WritableTexture,
    pub haze: WritableTexture,
    pub patterns: WritableTexture,
    pub smooth: Sampler,
    pub repeating: Sampler,
    /// Whether `haze` holds anything but zeros.
    has_haze: bool,
}

impl LightTextures {
    fn new(device: &RenderDevice, queue: &RenderQueue, size: UVec2) -> Self {
        let sampler = |address_mode| {
            device.create_sampler(&SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                address_mode_u: address_mode,
                address_mode_v: address_mode,
                ..default()
            })
        };
        let patterns =
            WritableTexture::new(device, "patterns", UVec2::splat(PATTERN_SIDE as u32), FORMAT);
        patterns.write(queue, UVec2::ZERO, PATTERN_SIDE, &PATTERNS);
        Self {
            light: WritableTexture::new(device, "light", size, FORMAT),
            haze: WritableTexture::new(device, "haze", size, FORMAT),
            patterns,
            smooth: sampler(AddressMode::ClampToEdge),
            repeating: sampler(AddressMode::Repeat),
            has_haze: false,
        }
    }
}

fn upload_light(
    grid: Extract<Res<Grid>>,
    materials: Extract<Res<Materials>>,
    clock: Extract<Res<Clock>>,
    settings: Extract<Res<Settings>>,
    world_view: Extract<Res<WorldView>>,
    mut lighting: ResMut<UploadedLight>,
    mut map: Local<LightMap>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    // The plain look reads none of the textures, but its bind group needs them.
    let is_needed = world_view.is_lit(&settings) || lighting.0.is_none();
    if !is_needed || !map.update(&grid, &materials, &look::Lighting::of(&settings), clock.tick) {
        return;
    }
    let size = map.size.as_uvec2();
    lighting.0.take_if(|textures| textures.light.size() != size);
    let textures = lighting.0.get_or_insert_with(|| LightTextures::new(&device, &queue, size));
    let write = |texture: &WritableTexture, texels: &[Vec4]| {
        let mut bytes: Vec<_> =
            texels.iter().map(|texel| (texel * 255.0).as_u8vec4().to_array()).collect();
        bytes.resize(size.element_product() as usize, [0; 4]);
        texture.write(&queue, UVec2::ZERO, size.x as usize, &bytes);
    };
    write(&textures.light, &map.light);
    if textures.has_haze || !map.haze.is_empty() {
        write(&textures.haze, &map.haze);
    }
    textures.has_haze = !map.haze.is_empty();
}

/// What lies behind the world in the lit look.
#[derive(Resource, Default)]
pub(super) struct DistanceTexture(pub Option<WritableTexture>);

fn upload_distance(
    settings: Extract<Res<Settings>>,
    world_view: Extract<Res<WorldView>>,
    mut texture: ResMut<DistanceTexture>,
    mut distance: Local<Distance>,
    mut last_horizon: Local<f32>,
    mut frames_still: Local<u8>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    // While the horizon moves, a draft is painted, which takes a twentieth of the time.
    let has_moved =
        std::mem::replace(&mut *last_horizon, settings.view.horizon) != settings.view.horizon;
    *frames_still = if has_moved { 0 } else { frames_still.saturating_add(1) };
    let longest_side = if *frames_still < 4 { 280 } else { u32::MAX };
    if world_view.is_lit(&settings) && distance.update(&settings, longest_side) {
        let fresh =
            texture.0.insert(WritableTexture::new(&device, "distance", distance.size, FORMAT));
        fresh.write(&queue, UVec2::ZERO, distance.size.x as usize, &distance.texels);
    }
}
