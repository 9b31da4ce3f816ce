//! Tells one finger, which uses the tool, from two, which pan and zoom.

use bevy::prelude::{App, IntoScheduleConfigs, Local, PreUpdate, Single};
use bevy_egui::egui::{Event, Modifiers, PointerButton, Pos2, Rect, TouchId, TouchPhase, Ui};
use bevy_egui::{EguiInput, EguiPreUpdateSet};

use super::camera::Camera;
use super::swipe;
use super::viewport::Viewport;

/// How many seconds a finger must stay down before it draws. Two fingers never land at the same
/// instant, so the first waits to see whether a second follows.
const WAIT_FOR_SECOND: f64 = 0.12;
/// A finger that has moved this many points draws without waiting for a second one.
const SLOP: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    let before_egui = (release_cancelled, swipe::scroll_panels, linger_after_tap)
        .chain()
        .after(EguiPreUpdateSet::ProcessInput)
        .before(EguiPreUpdateSet::BeginPass);
    app.add_systems(PreUpdate, before_egui);
}

/// Releases the pointer's button when the system cancels a touch. `bevy_egui` leaves the button
/// down, and a slider would stay held.
fn release_cancelled(mut input: Single<&mut EguiInput>) {
    let events = &mut input.0.events;
    let cancelled = events.iter().find_map(|event| match *event {
        Event::Touch { phase: TouchPhase::Cancel, pos, .. } => Some(pos),
        _ => None,
    });
    if let Some(pos) = cancelled {
        let button = PointerButton::Primary;
        events.push(Event::PointerButton {
            pos,
            button,
            pressed: false,
            modifiers: Modifiers::NONE,
        });
        events.push(Event::PointerGone);
    }
}

/// Delays the `PointerGone` event of a lifted finger by one frame. egui closes a submenu after a
/// click only if the pointer is still on it.
fn linger_after_tap(mut input: Single<&mut EguiInput>, mut has_lifted: Local<bool>) {
    let events = &mut input.0.events;
    let lifts = events.iter().any(|it| matches!(it, Event::Touch { phase: TouchPhase::End, .. }));
    let had_lifted = *has_lifted;
    *has_lifted = lifts && events.contains(&Event::PointerGone);
    if *has_lifted {
        events.retain(|event| *event != Event::PointerGone);
    }
    if had_lifted {
        events.insert(0, Event::PointerGone);
    }
}

/// The fingers on the screen, and the first one's press while it waits for a second.
#[derive(Default)]
pub(super) struct Fingers {
    down: Vec<TouchId>,
    held_back: Option<Press>,
    /// Whether the tool is off. That starts with a second finger or a cancelled touch, and lasts
    /// until every finger has lifted.
    pub is_tool_blocked: bool,
}

struct Press {
    event: Event,
    place: Pos2,
    time: f64,
}

impl Fingers {
    pub(super) fn are_down(&self) -> bool {
        !self.down.is_empty()
    }

    /// Returns this pass's events for the tools. A finger's press is held back until it is clear
    /// that no second finger follows.
    pub(super) fn events_for_tools(&mut self, ui: &Ui) -> Vec<Event> {
        self.is_tool_blocked &= self.are_down();
        let time = ui.input(|input| input.time);
        let mut passed = Vec::new();
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::Touch { id, phase, .. } => self.note(id, phase),
                Event::PointerButton { pos, pressed: true, .. } if self.are_down() => {
                    self.held_back = Some(Press { event, place: pos, time });
                }
                Event::PointerMoved(place)
                    if self
                        .held_back
                        .as_ref()
                        .is_some_and(|it| it.place.distance(place) < SLOP) => {}
                Event::PointerMoved(_) | Event::PointerButton { .. } => {
                    passed.extend(self.held_back.take().map(|press| press.event));
                    passed.push(event);
                }
                _ => passed.push(event),
            }
        }
        let has_waited = |press: &mut Press| time - press.time >= WAIT_FOR_SECOND;
        passed.extend(self.held_back.take_if(has_waited).map(|press| press.event));
        passed
    }

    fn note(&mut self, id: TouchId, phase: TouchPhase) {
        self.down.retain(|&other| other != id);
        if matches!(phase, TouchPhase::Start | TouchPhase::Move) {
            self.down.push(id);
        }
        if self.down.len() > 1 || phase == TouchPhase::Cancel {
            self.is_tool_blocked = true;
            self.held_back = None;
        }
    }
}

/// Pans and zooms with a two-finger gesture that began in `area`, so that the same part of the
/// world stays between the fingers.
pub(super) fn zoom_and_pan(ui: &Ui, camera: &mut Camera, viewport: Viewport, area: Rect) {
    if let Some(pinch) = ui.multi_touch().filter(|pinch| area.contains(pinch.start_pos)) {
        camera.zoom_at(viewport, pinch.center_pos - pinch.translation_delta, pinch.zoom_delta);
        let zoomed = camera.viewport(viewport.region, viewport.space, ui.pixels_per_point());
        camera.pan(zoomed, pinch.translation_delta);
    }
}
