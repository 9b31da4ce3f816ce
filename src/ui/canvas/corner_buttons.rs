//! Buttons in the canvas's corner that zoom out again and bring back hidden panels. A player
//! without a keyboard needs them.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Area, Color32, Frame};

use super::area::{Canvas, is_not_capturing};
use super::camera::Camera;
use crate::ui::input::{Action, ActionButtons};
use crate::ui::shell::{Appearance, InterfacePass, Stage, icon};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, show.run_if(is_not_capturing).in_set(Stage::Captions));
}

fn show(
    canvas: Res<Canvas>,
    camera: Res<Camera>,
    appearance: Res<Appearance>,
    mut actions: ActionButtons,
) {
    let is_close = camera.zoom > 1.01;
    if !is_close && appearance.shows_panels {
        return;
    }
    let corner = canvas.column.right_top() + egui::vec2(-6.0, 6.0);
    let area = Area::new("corner buttons".into()).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
    area.show(canvas.painter.ctx(), |ui| {
        Frame::new().fill(Color32::from_black_alpha(150)).corner_radius(6).show(ui, |ui| {
            ui.horizontal(|ui| {
                if is_close {
                    actions.icon(ui, Action::Fit, icon::MAGNIFYING_GLASS_MINUS, false);
                }
                if !appearance.shows_panels {
                    actions.icon(ui, Action::TogglePanels, icon::LAYOUT, false);
                }
            });
        });
    });
}
