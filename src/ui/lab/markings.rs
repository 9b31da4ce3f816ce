//! Marks the cells that are awake, and draws their velocities.

use bevy::prelude::*;
use bevy_egui::egui::{self, Stroke};

use crate::sand::{Grid, Materials};
use crate::ui::canvas::Canvas;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Localise, theme};
use crate::view::look::awake::{
    AWAKE_COLOUR, AWAKE_OPACITY, VELOCITY_COLOUR, awake_marks, moving_cells,
};

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    settings: Res<PlayerSettings>,
    grid: Res<Grid>,
    materials: Res<Materials>,
) {
    let viewport = canvas.viewport;
    let language = canvas.language();
    if settings.view.awake {
        let colour = theme::rgb(AWAKE_COLOUR);
        let mut mesh = egui::Mesh::default();
        for square in awake_marks(&grid, viewport.visible_cells()) {
            mesh.add_colored_rect(
                viewport.area_on_screen(square),
                colour.gamma_multiply(AWAKE_OPACITY),
            );
        }
        canvas.painter.add(mesh);
        canvas.add_to_legend(language.say("caption-awake"), colour);
    }
    if settings.view.velocities {
        // An arrow is as long as a tick's travel, but never too short to see.
        let scale = (viewport.points_per_unit() / viewport.region.cells_per_unit).max(3.0);
        let colour = theme::rgb(VELOCITY_COLOUR);
        for (at, velocity) in moving_cells(&grid, &materials, viewport.visible_cells()) {
            let from = viewport.to_screen(viewport.region.centre_of(at));
            let arrow = egui::vec2(velocity.x, -velocity.y) * scale;
            canvas.painter.arrow(from, arrow, Stroke::new(1.3, colour));
        }
        canvas.add_to_legend(language.say("caption-arrows"), colour);
    }
}
