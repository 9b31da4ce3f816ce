//! Draws the inspected fish's radii, neighbours and forces.

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Shape, Stroke};

use super::forces::{name_of, neighbour_rules, shown_forces};
use super::inspector::{InspectedFish, Inspector, explains_a_fish};
use crate::flock::Model;
use crate::text::phrase;
use crate::ui::canvas::{Camera, Canvas, caption};
use crate::ui::session::{FishCount, PlayerSettings};
use crate::ui::shell::{Localise, theme};

/// The length in points of the arrow for a force of 1.
const ARROW: f32 = 64.0;
/// An arrow that is shorter than this many points has no room for its name.
const SHORTEST_NAMED: f32 = 24.0;
/// The most lines to neighbours that are drawn. More would hide the fish.
const MAX_LINES: usize = 300;

pub(super) fn paint(
    mut canvas: ResMut<Canvas>,
    inspector: Res<Inspector>,
    settings: Res<PlayerSettings>,
    fish_count: Res<FishCount>,
) {
    if fish_count.0 == 0 || (!explains_a_fish(&settings) && inspector.spotlight.is_none()) {
        return;
    }
    let language = canvas.language();
    let Some(mut fish) = inspector.fish.clone() else {
        if inspector.spotlight.is_none() {
            canvas.add_to_legend(language.say("inspect-choose"), Color32::LIGHT_GRAY);
        }
        return;
    };
    if let Some(rule) = inspector.spotlight {
        keep_only(rule, &mut fish);
    }
    paint_neighbours(&canvas, &fish);
    paint_radii(&canvas, &fish);
    paint_arrows(&canvas, &fish);
    tell_life_story(&mut canvas, &fish);
    let in_sight = phrase("inspect-in-sight").with("count", fish.neighbours.len());
    canvas.add_to_legend(language.say(in_sight), Color32::WHITE);
    for (rule, colour) in shown_forces(&fish) {
        let force = phrase(if fish.rules.model == Model::Couzin {
            "inspect-turn"
        } else {
            "inspect-force"
        })
        .with("rule", name_of(rule, fish.rules.model, language))
        .with("force", format!("{:.2}", rule.force.length()));
        canvas.add_to_legend(language.say(force), colour);
    }
}

/// Removes all but the named rule from `fish`, and the neighbours outside that rule's radius.
fn keep_only(name: &str, fish: &mut InspectedFish) {
    let names = neighbour_rules(&fish.rules).map(|(name, _)| name);
    let rules = [&mut fish.rules.separation, &mut fish.rules.alignment, &mut fish.rules.cohesion];
    for (rule_name, rule) in names.into_iter().zip(rules) {
        if rule_name == name {
            fish.neighbours.retain(|offset| offset.length() <= rule.radius);
        } else {
            rule.weight = 0.0;
        }
    }
    fish.life_story = None;
    fish.forces.retain(|force| force.name == name);
}

/// Draws a ring round the fish that the camera follows, unless the full overlay marks it.
pub(super) fn mark_followed(
    mut canvas: ResMut<Canvas>,
    camera: Res<Camera>,
    inspector: Res<Inspector>,
    settings: Res<PlayerSettings>,
) {
    let Some(fish) = &inspector.fish else { return };
    if camera.follows && !explains_a_fish(&settings) {
        let centre = canvas.viewport.to_screen(fish.place);
        canvas.painter.circle_stroke(centre, 18.0, Stroke::new(1.5, theme::ACCENT));
        let text = canvas.say("inspect-following");
        canvas.add_to_legend(text, theme::ACCENT);
        tell_life_story(&mut canvas, fish);
    }
}

fn tell_life_story(canvas: &mut Canvas, fish: &InspectedFish) {
    let language = canvas.language();
    for line in fish.life_story.iter().flat_map(|story| story.lines(language)) {
        canvas.add_to_legend(line, Color32::WHITE);
    }
}

/// Draws a line to each neighbour, coloured as the rule with the smallest radius that reaches it.
fn paint_neighbours(Canvas { painter, viewport, .. }: &Canvas, fish: &InspectedFish) {
    for &offset in fish.neighbours.iter().take(MAX_LINES) {
        let narrowest = neighbour_rules(&fish.rules)
            .into_iter()
            .filter(|(_, rule)| rule.weight != 0.0 && offset.length() <= rule.radius)
            .min_by(|(_, a), (_, b)| a.radius.total_cmp(&b.radius));
        let colour =
            narrowest.and_then(|(name, _)| theme::rule_colour(name)).unwrap_or(Color32::GRAY);
        let line = [fish.place, fish.place + offset].map(|place| viewport.to_screen(place));
        painter.line_segment(line, Stroke::new(1.0, colour.gamma_multiply(0.45)));
        painter.circle_filled(line[1], 2.0, colour);
    }
}

/// Outlines the area that each neighbour rule sees: a circle, or a sector of one.
fn paint_radii(Canvas { painter, viewport, .. }: &Canvas, fish: &InspectedFish) {
    let half_view = fish.rules.field_of_view.to_radians() / 2.0;
    let apex = (fish.rules.field_of_view < 360.0).then(|| viewport.to_screen(fish.place));
    for (name, rule) in neighbour_rules(&fish.rules) {
        if rule.weight == 0.0 {
            continue;
        }
        let point = |step: u8| {
            let angle = fish.heading.to_angle() + half_view * (f32::from(step) / 32.0 - 1.0);
            viewport.to_screen(fish.place + Vec2::from_angle(angle) * rule.radius)
        };
        let outline: Vec<_> = apex.into_iter().chain((0..=64).map(point)).chain(apex).collect();
        let stroke = Stroke::new(1.5, theme::rule_colour(name).unwrap_or(Color32::GRAY));
        // Cohesion is dashed, because its radius often equals alignment's, which it would hide.
        if name == "Cohesion" {
            let dash = (outline[1].distance(outline[2]) / 2.0)
                .max(outline[0].distance(outline[1]) / 200.0)
                .max(5.0);
            painter.extend(Shape::dashed_line(&outline, stroke, dash, dash));
        } else {
            painter.line(outline, stroke);
        }
    }
}

fn paint_arrows(Canvas { painter, viewport, .. }: &Canvas, fish: &InspectedFish) {
    let centre = viewport.to_screen(fish.place);
    painter.circle_stroke(centre, 3.0, Stroke::new(1.5, Color32::WHITE));
    for (rule, colour) in shown_forces(fish) {
        if rule.force == Vec2::ZERO {
            continue;
        }
        let force = rule.force.clamp_length_max(5.0);
        let arrow = egui::vec2(force.x, -force.y) * ARROW;
        for stroke in [Stroke::new(4.5, Color32::BLACK), Stroke::new(2.0, colour)] {
            painter.arrow(centre, arrow, stroke);
        }
        // The name at its tip tells an arrow from the others without its colour.
        if arrow.length() > SHORTEST_NAMED {
            let name = name_of(rule, fish.rules.model, painter.ctx().language());
            let side = if arrow.x < 0.0 { Align2::RIGHT_CENTER } else { Align2::LEFT_CENTER };
            caption(painter, side, centre + arrow + 8.0 * arrow.normalized(), name, colour);
        }
    }
}
