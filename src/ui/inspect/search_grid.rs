//! Draws the grid in which fish look for neighbours, and the buckets that one fish searches.

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Stroke};

use super::inspector::Inspector;
use crate::flock::Layout;
use crate::text::phrase;
use crate::ui::canvas::Canvas;
use crate::ui::session::{FishCount, PlayerSettings};
use crate::ui::shell::{Localise, theme};

/// The grid is not drawn if its lines are closer than this many points, as they would blur.
const MIN_SPACING: f32 = 4.0;

pub(super) fn paint(world: &mut World) {
    if !world.resource::<PlayerSettings>().view.search_grid {
        return;
    }
    let fish = world.resource::<FishCount>().0 as usize;
    let layout = Layout::new(world.resource(), world.resource(), world.resource(), fish);
    let inspected = world.resource::<Inspector>().fish.as_ref().map(|fish| fish.place);
    let mut canvas = world.resource_mut::<Canvas>();
    let is_visible = layout.side * canvas.viewport.points_per_unit() >= MIN_SPACING;
    if is_visible {
        paint_lines(&canvas, layout);
        if let Some(place) = inspected {
            paint_searched(&canvas, layout, place);
        }
    }
    let text = if is_visible { "inspect-grid" } else { "inspect-fine-grid" };
    let text = canvas.say(phrase(text).with("columns", layout.columns).with("rows", layout.rows));
    canvas.add_to_legend(text, theme::ACCENT);
}

fn paint_lines(Canvas { painter, viewport, .. }: &Canvas, layout: Layout) {
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(46));
    let [low, high] = [viewport.visible.left_bottom(), viewport.visible.right_top()]
        .map(|place| (viewport.to_world(place) / layout.side).as_uvec2() + 1);
    for column in low.x..high.x.min(layout.columns) {
        let x = viewport.to_screen(Vec2::X * layout.side * column as f32).x;
        painter.vline(x, viewport.rect.y_range(), stroke);
    }
    for row in low.y..high.y.min(layout.rows) {
        let y = viewport.to_screen(Vec2::Y * layout.side * row as f32).y;
        painter.hline(viewport.rect.x_range(), y, stroke);
    }
}

/// Shades the buckets that a fish at `place` searches: its own and the eight round it.
fn paint_searched(canvas: &Canvas, layout: Layout, place: Vec2) {
    let own = (place / layout.side).floor();
    let [low, high] = [own - 1.0, own + 2.0].map(|it| canvas.viewport.to_screen(it * layout.side));
    let searched = egui::Rect::from_two_pos(low, high);
    canvas.painter.rect_filled(searched, 0.0, theme::ACCENT.gamma_multiply(0.18));
}
