//! The Pump tool, which places or turns a pump by a drag, and removes one at a click.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, Pos2, Shape, StrokeKind};

use super::clipboard::Clipboard;
use super::fluid_switch::FluidNeeded;
use super::gesture::{Gesture, Stroke, StrokeEnded};
use crate::edit::{Clip, Edit, holds};
use crate::fluid::{Pump, Pumps};
use crate::scene::Tool;
use crate::text::phrase;
use crate::ui::canvas::{Canvas, caption, is_not_filmed, outline};
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage, Words, theme};

/// A drag of this many points gives one cell a tick, at any zoom.
const POINTS_PER_SPEED: f32 = 40.0;
/// In cells a tick. At the usual gravity, it throws water to the top of the usual world.
const TOP_SPEED: f32 = 6.0;
/// A drag of fewer points is a click.
const CLICK_DISTANCE: f32 = 6.0;
/// A drag within this many radians of level, upright or diagonal is taken as exactly that.
const SNAP_ANGLE: f32 = 0.07;
/// What a click gives until the player has aimed a pump, in cells a tick.
const FIRST_VELOCITY: Vec2 = Vec2::new(0.0, 1.5);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LastVelocity(FIRST_VELOCITY))
        .add_observer(finish)
        .add_systems(InterfacePass, preview.run_if(is_not_filmed).in_set(Stage::Previews));
}

/// Of the pump that was aimed last. A click places another like it.
#[derive(Resource)]
struct LastVelocity(Vec2);

/// What letting go of the button would do.
enum Plan {
    Place(Pump),
    /// The pumps under the press, with their new velocity.
    Turn(Vec<Pump>),
    Remove(Vec<Pump>),
}

#[derive(SystemParam)]
struct Planner<'w> {
    canvas: Res<'w, Canvas>,
    settings: Res<'w, PlayerSettings>,
    pumps: Res<'w, Pumps>,
}

impl Planner<'_> {
    /// For a press at a cell, with the velocity that has been dragged out, if any.
    fn plan(&self, cell: IVec2, dragged: Option<Vec2>, last: &LastVelocity) -> Plan {
        let under: Vec<_> =
            self.pumps.0.iter().copied().filter(|pump| holds(pump.rect, cell)).collect();
        if under.is_empty() {
            Plan::Place(Pump { rect: self.rect_at(cell), velocity: dragged.unwrap_or(last.0) })
        } else if let Some(velocity) = dragged {
            Plan::Turn(under.into_iter().map(|pump| Pump { velocity, ..pump }).collect())
        } else {
            Plan::Remove(under)
        }
    }

    /// A little wider than the brush, and pushed back in where it would stick out of the world.
    fn rect_at(&self, cell: IVec2) -> IRect {
        let world = self.settings.size().as_ivec2();
        let size = IVec2::splat(2 * self.settings.tools.brush_extent as i32 + 2).min(world);
        let corner = (cell - size / 2).clamp(IVec2::ZERO, world - size);
        IRect::from_corners(corner, corner + size)
    }

    /// `None` for a click.
    fn dragged_velocity(&self, stroke: Stroke) -> Option<Vec2> {
        let viewport = self.canvas.viewport;
        let points_per_cell = viewport.points_per_unit() / viewport.region.cells_per_unit;
        let drag = (stroke.end - stroke.start).as_vec2() * points_per_cell;
        let speed = (drag.length() / POINTS_PER_SPEED).min(TOP_SPEED);
        (drag.length() >= CLICK_DISTANCE).then(|| snapped(drag.normalize()) * speed)
    }
}

fn snapped(direction: Vec2) -> Vec2 {
    let eighths = (direction.to_angle() / FRAC_PI_4).round();
    let nearest = Vec2::from_angle(eighths * FRAC_PI_4).round().normalize();
    if direction.angle_to(nearest).abs() < SNAP_ANGLE { nearest } else { direction }
}

fn finish(
    stroke: On<StrokeEnded>,
    planner: Planner,
    mut last: ResMut<LastVelocity>,
    mut requests: ResMut<Requests>,
    mut commands: Commands,
) {
    if stroke.tool != Tool::Pump {
        return;
    }
    let dragged = planner.dragged_velocity(**stroke);
    last.0 = dragged.unwrap_or(last.0);
    match planner.plan(stroke.start, dragged, &last) {
        Plan::Place(pump) => {
            requests.edit(Edit::AddPump(pump));
            commands.trigger(FluidNeeded);
        }
        Plan::Turn(pumps) => {
            requests.edit(Edit::RemovePump(stroke.start));
            pumps.into_iter().for_each(|pump| requests.amend(Edit::AddPump(pump)));
            commands.trigger(FluidNeeded);
        }
        Plan::Remove(_) => requests.edit(Edit::RemovePump(stroke.start)),
    }
}

fn preview(
    planner: Planner,
    gesture: Res<Gesture>,
    clipboard: Res<Clipboard>,
    last: Res<LastVelocity>,
) {
    let canvas = &planner.canvas;
    if planner.settings.tools.selected != Tool::Pump || clipboard.is_pasting {
        return;
    }
    let (cell, dragged) = match (gesture.stroke, canvas.hovered_cell()) {
        (Some(stroke), _) if stroke.tool == Tool::Pump => {
            (stroke.start, planner.dragged_velocity(stroke))
        }
        (None, Some(cell)) => (cell, None),
        _ => return,
    };
    let pumps = match planner.plan(cell, dragged, &last) {
        Plan::Place(pump) => vec![pump],
        Plan::Turn(pumps) => pumps,
        Plan::Remove(pumps) => return pumps.into_iter().for_each(|pump| highlight(canvas, pump)),
    };
    for pump in pumps {
        paint(canvas, pump, if gesture.stroke.is_some() { 1.0 } else { 0.55 });
        if dragged.is_some() {
            show_speed(canvas, pump);
        }
    }
}

/// The pumps that a clip carries, in cells from its lower left corner.
pub(super) fn pumps_of(clip: &Clip) -> Vec<Pump> {
    clip.to_snapshot().pumps.0
}

/// Draws a pump that is not placed yet: its rectangle, and an arrow as long as the drag for it.
pub(super) fn paint(canvas: &Canvas, pump: Pump, opacity: f32) {
    let mut painter = canvas.painter.clone();
    painter.multiply_opacity(opacity);
    let rect = canvas.viewport.area_on_screen(pump.rect);
    painter.rect_filled(rect, 0.0, theme::ACCENT.gamma_multiply(0.35));
    outline(&painter, rect);

    let shaft = egui::vec2(pump.velocity.x, -pump.velocity.y) * POINTS_PER_SPEED;
    let tip = rect.center() + shaft;
    let back = shaft.normalized() * -(shaft.length() / 2.0).min(10.0);
    let head: Vec<Pos2> =
        vec![tip + back + back.rot90() * 0.6, tip, tip + back - back.rot90() * 0.6];
    for (width, colour) in [(5.0, Color32::from_black_alpha(150)), (2.5, Color32::WHITE)] {
        let stroke = egui::Stroke::new(width, colour);
        painter.line_segment([rect.center(), tip], stroke);
        painter.add(Shape::line(head.clone(), stroke));
    }
}

/// Above or below the pump, whichever the arrow leaves free.
fn show_speed(canvas: &Canvas, pump: Pump) {
    let rect = canvas.viewport.area_on_screen(pump.rect).expand(8.0);
    let (anchor, at) = if pump.velocity.y > 0.0 {
        (Align2::CENTER_TOP, rect.center_bottom())
    } else {
        (Align2::CENTER_BOTTOM, rect.center_top())
    };
    let at = canvas.column.shrink2(egui::vec2(56.0, 22.0)).clamp(at);
    let text =
        canvas.say(phrase("caption-speed").with("speed", format!("{:.1}", pump.velocity.length())));
    caption(&canvas.outer_painter, anchor, at, text, Color32::WHITE);
}

fn highlight(canvas: &Canvas, pump: Pump) {
    let rect = canvas.viewport.area_on_screen(pump.rect);
    let fill = theme::DANGER.gamma_multiply(0.25);
    let rim = egui::Stroke::new(2.0, theme::DANGER);
    canvas.painter.rect(rect, 0.0, fill, rim, StrokeKind::Outside);
}
