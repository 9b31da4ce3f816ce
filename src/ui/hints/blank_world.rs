//! Says what to do in a world that has nothing in it yet.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align, Color32, FontId, text::LayoutJob};

use super::Hints;
use super::hand::Hand;
use crate::edit::{History, LoadedScene};
use crate::sand::Grid;
use crate::scene::Tool;
use crate::scene::devices::Devices;
use crate::ui::canvas::Canvas;
use crate::ui::session::{Baseline, FishCount, PlayerSettings};
use crate::ui::shell::{Localise, SystemWishes, theme};
use crate::ui::tools::Palette;

pub(super) fn prompt(
    canvas: Res<Canvas>,
    wishes: Res<SystemWishes>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    palette: Res<Palette>,
    hints: Res<Hints>,
    grid: Res<Grid>,
    devices: Res<Devices>,
    fish: Res<FishCount>,
    baseline: Res<Baseline>,
    history: Res<History>,
) {
    let scene = &scene.0;
    let is_untouched =
        !baseline.has_unsaved_changes(&history) && scene.paint.is_empty() && !scene.is_save();
    let is_blank =
        is_untouched && fish.0 == 0 && devices.is_empty() && grid.occupied().next().is_none();
    if !is_blank || hints.are_held_back || scene.what_to_try().is_empty() {
        return;
    }
    let world = canvas.viewport.visible;
    if hints.shown.is_none() && settings.tools.selected == Tool::Spray {
        let colour = theme::rgb(scene.materials[palette.material].colour(200));
        Hand::new(canvas.painter.clone(), *wishes).pour(world, colour);
    }
    let text = canvas.translate(scene.what_to_try());
    let job = LayoutJob::simple(
        text,
        FontId::proportional(20.0),
        Color32::WHITE,
        (world.width() - 40.0).min(460.0),
    );
    let galley = canvas.painter.layout_job(LayoutJob { halign: Align::Center, ..job });
    canvas.painter.galley(world.lerp_inside(egui::vec2(0.5, 0.62)), galley, Color32::WHITE);
}
