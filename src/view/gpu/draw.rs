//! The render pass that draws the world under the panels.

use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewTarget};

use super::cells::CellTextures;
use super::fish::FishBuffer;
use super::flow::FlowBuffers;
use super::frame::FrameData;
use super::light::Lighting;
use super::pipelines::{Pipelines, Shaders};

pub(super) fn render_plugin(app: &mut App) {
    app.add_systems(
        Core2d,
        draw_world.in_set(Core2dSystems::MainPass).after(main_transparent_pass_2d),
    );
}

fn draw_world(
    view: ViewQuery<(&ExtractedView, &ViewTarget)>,
    frame: Res<FrameData>,
    textures: Res<CellTextures>,
    lighting: Res<Lighting>,
    fish: Res<FishBuffer>,
    flow: Res<FlowBuffers>,
    shaders: Res<Shaders>,
    cache: Res<PipelineCache>,
    mut queued: Local<Option<Pipelines>>,
    mut context: RenderContext,
) {
    let (view, target) = view.into_inner();
    queued.take_if(|pipelines| pipelines.format != view.target_format);
    let pipelines =
        queued.get_or_insert_with(|| Pipelines::queue(&shaders, &cache, view.target_format));
    let look = if frame.uniform.get().is_lit != 0 { pipelines.lit } else { pipelines.plain };
    let Some(cell_pipeline) = cache.get_render_pipeline(look) else { return };
    let Some(fish_pipeline) = cache.get_render_pipeline(pipelines.fish) else { return };
    let Some(uniform) = frame.uniform.binding() else { return };
    let Some(cells) = &textures.cells else { return };
    let Some(palette) = &textures.palette else { return };
    let Some(lighting) = &lighting.0 else { return };
    let Some(instances) = &fish.instances.buffer else { return };
    let Some(overlay) = &flow.overlay else { return };
    // While the window shrinks, the panels' layout can be a frame older than the target.
    let rect = frame.rect.intersect(Rect::from_corners(Vec2::ZERO, view.viewport.zw().as_vec2()));
    if rect.is_empty() {
        return;
    }

    let entries = BindGroupEntries::sequential((
        uniform,
        &cells.view,
        &palette.view,
        &lighting.light.view,
        &lighting.smooth,
        &overlay.view,
        &lighting.haze.view,
        &lighting.patterns.view,
        &lighting.repeating,
    ));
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
    if fish.specks.count > 0
        && let Some(specks) = &fish.specks.buffer
        && let Some(speck_pipeline) = cache.get_render_pipeline(pipelines.specks)
    {
        pass.set_render_pipeline(speck_pipeline);
        pass.set_vertex_buffer(0, specks.slice(..));
        pass.draw(0..fish.specks.count, 0..1);
    }
    pass.set_render_pipeline(fish_pipeline);
    pass.set_vertex_buffer(0, instances.slice(..));
    pass.draw(0..3 + frame.uniform.get().shaped_fish, 0..fish.instances.count);
    if flow.sprites.count > 0
        && let Some(sprites) = &flow.sprites.buffer
        && let Some(sprite_pipeline) = cache.get_render_pipeline(pipelines.sprites)
    {
        pass.set_render_pipeline(sprite_pipeline);
        pass.set_vertex_buffer(0, sprites.slice(..));
        pass.draw(0..4, 0..flow.sprites.count);
    }
}
