//! Updates the autosave and the preferences after each frame, and finishes writing them on exit.
//!
//! Bevy's runner stops right after the frame in which an `AppExit` was written, so this runs after
//! `Last`. If the app ends in any other way, its resources are dropped, and the autosave, the
//! recording and the storage each finish their own writes as they are dropped.

use bevy::app::MainScheduleOrder;
use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;

use super::preferences;
use super::recorder::Recording;
use super::shelf::autosave;
use crate::text::Language;
use crate::ui::shell::Notices;
use crate::ui::{playback, storage};

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AfterLast;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct KeepCurrent;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<MainScheduleOrder>().insert_after(Last, AfterLast);
    app.add_systems(
        AfterLast,
        (autosave::update, preferences::store_changes, close_if_exiting)
            .chain()
            .in_set(KeepCurrent),
    );
}

fn close_if_exiting(world: &mut World) {
    if world.resource::<Messages<AppExit>>().is_empty() {
        return;
    }
    // There is no window left to show an error in, so any new ones go to the log.
    world.insert_resource(Notices::default());
    playback::end_replay(world);
    playback::apply_requests(world);
    autosave::save_now(world);
    world.remove_resource::<Recording>();
    storage::finish_writes(world);
    // A save that has just finished has changed the recent files.
    preferences::store_changes(world);
    storage::finish_writes(world);

    let errors = &world.resource::<Notices>().errors;
    for error in errors {
        error!("{}", Language::English.say(error.clone()));
    }
    if !errors.is_empty() {
        world.write_message(AppExit::error());
    }
}
