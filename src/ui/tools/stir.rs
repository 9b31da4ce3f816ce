//! The Stir tool, which drags water and air along with the pointer.
//!
//! The stirrer trails the pointer and moves in every tick, not in every frame. So it sweeps the
//! same path at any frame rate, and its own velocity is the one that keeps the water under the
//! pointer.

use bevy::prelude::*;

use super::fluid_switch::FluidNeeded;
use super::gesture::{Gesture, StrokeStarted};
use crate::edit::Edit;
use crate::fluid::Stirrer;
use crate::scene::{Settings, Tool};
use crate::ui::canvas::Canvas;
use crate::ui::playback::{Playback, Requests, Ticked, WorldReplaced};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Notices, Stage};

/// The time constant with which the stirrer follows the pointer, in real seconds. It smooths the
/// pointer's jumps.
const LAG: f32 = 0.06;
/// The stirrer's top speed, in cells a tick. Any faster, and a flick would blow a tank apart rather
/// than stir it.
const TOP_SPEED: f32 = 5.0;
/// The stirrer stops once it is within this many cells of the pointer.
const ARRIVAL_DISTANCE: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stirring>()
        .add_observer(begin)
        .add_observer(trail_pointer)
        .add_systems(InterfacePass, aim.in_set(Stage::Tools))
        .add_observer(
            |_: On<WorldReplaced>,
             mut stirring: ResMut<Stirring>,
             mut requests: ResMut<Requests>| {
                stirring.hold(None, &mut requests);
            },
        );
}

/// The stirrer's radius, in cells. It is wider than the brush, because a current only a few cells
/// wide dies at once.
pub(super) fn radius(settings: &Settings) -> f32 {
    3.0 * settings.tools.brush_extent as f32 + 5.0
}

#[derive(Resource, Default)]
struct Stirring {
    /// The stirrer as last sent to the world.
    sent: Option<Stirrer>,
    /// Where the pointer is, in cells.
    pointer: Vec2,
}

impl Stirring {
    fn hold(&mut self, stirrer: Option<Stirrer>, requests: &mut Requests) {
        if self.sent != stirrer {
            self.sent = stirrer;
            requests.amend(Edit::HoldStirrer(stirrer));
        }
    }
}

fn begin(
    stroke: On<StrokeStarted>,
    settings: Res<PlayerSettings>,
    playback: Res<Playback>,
    mut stirring: ResMut<Stirring>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    if stroke.tool != Tool::Stir {
        return;
    }
    requests.checkpoint();
    commands.trigger(FluidNeeded);
    let at = inside_world(stroke.start.as_vec2() + 0.5, &settings);
    let stirrer = Stirrer { at, radius: radius(&settings), velocity: Vec2::ZERO };
    stirring.hold(Some(stirrer), &mut requests);
    if playback.is_paused {
        notices.tell("news-paused");
    }
}

fn aim(
    canvas: Res<Canvas>,
    gesture: Res<Gesture>,
    settings: Res<PlayerSettings>,
    playback: Res<Playback>,
    mut stirring: ResMut<Stirring>,
    mut requests: ResMut<Requests>,
) {
    let Some(stroke) = gesture.stroke.filter(|stroke| stroke.tool == Tool::Stir) else {
        stirring.hold(None, &mut requests);
        return;
    };
    let viewport = canvas.viewport;
    let pointer = viewport.to_world(stroke.place) * viewport.region.cells_per_unit;
    stirring.pointer = inside_world(pointer, &settings);
    // While paused, the stirrer stays with the pointer. Otherwise all the way that the pointer went
    // during the pause would become one violent stroke after it.
    if playback.is_idle() {
        let at = stirring.pointer;
        let parked = stirring.sent.map(|stirrer| Stirrer { at, velocity: Vec2::ZERO, ..stirrer });
        stirring.hold(parked, &mut requests);
    }
}

fn trail_pointer(
    _: On<Ticked>,
    settings: Res<PlayerSettings>,
    playback: Res<Playback>,
    mut stirring: ResMut<Stirring>,
    mut requests: ResMut<Requests>,
) {
    let Some(stirrer) = stirring.sent else { return };
    let tick_seconds = (settings.world.ticks_per_second * playback.speed).recip();
    let gap = stirring.pointer - stirrer.at;
    let share =
        if gap.length() < ARRIVAL_DISTANCE { 0.0 } else { 1.0 - (-tick_seconds / LAG).exp() };
    let step = gap * share;
    let moved = Stirrer {
        at: stirrer.at + step,
        radius: radius(&settings),
        velocity: step.clamp_length_max(TOP_SPEED),
    };
    stirring.hold(Some(moved), &mut requests);
}

fn inside_world(point: Vec2, settings: &Settings) -> Vec2 {
    point.clamp(Vec2::ZERO, settings.size().as_vec2())
}
