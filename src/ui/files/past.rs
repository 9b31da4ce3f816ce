//! Starts and stops the recording of the last ten seconds.

use bevy::prelude::*;

use super::browse::{Browse, FilePurpose};
use crate::IN_BROWSER;
use crate::edit::History;
use crate::tick::Clock;
use crate::ui::input::Action;
use crate::ui::playback::{self, Playback};
use crate::ui::shell::Notices;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action);
    // The page films a video instead.
    if !IN_BROWSER {
        app.add_observer(ask_for_gif);
    }
}

/// Triggered when the player wants the last ten seconds recorded, and there are any.
#[derive(Event)]
pub(crate) struct RecordPast;

fn on_action(
    action: On<Action>,
    history: Res<History>,
    clock: Res<Clock>,
    playback: Res<Playback>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match *action {
        Action::RecordPast if playback.is_replaying() => commands.queue(playback::end_replay),
        Action::RecordPast if playback::has_past(&history, &clock) => commands.trigger(RecordPast),
        Action::RecordPast => notices.tell("news-no-past"),
        _ => {}
    }
}

/// The world is paused, or the seconds that the player has just seen would slip away while they choose a file.
fn ask_for_gif(_: On<RecordPast>, mut playback: ResMut<Playback>, mut commands: Commands) {
    playback.is_paused = true;
    commands.trigger(Browse(FilePurpose::GifOfPast));
}
