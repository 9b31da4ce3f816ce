//! The part of the window that shows the world: its place, the camera and the captions.

mod area;
mod camera;
mod captions;
mod circuits;
mod corner_buttons;
mod key_pointer;
mod paint;
mod probe_site;
mod swipe;
mod touch;
mod viewport;
mod wheel;

use bevy::prelude::*;

pub(crate) use area::{Canvas, CanvasState, is_not_capturing};
pub(crate) use camera::Camera;
pub(crate) use circuits::paint_marks;
pub(crate) use paint::{caption, outline, outline_strokes, plumb_lines};
pub(crate) use probe_site::probe_site;
pub(crate) use viewport::Viewport;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        camera::plugin,
        touch::plugin,
        area::plugin,
        circuits::plugin,
        captions::plugin,
        corner_buttons::plugin,
    ));
}
