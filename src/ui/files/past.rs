//! Starts and stops the recording of the last ten seconds.

use bevy::prelude::*;

use super::browse::{Browse, FilePurpose};
use super::recorder::Recording;
use crate::IN_BROWSER;
use crate::edit::{History, LoadedScene};
use crate::tick::Clock;
use crate::ui::input::Action;
use crate::ui::playback::{self, Playback};
use crate::ui::shell::{Notices, OpenDialog};
use crate::ui::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action);
    // The page films a video instead.
    if !IN_BROWSER {
        app.add_observer(ask_for_gif).add_systems(Last, resume.run_if(is_given_up));
    }
}

/// Triggered when the player wants the last ten seconds recorded, and there are any.
#[derive(Event)]
pub(crate) struct RecordPast;

fn on_action(
    action: On<Action>,
    history: Res<History>,
    scene: Res<LoadedScene>,
    clock: Res<Clock>,
    playback: Res<Playback>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    match *action {
        Action::RecordPast if playback.is_replaying() => commands.queue(playback::end_replay),
        Action::RecordPast if history.can_replay(&scene, clock.tick) => {
            commands.trigger(RecordPast)
        }
        Action::RecordPast => notices.tell("news-no-past"),
        _ => {}
    }
}

/// The world is paused, or the seconds that the player has just seen would slip away while they choose a file.
fn ask_for_gif(_: On<RecordPast>, mut playback: ResMut<Playback>, mut commands: Commands) {
    commands.insert_resource(WasPaused(std::mem::replace(&mut playback.is_paused, true)));
    commands.trigger(Browse(FilePurpose::GifOfPast));
}

/// Whether the world was paused before the player was asked for a file.
#[derive(Resource)]
struct WasPaused(bool);

/// Whether the player has cancelled the dialog for a file, or has chosen one that cannot be written.
fn is_given_up(
    was_paused: Option<Res<WasPaused>>,
    dialog: Res<OpenDialog>,
    storage: Res<Storage>,
    recording: Option<Res<Recording>>,
) -> bool {
    was_paused.is_some() && !dialog.is_open() && !storage.is_busy() && recording.is_none()
}

fn resume(world: &mut World) {
    if let Some(WasPaused(was_paused)) = world.remove_resource() {
        world.resource_mut::<Playback>().is_paused = was_paused;
    }
}

/// Starts the replay for a GIF. Afterwards the world runs, or stays paused, as it did before.
pub(super) fn replay_for_gif(world: &mut World) {
    resume(world);
    playback::start_replay(world);
}
