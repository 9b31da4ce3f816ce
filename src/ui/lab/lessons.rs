//! A lesson in progress: its sentence above the world, and the worlds that run beside that.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bevy::prelude::{IRect, World};
use bevy_egui::egui::{self, Align2, Button, Color32, Mesh, Panel, Rect, RichText, Ui};
use egui_phosphor::regular as icon;

use crate::Simulation;
use crate::edit::Edit;
use crate::lab::{Lesson, Measures};
use crate::sand::{Grid, Materials};
use crate::scene::{Scene, SceneError, Setting};
use crate::ui::camera::{Camera, Lens};
use crate::ui::captions::{caption, plumb_lines};
use crate::ui::{Controls, Readout, theme};

/// The most ticks that a world beside the first catches up in a frame.
const CATCH_UP: u64 = 200;

/// Where the player is in a lesson.
pub(in crate::ui) struct Tour {
    lesson: Lesson,
    step: usize,
    scene: Arc<Scene>,
    companions: Vec<Companion>,
}

/// A small world that keeps in step with the real one, to be compared with it.
struct Companion {
    /// The setting in which it differs.
    setting: &'static Setting,
    scene: Scene,
    simulation: Simulation,
    tick: u64,
}

/// Opens a step's world, as any scene is opened.
pub(in crate::ui) fn go_to(controls: &mut Controls, lesson: Lesson, step: usize) {
    let companion = |change: &String| {
        let scene = lesson.scene(&lesson.steps[step], std::slice::from_ref(change))?;
        let setting = Setting::named(change.split('=').next().unwrap_or_default())?;
        Ok(Companion { setting, simulation: start(&scene), scene, tick: 0 })
    };
    let companions: Result<_, SceneError> =
        lesson.steps[step].beside.iter().map(companion).collect();
    match companions.and_then(|all| Ok((all, Arc::new(lesson.scene(&lesson.steps[step], &[])?)))) {
        Ok((companions, scene)) => {
            controls.open(scene.clone());
            (controls.camera, controls.preferences.has_seen_hint) = (Camera::default(), true);
            controls.tour = Some(Tour { lesson, step, scene, companions });
        }
        Err(error) => controls.notices.fail(error),
    }
}

fn start(scene: &Scene) -> Simulation {
    Simulation::new(scene).with_threads(NonZeroUsize::MIN)
}

impl Tour {
    /// A lesson ends when any other world takes the place of its own.
    pub(in crate::ui) fn shows(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.scene, scene)
    }

    /// The part of the canvas that is left for the real world.
    pub(in crate::ui) fn first_column(&self, canvas: Rect) -> Rect {
        canvas.with_max_x(canvas.left() + canvas.width() / (self.companions.len() + 1) as f32)
    }
}

pub(in crate::ui) fn show_bar(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let Some(tour) = &controls.tour else { return };
    let (step, steps) = (tour.step, tour.lesson.steps.len());
    let is_over = tour.lesson.steps[step].replay.is_some_and(|last| readout.tick >= last);
    let (mut wanted, mut ends) = (step, false);
    Panel::top("lesson").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        egui::Sides::new().shrink_left().truncate().show(
            ui,
            |ui| {
                let title = format!(
                    "{} {}: {} of {steps}",
                    icon::GRADUATION_CAP,
                    tour.lesson.title,
                    step + 1
                );
                ui.label(RichText::new(title).color(theme::ACCENT))
            },
            |ui| {
                ends = ui.button(if step + 1 < steps { "Leave" } else { "Done" }).clicked();
                let next = Button::new("Next").selected(step + 1 < steps);
                wanted += usize::from(ui.add_enabled(step + 1 < steps, next).clicked());
                wanted -= usize::from(ui.add_enabled(step > 0, Button::new("Back")).clicked());
            },
        );
        ui.label(RichText::new(&tour.lesson.steps[step].text).size(15.0).color(Color32::WHITE));
    });
    if ends {
        controls.tour = None;
        controls.notices.tell("This world is yours to play with. The menu beside File has others.");
    } else if wanted != step {
        go_to(controls, tour.lesson.clone(), wanted);
    } else if is_over && !controls.paused && tour.shows(&controls.scene) {
        controls.edit_further(Edit::Reset(controls.in_force()));
    }
}

/// Draws the worlds beside the real one, and under each what sets it apart and how far it leans.
pub(in crate::ui) fn paint_companions(
    ui: &Ui,
    controls: &mut Controls,
    readout: &Readout,
    lens: Lens,
    column: f32,
) {
    let Some(tour) = &mut controls.tour else { return };
    let label = |lens: Lens, value: String, lean: f64| {
        let side = if lean.abs() < 0.05 {
            ""
        } else if lean > 0.0 {
            " right"
        } else {
            " left"
        };
        let text = format!("{value}\noff by {:.1}{side}", lean.abs());
        caption(
            ui.painter(),
            Align2::CENTER_TOP,
            egui::pos2(
                lens.visible.center().x,
                (lens.visible.bottom() + 4.0).min(lens.space.bottom() - 36.0),
            ),
            text,
            Color32::WHITE,
        );
    };
    let lean = |scene: &Scene, measures: &Measures| {
        let spout = scene.spouts.first().filter(|_| measures.sand_x > 0.0);
        spout.map_or(0.0, |spout| measures.sand_x - f64::from(spout.at.x))
    };
    if let Some(first) = tour.companions.first() {
        label(
            lens,
            first.setting.show(controls.settings),
            lean(&tour.scene, &controls.notebook.latest),
        );
    }
    for (nth, companion) in (1_u8..).zip(&mut tour.companions) {
        if readout.tick < companion.tick {
            (companion.simulation, companion.tick) = (start(&companion.scene), 0);
        }
        for _ in 0..(readout.tick - companion.tick).min(CATCH_UP) {
            companion.simulation.tick();
            companion.tick += 1;
        }
        let space = lens.space.translate(egui::vec2(column * f32::from(nth), 0.0));
        let lens =
            Camera::default().lens(companion.scene.settings.region(), space, ui.pixels_per_point());
        paint_cells(ui, lens, &companion.simulation.world);
        ui.painter().rect_stroke(
            lens.rect,
            0.0,
            ui.visuals().widgets.noninteractive.bg_stroke,
            egui::StrokeKind::Outside,
        );
        plumb_lines(ui.painter(), lens, &companion.scene.spouts);
        let value = companion.setting.show(companion.scene.settings);
        label(lens, value, lean(&companion.scene, &companion.simulation.measures()));
    }
}

/// As a mesh, because a texture that changes in every frame never reaches the GPU in time.
fn paint_cells(ui: &Ui, lens: Lens, world: &World) {
    let (mut mesh, materials) = (Mesh::default(), world.resource::<Materials>());
    mesh.add_colored_rect(lens.rect, Color32::BLACK);
    for (at, cell) in world.resource::<Grid>().occupied() {
        let colour = theme::rgb(materials[cell.material].colour(cell.shade));
        mesh.add_colored_rect(lens.area_on_screen(IRect::from_corners(at, at + 1)), colour);
    }
    ui.painter().add(mesh);
}
