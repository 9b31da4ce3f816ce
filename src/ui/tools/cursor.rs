//! Outlines the tool's reach at the pointer, and shades the cells that a tool is about to change.

use std::ops::Range;

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Shape};

use super::clipboard::Clipboard;
use super::gesture::Gesture;
use super::pen::{Brushes, Palette};
use super::stir;
use super::table::{ToolInfo, ToolOption};
use crate::sand::{Materials, Tip};
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, is_not_capturing, outline_strokes};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage, theme};

const DIAMOND: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
const SQUARE: [Vec2; 4] = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, outline_reach.run_if(is_not_capturing).in_set(Stage::Cursor));
}

fn outline_reach(
    canvas: Res<Canvas>,
    gesture: Res<Gesture>,
    clipboard: Res<Clipboard>,
    settings: Res<PlayerSettings>,
    brushes: Brushes,
) {
    let Some(pointer) = canvas.hover.filter(|_| !clipboard.is_pasting) else { return };
    let viewport = canvas.viewport;
    let centre = viewport.region.centre_of(viewport.cell_under(pointer));
    let radius = settings.brush_radius();
    let circle = |centre, radius: f32| {
        let radius = radius * viewport.points_per_unit();
        outline_strokes().map(|stroke| Shape::circle_stroke(centre, radius, stroke))
    };
    let polygon = |corners: [Vec2; 4]| {
        let corners = corners.map(|corner| viewport.to_screen(centre + corner * radius));
        outline_strokes().map(|stroke| Shape::closed_line(corners.to_vec(), stroke))
    };
    let tool = gesture.stroke.map_or(settings.tools.selected, |stroke| stroke.tool);
    let info = ToolInfo::of(tool);
    // A device that has no brush shows its own outline under the pointer.
    let previews_itself = tool.device_kind().is_some_and(|kind| !kind.takes_material);
    if info.offers(ToolOption::Reach) {
        canvas.painter.extend(circle(pointer, settings.in_force().flock.cursor.radius));
    } else if tool == Tool::Stir {
        let radius = stir::radius(&settings) / viewport.region.cells_per_unit;
        canvas.painter.extend(circle(pointer, radius));
    } else if info.offers(ToolOption::Size) && !brushes.fills(tool) && !previews_itself {
        canvas.painter.extend(match brushes.of(tool).map(|brush| brush.tip) {
            Some(Tip::Diamond) => polygon(DIAMOND),
            Some(Tip::Square) => polygon(SQUARE),
            Some(Tip::Round) => circle(viewport.to_screen(centre), radius),
            None => circle(pointer, radius),
        });
    }
}

/// The chosen material's colour, made translucent for previews.
pub(super) fn preview_colour(materials: &Materials, palette: &Palette) -> Color32 {
    theme::rgb(materials[palette.material].colour(200)).gamma_multiply(0.7)
}

/// Shades runs of cells. Each run is a row's `y` and a range of `x`.
pub(super) fn shade(
    canvas: &Canvas,
    runs: impl IntoIterator<Item = (i32, Range<i32>)>,
    colour: Color32,
) {
    let mut mesh = egui::Mesh::default();
    for (y, xs) in runs {
        let rect = canvas.viewport.area_on_screen(IRect::new(xs.start, y, xs.end, y + 1));
        if !xs.is_empty() && rect.intersects(canvas.viewport.visible) {
            mesh.add_colored_rect(rect, colour);
        }
    }
    canvas.painter.add(mesh);
}
