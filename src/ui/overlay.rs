//! The overlay: the search grid, and one fish's radii and forces.

use std::f32::consts::TAU;

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align2, Color32, Painter, Shape, Stroke};

use super::camera::Lens;
use super::captions::caption;
use super::readout::Inspected;
use super::{Readout, theme};
use crate::flock::{FishId, Layout, Rule};

/// Grid lines closer than this would be a grey wash.
const FINEST_GRID: f32 = 4.0;
/// The length of an arrow for a force of 1.
const ARROW: f32 = 64.0;

/// Whether the overlay is on, and which fish it follows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlay {
    pub shown: bool,
    pub fish: Option<FishId>,
    /// A click whose nearest fish is to be followed next.
    pub pick_at: Option<Vec2>,
}

pub(super) fn paint(painter: &Painter, lens: Lens, readout: &Readout) {
    let layout = readout.search_grid;
    let is_visible = layout.side * lens.points_per_unit() >= FINEST_GRID;
    if is_visible {
        paint_grid(painter, lens, layout);
    }
    let mut corner = lens.visible.left_top() + egui::vec2(8.0, 8.0);
    let mut legend = |text, colour| {
        corner.y = caption(painter, Align2::LEFT_TOP, corner, text, colour).bottom() + 2.0
    };
    let fineness = if is_visible { "" } else { ", too fine to draw" };
    legend(format!("Search grid {} × {}{fineness}", layout.columns, layout.rows), theme::ACCENT);
    if let Some(fish) = &readout.inspected {
        paint_fish(painter, lens, fish);
        for ((_, name, colour), force) in theme::RULES.into_iter().zip(fish.forces) {
            legend(format!("{name} force {:.2}", force.length()), colour);
        }
        legend("Click with Attract to follow another fish".into(), Color32::GRAY);
    }
}

fn paint_grid(painter: &Painter, lens: Lens, layout: Layout) {
    let stroke = Stroke::new(1.0, Color32::from_white_alpha(46));
    let [low, high] = [lens.visible.left_bottom(), lens.visible.right_top()]
        .map(|place| (lens.to_world(place) / layout.side).as_uvec2() + 1);
    for column in low.x..high.x.min(layout.columns) {
        painter.vline(
            lens.to_screen(Vec2::X * layout.side * column as f32).x,
            lens.rect.y_range(),
            stroke,
        );
    }
    for row in low.y..high.y.min(layout.rows) {
        painter.hline(
            lens.rect.x_range(),
            lens.to_screen(Vec2::Y * layout.side * row as f32).y,
            stroke,
        );
    }
}

fn paint_fish(painter: &Painter, lens: Lens, fish: &Inspected) {
    let rules = &fish.rules;
    let centre = lens.to_screen(fish.place);
    let radius = |rule: Rule| rule.radius * lens.points_per_unit();
    let [separation, alignment, cohesion, ..] =
        theme::RULES.map(|(.., colour)| Stroke::new(2.0, colour));
    painter.circle_stroke(centre, radius(rules.separation), separation);
    painter.circle_stroke(centre, radius(rules.alignment), alignment);
    // Dashed, because the classic cohesion and alignment radii are equal.
    let rim = |step: u8| {
        centre + egui::Vec2::angled(f32::from(step) * TAU / 48.0) * radius(rules.cohesion)
    };
    painter.extend(
        (0..48)
            .step_by(4)
            .map(|step| Shape::line(vec![rim(step), rim(step + 1), rim(step + 2)], cohesion)),
    );
    for (force, (.., colour)) in
        fish.forces.into_iter().zip(theme::RULES).filter(|(force, _)| *force != Vec2::ZERO)
    {
        let force = force.clamp_length_max(5.0);
        for stroke in [Stroke::new(4.5, Color32::BLACK), Stroke::new(2.0, colour)] {
            painter.arrow(centre, egui::vec2(force.x, -force.y) * ARROW, stroke);
        }
    }
}
