//! Draws where a probe or a goal measures.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Color32, Pos2, Shape, Stroke};

use super::Canvas;
use crate::bodies::Bodies;
use crate::scene::devices::probe::Site;

/// The length of the arrow that shows which way across a line is positive, in points.
const ARROW: f32 = 16.0;

/// Draws a region's outline, a line with its arrow, or a ring on a body. Returns the point beside
/// which a label belongs, unless the body is gone.
pub(crate) fn probe_site(
    canvas: &Canvas,
    site: &Site,
    bodies: &Bodies,
    colour: Color32,
) -> Option<Pos2> {
    let viewport = canvas.viewport;
    let on_screen = |cells: Vec2| viewport.to_screen(cells / viewport.region.cells_per_unit);
    let strokes = [Stroke::new(4.0, Color32::from_black_alpha(120)), Stroke::new(2.0, colour)];
    let (points, label_at) = match *site {
        Site::Body(ref name) => {
            let centre = on_screen(bodies.named(name)?.position);
            canvas.painter.extend(strokes.map(|stroke| Shape::circle_stroke(centre, 5.0, stroke)));
            return Some(centre + egui::vec2(8.0, 8.0));
        }
        Site::Region(area) => {
            let rect = viewport.area_on_screen(area).intersect(viewport.visible.shrink(1.0));
            let corners =
                [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()];
            let round = corners.into_iter().chain([rect.left_top()]);
            (rect.is_positive().then(|| round.collect())?, rect.right_top() + egui::vec2(4.0, 0.0))
        }
        Site::Line(ends) => {
            let [from, to] = ends.map(|end| on_screen(end.as_vec2()));
            let forwards = (to - from).normalized().rot90() * -ARROW;
            for stroke in strokes {
                canvas.painter.arrow(from.lerp(to, 0.5), forwards, stroke);
            }
            let upper_right = if (to.x, -to.y) > (from.x, -from.y) { to } else { from };
            (vec![from, to], upper_right + egui::vec2(4.0, 4.0))
        }
    };
    canvas.painter.extend(strokes.map(|stroke| Shape::line(points.clone(), stroke)));
    Some(label_at)
}
