//! The render pass that draws the world under the panels.

use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, RenderDevice, RenderQueue, ViewQuery};
use bevy::render::view::{ExtractedView, ViewTarget};

use super::Stage;
use super::cells::CellTextures;
use super::fish::FishBuffer;
use super::pipelines::{Pipelines, Shaders};
use crate::scene::{Backdrop, Settings};
use crate::sim::Clock;

pub(super) fn render_plugin(app: &mut App) {
    app.init_resource::<FrameData>().add_systems(ExtractSchedule, upload_frame).add_systems(
        Core2d,
        draw_world.in_set(Core2dSystems::MainPass).after(main_transparent_pass_2d),
    );
}

/// A fish shorter than this many pixels is one triangle: no shape would show.
const SHORTEST_SHAPED_FISH: f32 = 5.0;
/// The light's motion repeats after this many seconds, before an `f32` gets coarse.
const LIGHT_PERIOD: f64 = 1000.0 * std::f64::consts::TAU;

/// The uniform `Frame` of `common.wgsl`.
#[derive(ShaderType, Clone, Copy, Default)]
pub(super) struct Frame {
    size: Vec2,
    pixels_per_cell: f32,
    seconds: f32,
    fish_length: f32,
    shaped_fish: u32,
    sea: u32,
}

#[derive(Resource, Default)]
struct FrameData {
    rect: Rect,
    uniform: UniformBuffer<Frame>,
}

fn upload_frame(
    stage: Extract<Res<Stage>>,
    settings: Extract<Res<Settings>>,
    clock: Extract<Res<Clock>>,
    mut data: ResMut<FrameData>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
) {
    let size = settings.region().cells.as_vec2();
    let pixels_per_cell = stage.rect.width() / size.x;
    let fish_length = settings.view.fish_length * settings.world.cells_per_unit;
    let seconds =
        (clock.tick as f64 - f64::from(stage.lag)) / f64::from(settings.world.ticks_per_second);
    data.rect = stage.rect;
    data.uniform.set(Frame {
        size,
        pixels_per_cell,
        seconds: (seconds % LIGHT_PERIOD) as f32,
        fish_length,
        shaped_fish: (fish_length * pixels_per_cell >= SHORTEST_SHAPED_FISH).into(),
        sea: (settings.view.backdrop == Backdrop::Sea).into(),
    });
    data.uniform.write_buffer(&device, &queue);
}

fn draw_world(
    view: ViewQuery<(&ExtractedView, &ViewTarget)>,
    frame: Res<FrameData>,
    textures: Res<CellTextures>,
    fish: Res<FishBuffer>,
    shaders: Res<Shaders>,
    cache: Res<PipelineCache>,
    mut queued: Local<Option<Pipelines>>,
    mut context: RenderContext,
) {
    let (view, target) = view.into_inner();
    queued.take_if(|pipelines| pipelines.format != view.target_format);
    let pipelines =
        queued.get_or_insert_with(|| Pipelines::queue(&shaders, &cache, view.target_format));
    let (
        Some(cell_pipeline),
        Some(fish_pipeline),
        Some(uniform),
        Some(cells),
        Some(palette),
        Some(instances),
    ) = (
        cache.get_render_pipeline(pipelines.cells),
        cache.get_render_pipeline(pipelines.fish),
        frame.uniform.binding(),
        &textures.cells,
        &textures.palette,
        &fish.buffer,
    )
    else {
        return;
    };
    // While the window shrinks, the panels' layout can be a frame older than the target.
    let rect = frame.rect.intersect(Rect::from_corners(Vec2::ZERO, view.viewport.zw().as_vec2()));
    if rect.is_empty() {
        return;
    }

    let entries = BindGroupEntries::sequential((uniform, &cells.view, &palette.view));
    let bindings = context.render_device().create_bind_group(
        "world",
        &cache.get_bind_group_layout(&pipelines.layout),
        &entries,
    );
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("world"),
        color_attachments: &[Some(target.get_color_attachment())],
        ..default()
    });
    pass.set_viewport(rect.min.x, rect.min.y, rect.width(), rect.height(), 0.0, 1.0);
    pass.set_bind_group(0, &bindings, &[]);
    pass.set_render_pipeline(cell_pipeline);
    pass.draw(0..3, 0..1);
    pass.set_render_pipeline(fish_pipeline);
    pass.set_vertex_buffer(0, instances.slice(..));
    pass.draw(0..3 + frame.uniform.get().shaped_fish, 0..fish.count);
}
