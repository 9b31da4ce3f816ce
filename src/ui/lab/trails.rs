//! Draws where the fish have been.

use bevy::prelude::*;
use bevy_egui::egui;

use crate::ui::canvas::Canvas;
use crate::ui::playback::WorldReplaced;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::theme;
use crate::view::look::Trails;

pub(super) fn plugin(app: &mut App) {
    Trails::follow(app.world_mut());
    app.add_observer(|_: On<WorldReplaced>, mut trails: ResMut<Trails>| *trails = default());
}

pub(super) fn paint(canvas: Res<Canvas>, settings: Res<PlayerSettings>, trails: Res<Trails>) {
    if !settings.view.trails {
        return;
    }
    let mut mesh = egui::Mesh::default();
    for (ends, opacity) in trails.pieces(canvas.viewport.region) {
        let [from, to] = ends.map(|place| canvas.viewport.to_screen(place));
        let aside = (to - from).normalized().rot90() * 0.7;
        let faded = theme::rgb(Trails::COLOUR).gamma_multiply(opacity);
        let first = mesh.vertices.len() as u32;
        for corner in [from - aside, from + aside, to - aside, to + aside] {
            mesh.colored_vertex(corner, faded);
        }
        mesh.add_triangle(first, first + 1, first + 2);
        mesh.add_triangle(first + 1, first + 2, first + 3);
    }
    canvas.painter.add(mesh);
}
