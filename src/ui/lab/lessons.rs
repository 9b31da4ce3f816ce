//! The lesson in progress: its steps, and its bar above the world.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, Color32, Panel, RichText, Sides};

use super::comparison::{self, Comparison};
use super::life_plots::ChosenLifePlots;
use super::measurements::Measurements;
use super::own_world::OwnWorld;
use crate::edit::{Edit, LoadedScene};
use crate::lab::Lesson;
use crate::scene::{Scene, SceneError, Setting};
use crate::text::phrase;
use crate::tick::Clock;
use crate::ui::canvas::{Canvas, CanvasState};
use crate::ui::files::LessonScenes;
use crate::ui::hints::Hints;
use crate::ui::inspect::Inspector;
use crate::ui::playback::{Playback, Requests, WorldReplaced};
use crate::ui::session::{OpenScene, PlayerSettings};
use crate::ui::shell::{InterfacePass, Localise, RootUi, Stage, icon, report, theme};
use crate::ui::storage::{Queue, Storage};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Lessons(Lesson::all()))
        .add_observer(start)
        .add_observer(end_with_its_world)
        .add_systems(InterfacePass, update_other_modules.in_set(Stage::Prepare));
}

/// Every lesson, in the order of the menu.
#[derive(Resource, Deref)]
pub(crate) struct Lessons(Vec<Lesson>);

/// An event that starts a lesson at a step, by opening that step's scene.
#[derive(Event, Clone)]
pub(crate) struct StartLesson {
    pub lesson: Lesson,
    pub step: usize,
}

/// The lesson in progress. The resource exists only during a lesson.
#[derive(Resource)]
pub(crate) struct ActiveLesson {
    lesson: Lesson,
    step: usize,
    scene: Arc<Scene>,
    /// The step's scene with each of the values that its sliders have been given.
    reruns: Vec<Arc<Scene>>,
    comparisons: Vec<Comparison>,
    own_world: Option<OwnWorld>,
}

impl ActiveLesson {
    fn prepare(StartLesson { lesson, step }: StartLesson) -> Result<Self, SceneError> {
        let compare = |change: &String| {
            let scene = lesson.scene(&lesson.steps[step], std::slice::from_ref(change))?;
            Ok(Comparison::new(
                scene,
                Setting::named(change.split('=').next().unwrap_or_default())?,
            ))
        };
        let comparisons =
            lesson.steps[step].beside.iter().map(compare).collect::<Result<_, SceneError>>()?;
        let scene = lesson.scene(&lesson.steps[step], &[])?.into();
        Ok(Self { lesson, step, scene, reruns: Vec::new(), comparisons, own_world: None })
    }

    fn is_about(&self, scene: &Arc<Scene>) -> bool {
        self.reruns.iter().chain([&self.scene]).any(|own| own.is_same_as(scene))
    }
}

/// Lets the lesson in progress, if there is one, go on in a scene that a slider has made from its own.
pub(super) fn go_on_in(scene: &Arc<Scene>, world: &mut World) {
    if let Some(mut active) = world.get_resource_mut::<ActiveLesson>() {
        active.reruns.push(scene.clone());
        world.resource_mut::<LessonScenes>().add(scene);
    }
}

fn start(start: On<StartLesson>, storage: Res<Storage>) {
    let start = start.event().clone();
    storage.spawn(
        Queue::Read,
        |_| ActiveLesson::prepare(start),
        |prepared, world| {
            let Some(mut active) = report("failure-open", prepared, world) else { return };
            let kept = world.remove_resource::<ActiveLesson>().and_then(|before| before.own_world);
            active.own_world = Some(kept.unwrap_or_else(|| OwnWorld::put_aside(world)));
            world.resource_mut::<LessonScenes>().add(&active.scene);
            world.trigger(OpenScene(active.scene.clone()));
            let plot = active.lesson.steps[active.step].plot.clone();
            world.insert_resource(ChosenLifePlots([plot, None]));
            world.insert_resource(active);
        },
    );
}

/// Ends the lesson when another scene replaces the lesson's own.
fn end_with_its_world(
    _: On<WorldReplaced>,
    active: If<Res<ActiveLesson>>,
    scene: Res<LoadedScene>,
    mut commands: Commands,
) {
    if !active.is_about(&scene.0) {
        commands.remove_resource::<ActiveLesson>();
    }
}

fn update_other_modules(
    active: Option<Res<ActiveLesson>>,
    mut canvas_state: ResMut<CanvasState>,
    mut inspector: ResMut<Inspector>,
    mut measurements: ResMut<Measurements>,
    mut hints: ResMut<Hints>,
) {
    hints.are_held_back = active.is_some();
    inspector.picks_automatically = active.is_some();
    measurements.is_wanted_by_lesson = active.is_some();
    canvas_state.extra_columns = active.map_or(0, |active| active.comparisons.len());
}

pub(super) fn show_bar(
    mut root: ResMut<RootUi>,
    active: If<Res<ActiveLesson>>,
    clock: Res<Clock>,
    playback: Res<Playback>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    mut requests: ResMut<Requests>,
    mut commands: Commands,
) {
    let lesson = &active.lesson;
    let step = &lesson.steps[active.step];
    let has_next = active.step + 1 < lesson.steps.len();
    let title = phrase("lesson-step")
        .with("title", root.say(lesson.title.clone()))
        .with("step", active.step + 1)
        .with("steps", lesson.steps.len());
    let title = format!("{} {}", icon::GRADUATION_CAP, root.say(title));
    let mut wanted = active.step;
    let mut leaves = false;
    Panel::top("lesson").frame(theme::panel_frame()).resizable(false).show(&mut root, |ui| {
        Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(RichText::new(title).color(theme::ACCENT)),
            |ui| {
                leaves = ui
                    .button(ui.say(if has_next { "button-leave" } else { "button-done" }))
                    .clicked();
                if ui
                    .add_enabled(has_next, Button::new(ui.say("button-next")).selected(has_next))
                    .clicked()
                {
                    wanted += 1;
                }
                if ui.add_enabled(active.step > 0, Button::new(ui.say("button-back"))).clicked() {
                    wanted -= 1;
                }
            },
        );
        ui.label(RichText::new(ui.say(step.text.clone())).size(15.0).color(Color32::WHITE));
    });
    let is_over = step.replay.is_some_and(|last| clock.tick >= last);
    if leaves {
        commands.remove_resource::<ActiveLesson>();
        if let Some(own_world) = active.own_world.clone() {
            requests.follow_up(|world| own_world.bring_back(world));
        }
    } else if wanted != active.step {
        commands.trigger(StartLesson { lesson: lesson.clone(), step: wanted });
    } else if is_over
        && !playback.is_paused
        && !playback.is_replaying()
        && active.is_about(&scene.0)
    {
        requests.amend(Edit::Reset(settings.in_force()));
    }
}

pub(super) fn paint_comparisons(
    If(mut active): If<ResMut<ActiveLesson>>,
    canvas: Res<Canvas>,
    clock: Res<Clock>,
    settings: Res<PlayerSettings>,
    measurements: Res<Measurements>,
) {
    let Some(first) = active.comparisons.first() else { return };
    let value = first.setting.show(settings.chosen);
    let lean = comparison::lean(&active.scene, &measurements.latest);
    comparison::label(&canvas.outer_painter, canvas.viewport, &value, lean);
    for (nth, comparison) in (1_u8..).zip(&mut active.comparisons) {
        let shift = egui::vec2(canvas.column.width() * f32::from(nth), 0.0);
        comparison.catch_up(clock.tick);
        comparison.paint(&canvas.outer_painter, canvas.viewport.space.translate(shift));
    }
}
