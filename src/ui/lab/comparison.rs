//! A small world that a lesson runs beside the real one, with one setting changed.

use std::num::NonZeroUsize;

use bevy::prelude::IRect;
use bevy_egui::egui::{self, Align2, Color32, Mesh, Painter, StrokeKind};

use crate::Simulation;
use crate::lab::Measures;
use crate::sand::{Grid, Materials};
use crate::scene::devices::Spout;
use crate::scene::{Scene, Setting};
use crate::text::phrase;
use crate::ui::canvas::{Camera, Viewport, caption, plumb_lines};
use crate::ui::shell::{Localise, theme};

const MAX_TICKS_PER_FRAME: u64 = 200;

pub(super) struct Comparison {
    /// The setting in which it differs.
    pub setting: &'static Setting,
    scene: Scene,
    simulation: Simulation,
    tick: u64,
}

impl Comparison {
    pub(super) fn new(scene: Scene, setting: &'static Setting) -> Self {
        let simulation = Simulation::new(&scene).with_threads(NonZeroUsize::MIN);
        Self { setting, scene, simulation, tick: 0 }
    }

    /// Runs ticks until it reaches the real world's tick. It starts again if that has gone back.
    pub(super) fn catch_up(&mut self, tick: u64) {
        if tick < self.tick {
            *self = Self::new(self.scene.clone(), self.setting);
        }
        for _ in 0..(tick - self.tick).min(MAX_TICKS_PER_FRAME) {
            self.simulation.tick();
            self.tick += 1;
        }
    }

    pub(super) fn paint(&self, painter: &Painter, space: egui::Rect) {
        let settings = self.scene.settings;
        let viewport =
            Camera::default().viewport(settings.region(), space, painter.pixels_per_point());
        // The cells are a mesh, because a texture that changes in every frame reaches the GPU late.
        let mut mesh = Mesh::default();
        mesh.add_colored_rect(viewport.rect, Color32::BLACK);
        let materials = self.simulation.world.resource::<Materials>();
        for (at, cell) in self.simulation.world.resource::<Grid>().occupied() {
            let colour = theme::rgb(materials[cell.material].colour(cell.shade));
            mesh.add_colored_rect(viewport.area_on_screen(IRect::from_corners(at, at + 1)), colour);
        }
        painter.add(mesh);
        let border = painter.ctx().global_style().visuals.widgets.noninteractive.bg_stroke;
        painter.rect_stroke(viewport.rect, 0.0, border, StrokeKind::Outside);
        plumb_lines(painter, viewport, &self.scene.devices);
        let lean = lean(&self.scene, &self.simulation.measures());
        label(painter, viewport, &self.setting.show(settings), lean);
    }
}

/// How many cells the sand's centre lies to the right of its spout. It is NaN if there is no sand
/// or no spout.
pub(super) fn lean(scene: &Scene, measures: &Measures) -> f64 {
    scene
        .devices
        .of::<Spout>()
        .next()
        .map_or(f64::NAN, |spout| measures.sand_x - f64::from(spout.at.x))
}

/// Writes under a world which value of the setting it has, and how far its pile leans.
pub(super) fn label(painter: &Painter, viewport: Viewport, value: &str, lean: f64) {
    let side = match lean {
        0.05.. => "lab-leans-right",
        ..=-0.05 => "lab-leans-left",
        _ => "lab-upright",
    };
    let context = painter.ctx();
    let mut text = context.say(format!("choice-{value}"));
    if !lean.is_nan() {
        text.push('\n');
        text += &context.say(phrase(side).with("cells", format!("{:.1}", lean.abs())));
    }
    let top = (viewport.visible.bottom() + 4.0).min(viewport.space.bottom() - 36.0);
    let at = egui::pos2(viewport.visible.center().x, top);
    caption(painter, Align2::CENTER_TOP, at, text, Color32::WHITE);
}
