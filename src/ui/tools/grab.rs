//! The Grab tool, which picks a body up and throws it.

use bevy::prelude::*;

use super::cursor::shade;
use super::gesture::{Gesture, StrokeStarted};
use super::loose::NOTHING_LOOSE;
use crate::bodies::Bodies;
use crate::edit::Edit;
use crate::scene::Tool;
use crate::ui::canvas::{Canvas, is_not_capturing};
use crate::ui::playback::{Playback, Requests};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Notices, Stage, theme};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SentTarget>()
        .add_observer(begin)
        .add_systems(InterfacePass, pull.in_set(Stage::Tools))
        .add_systems(InterfacePass, light_up.run_if(is_not_capturing).in_set(Stage::Previews));
}

/// The point that the grabbed body is pulled to, in cells, as last sent to the world.
#[derive(Resource, Default)]
struct SentTarget(Option<Vec2>);

fn begin(
    stroke: On<StrokeStarted>,
    bodies: Res<Bodies>,
    playback: Res<Playback>,
    mut sent: ResMut<SentTarget>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    if stroke.tool != Tool::Grab {
        return;
    }
    if bodies.within_reach(stroke.start).is_none() {
        return notices.tell(NOTHING_LOOSE);
    }
    let at = stroke.start.as_vec2() + 0.5;
    sent.0 = Some(at);
    requests.edit(Edit::Grab(at));
    if playback.is_paused {
        notices.tell("news-paused");
    }
}

fn pull(
    gesture: Res<Gesture>,
    settings: Res<PlayerSettings>,
    mut sent: ResMut<SentTarget>,
    mut requests: ResMut<Requests>,
) {
    let stroke = gesture.stroke.filter(|stroke| stroke.tool == Tool::Grab);
    let last_cell = settings.size().as_ivec2() - 1;
    let target = stroke.map(|stroke| stroke.end.clamp(IVec2::ZERO, last_cell).as_vec2() + 0.5);
    if sent.0.is_some() && sent.0 != target {
        sent.0 = target;
        requests.amend(Edit::HoldGrab(target));
    }
}

/// Shows which body Grab or Pin would take.
fn light_up(
    canvas: Res<Canvas>,
    settings: Res<PlayerSettings>,
    bodies: Res<Bodies>,
    sent: Res<SentTarget>,
) {
    if matches!(settings.tools.selected, Tool::Grab | Tool::Pin)
        && sent.0.is_none()
        && let Some(places) = canvas.hovered_cell().and_then(|at| bodies.within_reach(at))
    {
        let runs = places.chunk_by(|&a, &b| a + IVec2::X == b);
        let runs = runs.map(|run| (run[0].y, run[0].x..run[0].x + run.len() as i32));
        shade(&canvas, runs, theme::ACCENT.gamma_multiply(0.35));
    }
}
