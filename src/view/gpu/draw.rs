//! The render pass that draws the world under the panels.

use bevy::core_pipeline::core_2d::main_transparent_pass_2d;
use bevy::core_pipeline::{Core2d, Core2dSystems};
use bevy::prelude::*;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::view::{ExtractedView, ViewTarget};

use super::cells::CellTextures;
use super::crowd::CrowdBuffers;
use super::fish::FishBuffer;
use super::flow::FlowBuffers;
use super::frame::FrameData;
use super::instances::InstanceBuffer;
use super::light::{DistanceTexture, UploadedLight};
use super::pipelines::{Pipelines, Shaders};
use super::regions::Regions;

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
    lighting: Res<UploadedLight>,
    distance: Res<DistanceTexture>,
    regions: Res<Regions>,
    crowd: Res<CrowdBuffers>,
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
    let Some(uniform) = frame.uniform.binding() else { return };
    let Some(cells) = &textures.cells else { return };
    let Some(palette) = &textures.palette else { return };
    let Some(lighting) = &lighting.0 else { return };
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
        // Any texture can stand in for one that this frame does not read.
        &distance.0.as_ref().unwrap_or(&lighting.light).view,
        &crowd.density.as_ref().unwrap_or(&lighting.light).view,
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
    // A pipeline that is still being compiled draws nothing.
    let mut draw = |pipeline, buffer: Option<&'_ InstanceBuffer>, vertices: u32, instances: u32| {
        let Some(pipeline) =
            cache.get_render_pipeline(pipeline).filter(|_| vertices * instances > 0)
        else {
            return;
        };
        let pass = pass.wgpu_pass();
        pass.set_bind_group(0, &*bindings, &[]);
        pass.set_pipeline(pipeline);
        if let Some(buffer) = buffer.and_then(|it| it.buffer.as_ref()) {
            pass.set_vertex_buffer(0, *buffer.slice(..));
        }
        pass.draw(0..vertices, 0..instances);
    };
    let look = frame.uniform.get();
    if look.is_lit == 0 {
        draw(pipelines.plain, None, 3, 1);
    } else {
        for (&pipeline, regions) in
            pipelines.lit[usize::from(look.has_murk())].iter().zip(&regions.0)
        {
            draw(pipeline, Some(regions), 4, regions.count);
        }
    }
    if crowd.density.is_some() {
        draw(pipelines.density, None, 3, 1);
        draw(pipelines.streaks, Some(&crowd.streaks), 4, crowd.streaks.count);
    }
    if frame.has_halos {
        draw(pipelines.halos, Some(&fish.instances), 4, fish.instances.count);
    }
    draw(pipelines.specks, Some(&fish.specks), fish.specks.count, 1);
    draw(pipelines.fish, Some(&fish.instances), 3 + look.shaped_fish, fish.instances.count);
    draw(pipelines.sprites, Some(&flow.sprites), 4, flow.sprites.count);
}
