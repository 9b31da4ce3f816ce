//! The shaders and the GPU pipelines built from them.

use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::PrimitiveTopology::{PointList, TriangleStrip};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;

use super::fish::{Instance, Speck};
use super::flow::Sprite;
use super::frame::Frame;

/// The shaders. They are embedded in the program, so that it runs from any folder.
#[derive(Resource)]
pub(super) struct Shaders {
    plain: Handle<Shader>,
    lit: Handle<Shader>,
    fish: Handle<Shader>,
    specks: Handle<Shader>,
    sprites: Handle<Shader>,
    /// The shader with the shared functions. Its handle is held only so that the others can import
    /// it.
    _common: Handle<Shader>,
}

impl Shaders {
    pub(super) fn load(app: &mut App) -> Self {
        let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
        let mut add = |source, name| shaders.add(Shader::from_wgsl(source, name));
        Self {
            _common: add(include_str!("../../../assets/shaders/common.wgsl"), "common.wgsl"),
            plain: add(include_str!("../../../assets/shaders/plain.wgsl"), "plain.wgsl"),
            lit: add(include_str!("../../../assets/shaders/lit.wgsl"), "lit.wgsl"),
            fish: add(include_str!("../../../assets/shaders/fish.wgsl"), "fish.wgsl"),
            specks: add(include_str!("../../../assets/shaders/specks.wgsl"), "specks.wgsl"),
            sprites: add(include_str!("../../../assets/shaders/sprites.wgsl"), "sprites.wgsl"),
        }
    }
}

/// The pipelines, which share one bind group.
pub(super) struct Pipelines {
    pub format: TextureFormat,
    pub layout: BindGroupLayoutDescriptor,
    pub plain: CachedRenderPipelineId,
    pub lit: CachedRenderPipelineId,
    pub fish: CachedRenderPipelineId,
    pub specks: CachedRenderPipelineId,
    pub sprites: CachedRenderPipelineId,
}

impl Pipelines {
    pub(super) fn queue(shaders: &Shaders, cache: &PipelineCache, format: TextureFormat) -> Self {
        let bindings = (
            uniform_buffer::<Frame>(false),
            texture_2d(TextureSampleType::Uint),
            texture_2d(TextureSampleType::Float { filterable: false }),
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
            texture_2d(TextureSampleType::Float { filterable: true }),
            texture_2d(TextureSampleType::Float { filterable: true }),
            texture_2d(TextureSampleType::Float { filterable: true }),
            sampler(SamplerBindingType::Filtering),
        );
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, bindings);
        let layout = BindGroupLayoutDescriptor::new("world", &entries);
        let queue = |label: &'static str, shader: &Handle<Shader>, buffers, blend, topology| {
            let target = ColorTargetState { format, blend, write_mask: ColorWrites::COLOR };
            cache.queue_render_pipeline(RenderPipelineDescriptor {
                label: Some(label.into()),
                layout: vec![layout.clone()],
                vertex: VertexState { shader: shader.clone(), buffers, ..default() },
                fragment: Some(FragmentState {
                    shader: shader.clone(),
                    targets: vec![Some(target)],
                    ..default()
                }),
                primitive: PrimitiveState { topology, ..default() },
                ..default()
            })
        };
        let instances =
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, Instance::FORMATS);
        let sprites =
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Instance, Sprite::FORMATS);
        let specks =
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, Speck::FORMATS);
        let blend = Some(BlendState::ALPHA_BLENDING);
        Self {
            plain: queue("plain cells", &shaders.plain, Vec::new(), None, TriangleStrip),
            lit: queue("lit cells", &shaders.lit, Vec::new(), None, TriangleStrip),
            fish: queue("fish", &shaders.fish, vec![instances], blend, TriangleStrip),
            specks: queue("specks", &shaders.specks, vec![specks], blend, PointList),
            sprites: queue("sprites", &shaders.sprites, vec![sprites], blend, TriangleStrip),
            format,
            layout,
        }
    }
}
