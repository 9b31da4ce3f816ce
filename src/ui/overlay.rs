//! The overlay: the search grid, and one fish's radii and forces.

use bevy::math::Vec2;
use bevy_egui::egui::{self, Align2, Color32, Painter, Stroke};

use super::canvas::{Lens, caption};
use super::readout::Inspected;
use super::{Readout, theme};
use crate::flock::{FishId, FlockRules, Layout};

/// Grid lines closer than this would be a grey wash.
const FINEST_GRID: f32 = 4.0;
/// The length of an arrow for a force of 1.
const ARROW: f32 = 44.0;

/// Whether the overlay is on, and which fish it follows.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Overlay {
    pub shown: bool,
    pub fish: Option<FishId>,
    /// A click whose nearest fish is to be followed next.
    pub pick_at: Option<Vec2>,
}

pub(super) fn paint(painter: &Painter, lens: Lens, rules: &FlockRules, readout: &Readout) {
    let layout = Layout::new(rules, &lens.region, readout.fish as usize);
    let is_visible = layout.side * lens.points_per_unit() >= FINEST_GRID;
    if is_visible {
        paint_grid(painter, lens, layout);
    }
    let mut corner = lens.rect.left_top() + egui::vec2(8.0, 8.0);
    let mut legend = |text, colour| {
        corner.y = caption(painter, Align2::LEFT_TOP, corner, text, colour).bottom() + 2.0
    };
    let fineness = if is_visible { "" } else { ", too fine to draw" };
    legend(format!("Search grid {} × {}{fineness}", layout.columns, layout.rows), theme::ACCENT);
    if let Some(fish) = &readout.inspected {
        paint_fish(painter, lens, rules, fish);
        for ((_, name, colour), force) in theme::RULES.into_iter().zip(fish.forces) {
            legend(format!("{name} {:.2}", force.length()), colour);
        }
        legend("Click with Attract to follow another fish".into(), Color32::GRAY);
    }
}

fn paint_grid(painter: &Painter, lens: Lens, layout: Layout) {
    let stroke = Stroke::new(1.0, theme::ACCENT.gamma_multiply(0.2));
    for column in 1..layout.columns {
        painter.vline(
            lens.to_screen(Vec2::X * layout.side * column as f32).x,
            lens.rect.y_range(),
            stroke,
        );
    }
    for row in 1..layout.rows {
        painter.hline(
            lens.rect.x_range(),
            lens.to_screen(Vec2::Y * layout.side * row as f32).y,
            stroke,
        );
    }
}

fn paint_fish(painter: &Painter, lens: Lens, rules: &FlockRules, fish: &Inspected) {
    let centre = lens.to_screen(fish.place);
    // Equal radii, as the classic alignment and cohesion are, show through each other's width.
    let radii = [(rules.separation, 1.5), (rules.alignment, 3.5), (rules.cohesion, 1.2)];
    for ((rule, width), (.., colour)) in radii.into_iter().zip(theme::RULES) {
        painter.circle_stroke(
            centre,
            rule.radius * lens.points_per_unit(),
            Stroke::new(width, colour.gamma_multiply(0.8)),
        );
    }
    for (force, (.., colour)) in
        fish.forces.into_iter().zip(theme::RULES).filter(|(force, _)| *force != Vec2::ZERO)
    {
        let force = force.clamp_length_max(5.0);
        painter.arrow(centre, egui::vec2(force.x, -force.y) * ARROW, Stroke::new(2.0, colour));
    }
}
