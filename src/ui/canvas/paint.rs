//! Small drawings that several overlays share.

use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, Rect, Shape, Stroke, StrokeKind};

use super::viewport::Viewport;
use crate::scene::devices::{Devices, Spout};
use crate::ui::shell::theme;

/// Draws text on a dark background, and returns the background's rectangle.
pub(crate) fn caption(
    painter: &Painter,
    anchor: Align2,
    at: Pos2,
    text: impl Into<String>,
    colour: Color32,
) -> Rect {
    let text = painter.layout_no_wrap(text.into(), theme::BODY, colour);
    let plate = anchor.anchor_size(at, text.size() + egui::vec2(12.0, 4.0));
    painter.rect_filled(plate, 4.0, Color32::from_black_alpha(246));
    painter.galley(plate.min + egui::vec2(6.0, 2.0), text, colour);
    plate
}

/// Draws a vertical line under each spout, which shows whether a pile leans to one side.
pub(crate) fn plumb_lines(painter: &Painter, viewport: Viewport, devices: &Devices) {
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(90));
    for spout in devices.of::<Spout>().take(8) {
        let top = viewport.visible.clamp(viewport.to_screen(viewport.region.centre_of(spout.at)));
        let line = [top, egui::pos2(top.x, viewport.visible.bottom())];
        painter.extend(Shape::dashed_line(&line, stroke, 4.0, 6.0));
    }
}

/// A wide dark stroke and a thin light one. Drawn in this order, they show on any background.
pub(crate) fn outline_strokes() -> [Stroke; 2] {
    [
        Stroke::new(3.0, Color32::from_black_alpha(110)),
        Stroke::new(1.2, Color32::from_white_alpha(190)),
    ]
}

pub(crate) fn outline(painter: &Painter, rect: Rect) {
    let frame = |stroke| Shape::rect_stroke(rect, 0.0, stroke, StrokeKind::Middle);
    painter.extend(outline_strokes().map(frame));
}
