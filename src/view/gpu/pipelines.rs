//! The shaders and the GPU pipelines built from them.

use bevy::mesh::VertexBufferLayout;
use bevy::prelude::*;
use bevy::render::render_resource::PrimitiveTopology::{PointList, TriangleStrip};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::*;

use super::crowd::STREAK_FORMATS;
use super::fish::{Instance, Speck};
use super::flow::Sprite;
use super::frame::Frame;
use super::regions::Content;

/// The shaders. They are embedded in the program, so that it runs from any folder.
#[derive(Resource)]
pub(super) struct Shaders {
    plain: Handle<Shader>,
    lit: Handle<Shader>,
    fish: Handle<Shader>,
    specks: Handle<Shader>,
    halos: Handle<Shader>,
    crowd: Handle<Shader>,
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
            halos: add(include_str!("../../../assets/shaders/halos.wgsl"), "halos.wgsl"),
            crowd: add(include_str!("../../../assets/shaders/crowd.wgsl"), "crowd.wgsl"),
            sprites: add(include_str!("../../../assets/shaders/sprites.wgsl"), "sprites.wgsl"),
        }
    }
}

/// The pipelines, which share one bind group.
pub(super) struct Pipelines {
    pub format: TextureFormat,
    pub layout: BindGroupLayoutDescriptor,
    pub plain: CachedRenderPipelineId,
    /// One for each content of a region: without the murk of an ecosystem, and with it.
    pub lit: [[CachedRenderPipelineId; Content::ALL.len()]; 2],
    pub halos: CachedRenderPipelineId,
    pub density: CachedRenderPipelineId,
    pub streaks: CachedRenderPipelineId,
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
            texture_2d(TextureSampleType::Float { filterable: true }),
            texture_2d(TextureSampleType::Float { filterable: true }),
        );
        let entries = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, bindings);
        let layout = BindGroupLayoutDescriptor::new("world", &entries);
        let describe =
            |shader: &Handle<Shader>, [vertex, fragment]: [&'static str; 2], buffers, blend| {
                // The target's alpha stays 1, since each shader writes 1 or is blended over it. To mask
                // alpha out would make a driver in software read each pixel before it writes that.
                let target = ColorTargetState { format, blend, write_mask: ColorWrites::ALL };
                RenderPipelineDescriptor {
                    label: Some(fragment.into()),
                    layout: vec![layout.clone()],
                    vertex: VertexState {
                        shader: shader.clone(),
                        entry_point: Some(vertex.into()),
                        buffers,
                        ..default()
                    },
                    fragment: Some(FragmentState {
                        shader: shader.clone(),
                        entry_point: Some(fragment.into()),
                        targets: vec![Some(target)],
                        ..default()
                    }),
                    primitive: PrimitiveState { topology: TriangleStrip, ..default() },
                    ..default()
                }
            };
        let queue = |shader, functions, buffers, blend| {
            cache.queue_render_pipeline(describe(shader, functions, buffers, blend))
        };
        let instances = |formats: &[VertexFormat]| {
            vec![VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                formats.to_vec(),
            )]
        };
        let lit = |has_murk: bool, function| {
            let mut pipeline = describe(
                &shaders.lit,
                ["vertex", function],
                instances(&[VertexFormat::Float32x4]),
                None,
            );
            if let Some(fragment) = pipeline.fragment.as_mut().filter(|_| has_murk) {
                fragment.shader_defs.push("HAS_MURK".into());
            }
            cache.queue_render_pipeline(pipeline)
        };
        let usual = ["vertex", "fragment"];
        let blend = Some(BlendState::ALPHA_BLENDING);
        let sum = BlendComponent { dst_factor: BlendFactor::One, ..BlendComponent::REPLACE };
        let points =
            vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, Speck::FORMATS)];
        Self {
            plain: queue(&shaders.plain, usual, Vec::new(), None),
            lit: [false, true]
                .map(|has_murk| Content::ALL.map(|(_, function)| lit(has_murk, function))),
            fish: queue(&shaders.fish, usual, instances(&Instance::FORMATS), blend),
            halos: queue(
                &shaders.halos,
                usual,
                instances(&Instance::FORMATS),
                Some(BlendState { color: sum, alpha: BlendComponent::OVER }),
            ),
            density: queue(
                &shaders.crowd,
                ["density_vertex", "density_fragment"],
                Vec::new(),
                blend,
            ),
            streaks: queue(
                &shaders.crowd,
                ["streak_vertex", "streak_fragment"],
                instances(&STREAK_FORMATS),
                blend,
            ),
            specks: cache.queue_render_pipeline(RenderPipelineDescriptor {
                primitive: PrimitiveState { topology: PointList, ..default() },
                ..describe(&shaders.specks, usual, points, blend)
            }),
            sprites: queue(&shaders.sprites, usual, instances(&Sprite::FORMATS), blend),
            format,
            layout,
        }
    }
}
