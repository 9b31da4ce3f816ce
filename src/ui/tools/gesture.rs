//! Turns the pointer's presses and movements into strokes, which the tools observe.
//!
//! It reads every pointer event rather than one place a frame, so a quick curve stays a curve and
//! a click shorter than a frame still counts.

use bevy::prelude::*;
use bevy_egui::egui::{self, PointerButton, Pos2};

use super::clipboard::Clipboard;
use super::paste;
use crate::edit::LoadedScene;
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, CanvasState};
use crate::ui::input::Action;
use crate::ui::playback::WorldReplaced;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, RootUi, Stage};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gesture>()
        .add_systems(
            InterfacePass,
            (follow_pointer, paste::follow_pointer).chain().in_set(Stage::Gestures),
        )
        .add_observer(cancel)
        .add_observer(|_: On<WorldReplaced>, mut gesture: ResMut<Gesture>| gesture.stroke = None);
}

/// What the pointer is doing to the world.
#[derive(Resource, Default)]
pub(crate) struct Gesture {
    pub stroke: Option<Stroke>,
}

/// One drag of a tool, from a press on the world to its release.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    /// The tool that acts. For the right button it is Erase, whichever tool is selected.
    pub tool: Tool,
    /// The cell where it began.
    pub start: IVec2,
    /// The cell that it has reached.
    pub end: IVec2,
    /// Where the pointer is on the screen.
    pub place: Pos2,
    selected: Tool,
    button: PointerButton,
}

impl Stroke {
    /// Whether it is made with the right button, which adds nothing.
    pub(super) fn only_removes(self) -> bool {
        self.button == PointerButton::Secondary
    }

    /// The cells between its ends, both included.
    pub(super) fn area(self) -> IRect {
        IRect::from_corners(self.start.min(self.end), self.start.max(self.end) + 1)
    }
}

/// Triggered by any press on the world, including one that pastes.
#[derive(Event)]
pub(crate) struct CanvasPressed;

#[derive(Event, Deref)]
pub(crate) struct StrokeStarted(Stroke);

/// The cells that a stroke has gone through since the last such event.
#[derive(Event)]
pub(super) struct StrokeMoved {
    pub tool: Tool,
    pub path: Vec<IVec2>,
}

/// Triggered when a stroke's button is released, but not when the stroke is cancelled.
#[derive(Event, Deref)]
pub(super) struct StrokeEnded(Stroke);

fn follow_pointer(
    root: Res<RootUi>,
    canvas: Res<Canvas>,
    settings: Res<PlayerSettings>,
    mut gesture: ResMut<Gesture>,
    mut canvas_state: ResMut<CanvasState>,
    clipboard: Res<Clipboard>,
    scene: Res<LoadedScene>,
    mut commands: Commands,
) {
    use PointerButton::{Primary, Secondary};
    let selected = settings.tools.selected;
    gesture.stroke.take_if(|stroke| canvas.is_covered || stroke.selected != selected);
    // A frame's whole path is sent as one event, because each edit costs a pass over the fish.
    let mut path = Vec::new();
    for event in canvas.events.iter().cloned() {
        match (event, gesture.stroke) {
            (egui::Event::PointerButton { pos, button, pressed: true, .. }, None)
                if matches!(button, Primary | Secondary) && canvas.takes_press_at(pos) =>
            {
                // Where a challenge has no eraser, the right button still takes back what its tool has placed.
                let only_removes = !scene.0.allows_tool(Tool::Erase)
                    && selected.device_kind().is_some_and(|kind| kind.place.is_some());
                let tool = if button == Primary || only_removes { selected } else { Tool::Erase };
                if clipboard.is_pasting || !scene.0.allows_tool(tool) {
                    continue;
                }
                commands.trigger(CanvasPressed);
                let cell = canvas.viewport.cell_under(pos);
                let stroke = Stroke { tool, start: cell, end: cell, place: pos, selected, button };
                gesture.stroke = Some(stroke);
                path = vec![cell];
                commands.trigger(StrokeStarted(stroke));
            }
            (egui::Event::PointerMoved(place), Some(stroke)) => {
                let end = canvas.viewport.cell_under(place);
                gesture.stroke = Some(Stroke { place, end, ..stroke });
                if end != stroke.end {
                    path.extend([stroke.end, end]);
                    path.dedup();
                }
            }
            (egui::Event::PointerButton { button, pressed: false, .. }, Some(stroke))
                if button == stroke.button =>
            {
                gesture.stroke = None;
                report_path(&mut commands, stroke, std::mem::take(&mut path));
                commands.trigger(StrokeEnded(stroke));
            }
            (egui::Event::WindowFocused(false), _) => gesture.stroke = None,
            _ => {}
        }
    }
    if let Some(stroke) = gesture.stroke {
        report_path(&mut commands, stroke, path);
    }
    let is_held =
        |button| canvas.is_key_down || root.input(|input| input.pointer.button_down(button));
    gesture.stroke.take_if(|stroke| !is_held(stroke.button));
    canvas_state.has_stroke = gesture.stroke.is_some();
}

fn report_path(commands: &mut Commands, stroke: Stroke, path: Vec<IVec2>) {
    if !path.is_empty() {
        commands.trigger(StrokeMoved { tool: stroke.tool, path });
    }
}

fn cancel(action: On<Action>, mut gesture: ResMut<Gesture>, mut commands: Commands) {
    if *action == Action::Cancel && gesture.stroke.take().is_none() {
        commands.trigger(Action::Deselect);
    }
}
