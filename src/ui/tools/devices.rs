//! The tools that place devices. A click puts one down or removes one, and a drag aims it.

use std::f32::consts::FRAC_PI_4;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::Pos2;

use super::clipboard::Clipboard;
use super::device_marks::{self, POINTS_PER_SPEED};
use super::fluid_switch::FluidNeeded;
use super::gesture::{Gesture, Stroke, StrokeEnded};
use super::pen::Brushes;
use crate::algorithms::holds;
use crate::edit::Edit;
use crate::sand::{Ink, MaterialId, Materials};
use crate::scene::Tool;
use crate::scene::devices::{DeviceKind, DeviceLook, Devices, Placed, Placement};
use crate::ui::canvas::{Canvas, is_not_capturing};
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage};

/// The highest speed that a drag gives, in cells a tick. At the usual gravity, a pump of this speed
/// throws water to the top of a world of the usual size.
const TOP_SPEED: f32 = 6.0;
/// A drag shorter than this many points counts as a click.
pub(super) const CLICK_DISTANCE: f32 = 6.0;
/// A click within this many points of a device's middle is on it, however small the device is.
pub(super) const CLICK_RADIUS: f32 = 12.0;
/// A drag within this many radians of level, upright or diagonal is taken as exactly that.
const SNAP_ANGLE: f32 = 0.07;
/// The velocity of a device that is placed by a click before any has been aimed, in cells a tick.
const FIRST_VELOCITY: Vec2 = Vec2::new(0.0, 1.5);

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(LastVelocity(FIRST_VELOCITY))
        .add_observer(finish)
        .add_systems(InterfacePass, preview.run_if(is_not_capturing).in_set(Stage::Previews));
}

/// The velocity of the device that was aimed last. A click places another like it.
#[derive(Resource)]
struct LastVelocity(Vec2);

/// What letting go of the button would do. A device that is turned is both removed and added.
#[derive(Default)]
struct Plan {
    removed: Vec<Placed>,
    added: Vec<Placed>,
    /// The velocity that a drag has given to the added devices, if they take one.
    aim: Option<Vec2>,
}

#[derive(SystemParam)]
struct Planner<'w> {
    canvas: Res<'w, Canvas>,
    settings: Res<'w, PlayerSettings>,
    devices: Res<'w, Devices>,
    brushes: Brushes<'w>,
}

impl Planner<'_> {
    /// The plan for a press at a cell, with the velocity that has been dragged out from there.
    fn plan(&self, tool: Tool, cell: IVec2, dragged: Option<Vec2>, last: &LastVelocity) -> Plan {
        let Some((kind, place)) = tool.device_kind().and_then(|kind| Some((kind, kind.place?)))
        else {
            return Plan::default();
        };
        let removed = self.devices_under(kind, cell);
        if removed.is_empty() {
            let device = place(self.placement(tool, cell, dragged.unwrap_or(last.0)));
            let aim = dragged.filter(|&velocity| device.aimed(velocity).is_some());
            return Plan { removed, added: vec![device.into()], aim };
        }
        let aimed = |device: &Placed| Some(device.replaced_by(device.aimed(dragged?)?));
        let added: Vec<_> = removed.iter().filter_map(aimed).collect();
        Plan { aim: dragged.filter(|_| !added.is_empty()), removed, added }
    }

    fn plan_of(&self, stroke: Stroke, last: &LastVelocity) -> Plan {
        let plan = self.plan(stroke.tool, stroke.start, self.dragged_velocity(stroke), last);
        if stroke.only_removes() { Plan { removed: plan.removed, ..default() } } else { plan }
    }

    fn devices_under(&self, kind: &DeviceKind, cell: IVec2) -> Vec<Placed> {
        let on_screen = |area| -> Pos2 { self.canvas.viewport.area_on_screen(area).center() };
        let pointer = on_screen(IRect::from_corners(cell, cell + 1));
        let distance = |device: &Placed| on_screen(device.area()).distance(pointer);
        let of_kind = self.devices.iter().filter(|device| device.kind().key == kind.key);
        let mut under: Vec<_> =
            of_kind.clone().filter(|device| holds(device.area(), cell)).cloned().collect();
        if under.is_empty() {
            let nearest = of_kind.min_by(|a, b| distance(a).total_cmp(&distance(b)));
            under.extend(nearest.filter(|device| distance(device) < CLICK_RADIUS).cloned());
        }
        under
    }

    fn placement(&self, tool: Tool, at: IVec2, velocity: Vec2) -> Placement {
        let (material, density) = match self.brushes.of(tool).map(|brush| brush.ink) {
            Some(Ink::Cells { material, density, .. }) => (material, density),
            Some(Ink::Warmth(_)) | None => (MaterialId::EMPTY, 1.0),
        };
        let world_size = self.settings.size().as_ivec2();
        let extent = self.settings.tools.brush_extent;
        Placement { at, world_size, extent, material, density, velocity }
    }

    /// The velocity that a stroke asks for, or `None` for a click.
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
    let Some(kind) = stroke.tool.device_kind().filter(|kind| kind.place.is_some()) else { return };
    let Plan { removed, added, aim } = planner.plan_of(**stroke, &last);
    if removed.is_empty() && added.is_empty() {
        return;
    }
    last.0 = aim.unwrap_or(last.0);
    let needs_fluid = kind.needs_fluid && !added.is_empty();
    requests.checkpoint();
    let removals = removed.into_iter().map(Edit::RemoveDevice);
    for edit in removals.chain(added.into_iter().map(Edit::AddDevice)) {
        requests.amend(edit);
    }
    if needs_fluid {
        commands.trigger(FluidNeeded);
    }
}

fn preview(
    planner: Planner,
    gesture: Res<Gesture>,
    clipboard: Res<Clipboard>,
    last: Res<LastVelocity>,
    materials: Res<Materials>,
) {
    let canvas = &planner.canvas;
    let tool = planner.settings.tools.selected;
    let Some(kind) = tool.device_kind() else { return };
    // The renderer does not draw the devices that look like dots, so their own tool draws them.
    for device in planner.devices.iter().filter(|device| device.kind().key == kind.key) {
        if matches!(device.look(), DeviceLook::Dot { .. }) {
            device_marks::paint(canvas, &*device.device, &materials, 1.0);
        }
    }

    let Plan { removed, added, aim } = match (gesture.stroke, canvas.hovered_cell()) {
        _ if clipboard.is_pasting => return,
        (Some(stroke), _) if stroke.tool == tool => planner.plan_of(stroke, &last),
        (None, Some(cell)) => planner.plan(tool, cell, None, &last),
        _ => return,
    };
    if added.is_empty() {
        removed.iter().for_each(|device| device_marks::highlight(canvas, &*device.device));
    }
    for device in added {
        let opacity = if gesture.stroke.is_some() { 1.0 } else { 0.55 };
        device_marks::paint(canvas, &*device.device, &materials, opacity);
        if let Some(velocity) = aim {
            device_marks::show_speed(canvas, device.area(), velocity);
        }
    }
}
