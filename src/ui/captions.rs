//! Words and guides drawn over the world.

use bevy_egui::egui::{self, Align2, Color32, Painter, Pos2, Rect, Shape, Stroke};

use super::camera::Lens;
use super::{Controls, Readout, theme};
use crate::sand::Spout;
use crate::scene::Backdrop;

const MARGIN: f32 = 8.0;
/// Points on the heat view's scale, in degrees Celsius, with their colours in `cells.wgsl`.
const HEAT_KEY: [(i32, [u8; 3]); 6] = [
    (-50, [120, 225, 255]),
    (20, [150, 158, 176]),
    (100, [200, 70, 200]),
    (400, [255, 70, 40]),
    (900, [255, 190, 40]),
    (1500, [255, 255, 235]),
];

pub(super) fn paint(painter: &Painter, lens: Lens, controls: &Controls, readout: &Readout) {
    let inside = lens.visible.shrink(MARGIN);
    if controls.settings.view.backdrop == Backdrop::Black {
        plumb_lines(painter, lens, &readout.spouts);
    }
    if let Some(fish) = readout
        .inspected
        .as_ref()
        .filter(|_| controls.camera.follows && !controls.explains_a_fish())
    {
        painter.circle_stroke(lens.to_screen(fish.place), 18.0, Stroke::new(1.5, theme::ACCENT));
        caption(
            painter,
            Align2::LEFT_TOP,
            inside.left_top(),
            "Following a fish; F stops".into(),
            theme::ACCENT,
        );
    }
    if let Some(cell) = readout.hovered {
        let text = format!(
            "{} · {:.0} °C",
            controls.scene.materials[cell.material].name,
            cell.heat.celsius().round() + 0.0
        );
        caption(painter, Align2::LEFT_BOTTOM, inside.left_bottom(), text, Color32::WHITE);
    }
    if controls.settings.view.heat {
        let mut corner = inside.right_bottom();
        for (degrees, colour) in HEAT_KEY {
            corner.y = caption(
                painter,
                Align2::RIGHT_BOTTOM,
                corner,
                format!("{degrees} °C ⏹"),
                theme::rgb(colour),
            )
            .top()
                - 2.0;
        }
    }
    if let Some(notice) = notice(controls, readout) {
        caption(painter, Align2::RIGHT_TOP, inside.right_top(), notice, theme::WARNING);
    }
}

/// A line under each spout, to judge a pile's lean by.
pub(super) fn plumb_lines(painter: &Painter, lens: Lens, spouts: &[Spout]) {
    for spout in spouts.iter().take(8) {
        let top = lens.visible.clamp(lens.to_screen(lens.region.centre_of(spout.at)));
        let line = [top, egui::pos2(top.x, lens.visible.bottom())];
        painter.extend(Shape::dashed_line(
            &line,
            Stroke::new(1.0, Color32::from_white_alpha(90)),
            4.0,
            6.0,
        ));
    }
}

/// Why the world does not look or move as the player may expect.
fn notice(controls: &Controls, readout: &Readout) -> Option<String> {
    let side = controls.in_force().region().cells.max_element() as u32;
    if let Some(most) = readout.largest_side.filter(|&most| side > most) {
        return Some(format!("This GPU shows at most {most} cells a side. Use `shoal run`."));
    }
    if !controls.shows_panels
        && controls
            .hand
            .over
            .is_some_and(|at| at.y as f32 > 0.9 * controls.settings.size().y as f32)
    {
        return Some("F2 shows the panels".into());
    }
    if controls.paused {
        return Some("Paused".into());
    }
    readout
        .figures
        .slowed_to
        .map(|share| format!("Heavy load: running at {:.0}% speed", share * 100.0))
}

/// Text on a dark plate. Returns the plate.
pub(super) fn caption(
    painter: &Painter,
    anchor: Align2,
    at: Pos2,
    text: String,
    colour: Color32,
) -> Rect {
    let text = painter.layout_no_wrap(text, theme::BODY, colour);
    let plate = anchor.anchor_size(at, text.size() + egui::vec2(12.0, 4.0));
    painter.rect_filled(plate, 4.0, Color32::from_black_alpha(246));
    painter.galley(plate.min + egui::vec2(6.0, 2.0), text, colour);
    plate
}
