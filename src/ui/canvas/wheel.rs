//! Zooming and panning with the mouse wheel or a trackpad.

use bevy_egui::egui::{Event, MouseWheelUnit, Pos2, Ui, Vec2};

use super::camera::Camera;
use super::viewport::Viewport;

/// How many points a trackpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
const ZOOM_PER_NOTCH: f32 = 1.2;
/// The most notches that one event counts for. A free-spinning wheel can report dozens at once.
const MAX_NOTCHES: Vec2 = Vec2::splat(3.0);

/// Zooms on a pinch or on the wheel with Ctrl or Cmd, and pans on the wheel with Shift. Returns how
/// many notches the wheel turned without those keys, which resize the tool.
pub(super) fn zoom_and_pan(ui: &Ui, camera: &mut Camera, viewport: Viewport, place: Pos2) -> f32 {
    let mut plain_notches = 0.0;
    let mut events = ui.input(|input| input.events.clone()).into_iter().peekable();
    while let Some(event) = events.next() {
        // Where X11 reports the wheel as a button, each notch arrives twice: at its press and at
        // its release.
        if cfg!(target_os = "linux") && is_one_notch(&event) {
            events.next_if_eq(&event);
        }
        match event {
            Event::Zoom(factor) => camera.zoom_at(viewport, place, factor),
            Event::MouseWheel { unit, delta, modifiers, .. } => {
                let turn =
                    if unit == MouseWheelUnit::Point { delta / POINTS_PER_NOTCH } else { delta };
                let notches = turn.clamp(-MAX_NOTCHES, MAX_NOTCHES);
                if modifiers.command || modifiers.ctrl {
                    camera.zoom_at(viewport, place, ZOOM_PER_NOTCH.powf(notches.y));
                } else if modifiers.shift {
                    camera.pan(viewport, notches * POINTS_PER_NOTCH);
                } else {
                    plain_notches += notches.y;
                }
            }
            _ => {}
        }
    }
    plain_notches
}

fn is_one_notch(event: &Event) -> bool {
    matches!(event, Event::MouseWheel { unit: MouseWheelUnit::Line, delta, .. } if delta.length() == 1.0)
}
