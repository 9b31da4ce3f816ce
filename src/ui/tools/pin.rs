//! The Pin tool, whose click pins a body or pulls a pin out. This also draws the pins' heads.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32};

use super::gesture::StrokeStarted;
use super::loose::NOTHING_LOOSE;
use crate::bodies::Bodies;
use crate::edit::Edit;
use crate::scene::Tool;
use crate::ui::canvas::Canvas;
use crate::ui::playback::Requests;
use crate::ui::shell::{InterfacePass, Notices, Stage};

/// The radius of a pin's head, in cells.
const HEAD_RADIUS: f32 = 2.0;
/// The smallest and the largest radius of a pin's head on the screen, in points.
const HEAD_POINTS: [f32; 2] = [2.5, 9.0];
const BRASS: Color32 = Color32::from_rgb(235, 196, 96);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(toggle).add_systems(InterfacePass, paint_heads.in_set(Stage::Markings));
}

fn toggle(
    stroke: On<StrokeStarted>,
    bodies: Res<Bodies>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    let at = stroke.start;
    if stroke.tool != Tool::Pin {
        return;
    }
    if bodies.has_pin_near(at) {
        requests.edit(Edit::Unpin(at));
    } else if bodies.within_reach(at).is_some() {
        requests.edit(Edit::Pin(at));
    } else {
        notices.tell(NOTHING_LOOSE);
    }
}

fn paint_heads(canvas: Res<Canvas>, bodies: Res<Bodies>) {
    let viewport = canvas.viewport;
    let cells_per_unit = viewport.region.cells_per_unit;
    let [least, most] = HEAD_POINTS;
    let radius = (HEAD_RADIUS * viewport.points_per_unit() / cells_per_unit).clamp(least, most);
    for pin in bodies.pins() {
        let border = egui::Stroke::new(1.0, Color32::BLACK);
        canvas.painter.circle(viewport.to_screen(pin / cells_per_unit), radius, BRASS, border);
    }
}
