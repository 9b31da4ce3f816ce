//! Draws the world: the cells, then instanced calls for fish and for the flow.

mod cells;
mod crowd;
mod draw;
mod failure;
mod fish;
mod flow;
mod frame;
mod instances;
mod light;
mod pipelines;
mod pose;
mod regions;
mod texture;

use bevy::prelude::*;
use bevy::render::RenderApp;

use crate::scene::Settings;
use crate::view::look;
pub(crate) use crate::view::look::{TintLevels, shown_overlay, speed_at_level, tint};
pub(crate) use failure::RenderFailure;
pub(crate) use fish::PoseFish;
pub(crate) use pose::Pose;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<WorldView>().add_systems(Startup, spawn_camera).add_plugins((
        failure::plugin,
        fish::plugin,
        flow::plugin,
    ));
    let shaders = pipelines::Shaders::load(app);
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.insert_resource(shaders).add_plugins((
            cells::render_plugin,
            light::render_plugin,
            regions::render_plugin,
            crowd::render_plugin,
            frame::render_plugin,
            fish::render_plugin,
            flow::render_plugin,
            draw::render_plugin,
        ));
    }
}

/// Where and at what moment the world is shown.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct WorldView {
    /// The picture's place in the window, in physical pixels.
    pub rect: Rect,
    /// The part of the world that it shows, in cells.
    pub cells: Rect,
    /// How far the picture is behind the latest tick, as a share of a tick.
    pub lag: f32,
    /// Whether the player wants the plain look in every scene.
    pub prefers_plain: bool,
    /// Whether the player wants less motion. Light, clouds and plants then keep still.
    pub prefers_stillness: bool,
}

impl WorldView {
    fn pixels_per_cell(&self) -> f32 {
        self.rect.width() / self.cells.width().max(1e-6)
    }

    pub(crate) fn is_lit(&self, settings: &Settings) -> bool {
        !self.prefers_plain && look::allows_light(settings)
    }
}

fn spawn_camera(mut commands: Commands) {
    // The shaders smooth their own edges.
    let camera = Camera { clear_color: Color::srgb_u8(13, 16, 22).into(), ..default() };
    commands.spawn((Camera2d, camera, Msaa::Off));
}
