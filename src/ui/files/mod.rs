//! Opening and saving files, the shelf of autosaved worlds, stamps, preferences and recordings. All
//! of it goes through `storage`, in background jobs.

mod browse;
mod closing;
mod current;
#[cfg(not(target_family = "wasm"))]
mod dialog;
#[cfg(not(target_family = "wasm"))]
mod dialog_labels;
mod download;
mod encoder;
mod jobs;
mod names;
mod open;
mod past;
mod preferences;
mod quitting;
mod recent;
mod recorder;
mod save;
mod shelf;
mod stamps;
mod title;

use bevy::prelude::*;

use super::shell::Notices;
use crate::IN_BROWSER;
use crate::ui::storage::Storage;
pub(crate) use browse::{Browse, FileChosen, FilePurpose};
#[cfg(target_family = "wasm")]
pub(crate) use closing::{AfterLast, KeepCurrent};
pub(crate) use current::CurrentFile;
pub(crate) use jobs::export;
pub(crate) use names::WorldName;
pub(crate) use open::note_opened;
pub(crate) use recent::RecentFiles;
pub(crate) use recorder::Recording;
#[cfg(target_family = "wasm")]
pub(super) use shelf::autosave::Autosave;
pub(crate) use shelf::{
    Entry, LastWorld, LessonScenes, MAX_NAME_LETTERS, Picture, Pictures, Shelf, ShelfName,
    ShelfRequest, shelf_path,
};
pub(crate) use stamps::{StampRequest, Stamps};
pub(crate) use title::plugin as title_plugin;
#[cfg(target_family = "wasm")]
pub(crate) use {names::file_safe, past::RecordPast};

pub(super) fn plugin(app: &mut App) {
    prepare_data_folder(app.world_mut());
    app.add_plugins((
        current::plugin,
        recent::plugin,
        preferences::plugin,
        #[cfg(not(target_family = "wasm"))]
        dialog::plugin,
        open::plugin,
        save::plugin,
        stamps::plugin,
        recorder::plugin,
        past::plugin,
        shelf::plugin,
        quitting::plugin,
        closing::plugin,
    ));
    if IN_BROWSER {
        app.add_plugins(download::plugin);
    }
}

fn prepare_data_folder(world: &mut World) {
    let storage = world.resource::<Storage>().clone();
    let Some(folder) = storage.data_folder() else { return };
    match storage.files().prepare_folder(folder) {
        Ok(()) => world.insert_resource(jobs::DataFolder(folder.into())),
        Err(error) => world.resource_mut::<Notices>().show_error(
            "failure-no-autosave",
            format!("{} cannot be made: {error}", folder.display()),
        ),
    }
}
