//! The shelf, which the player knows as "My worlds". It holds every world that they have changed.
//!
//! `autosave` decides when a world is captured, and `outbox` holds each capture until `folder` has
//! written it. `requests` opens, renames, copies and deletes the stored worlds.

pub(super) mod autosave;
mod download;
mod folder;
mod last_world;
mod outbox;
mod pictures;
mod requests;

use std::path::PathBuf;

use bevy::prelude::*;

use super::jobs::DataFolder;
use crate::ui::shell::{Notices, chosen_language};
use crate::ui::storage::Storage;
pub(crate) use autosave::{LessonScenes, ShelfName};
pub(super) use download::Download;
use folder::Folder;
pub(crate) use folder::{Entry, MAX_NAME_LETTERS};
pub(crate) use last_world::LastWorld;
pub(crate) use pictures::{Picture, Pictures};
pub(crate) use requests::{Shelf, ShelfRequest};

pub(super) fn plugin(app: &mut App) {
    open_folder(app.world_mut());
    app.add_plugins((
        last_world::plugin,
        autosave::plugin,
        requests::plugin,
        download::plugin,
        pictures::plugin,
    ));
}

/// The folder in which the worlds are kept, if this window keeps any.
pub(crate) fn shelf_path(world: &World) -> Option<PathBuf> {
    Some(world.get_resource::<Folder>()?.path().into())
}

fn open_folder(world: &mut World) {
    let Some(data_folder) = world.get_resource::<DataFolder>() else { return };
    let folder = Folder::inside(data_folder);
    let files = world.resource::<Storage>().files();
    let name = chosen_language(world).say("shelf-earlier-world");
    if let Err(error) = folder.import_old_autosaves(files, data_folder, &name) {
        world.resource_mut::<Notices>().show_error("failure-shelf", error);
    }
    world.insert_resource(folder);
}
