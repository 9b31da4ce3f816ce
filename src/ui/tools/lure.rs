//! The Attract and Repel tools, which set the point that the fish's cursor rule steers by.

use bevy::prelude::*;

use super::gesture::Gesture;
use crate::edit::Edit;
use crate::flock::Lure;
use crate::scene::Tool;
use crate::ui::canvas::Canvas;
use crate::ui::playback::{Playback, Requests, WorldReplaced};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Stage};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SentLure>()
        .add_systems(InterfacePass, hold.in_set(Stage::Tools))
        .add_observer(let_go);
}

/// The lure as last sent to the world. The world applies it in every tick, so the frame rate does
/// not matter.
#[derive(Resource, Default)]
struct SentLure(Option<Lure>);

fn hold(
    canvas: Res<Canvas>,
    gesture: Res<Gesture>,
    settings: Res<PlayerSettings>,
    playback: Res<Playback>,
    mut sent: ResMut<SentLure>,
    mut requests: ResMut<Requests>,
    mut has_noted_stroke: Local<bool>,
) {
    let tools = settings.tools;
    let stroke = gesture.stroke.filter(|stroke| matches!(stroke.tool, Tool::Attract | Tool::Repel));
    let hover = canvas.hover.filter(|_| tools.hover_attracts && tools.selected == Tool::Attract);
    let place = stroke.map(|stroke| stroke.place).or(hover);
    let repels = tools.selected == Tool::Repel;
    let lure = place.map(|place| Lure { at: canvas.viewport.to_world(place), repels });
    let is_luring = stroke.is_some() && !playback.is_paused;
    if is_luring && !*has_noted_stroke {
        requests.checkpoint();
        requests.note_luring();
    }
    *has_noted_stroke = is_luring;
    if sent.0 != lure {
        sent.0 = lure;
        requests.amend(Edit::HoldLure(lure));
    }
}

/// Releases the lure when the world is replaced. A request to hold it may have been queued just
/// after an undo, and would then stay in force in the new world.
fn let_go(_: On<WorldReplaced>, mut sent: ResMut<SentLure>, mut requests: ResMut<Requests>) {
    if sent.0.take().is_some() {
        requests.amend(Edit::HoldLure(None));
    }
}
