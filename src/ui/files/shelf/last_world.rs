//! Finds the world to offer at the start. That is the last one changed in this browser tab, or else
//! the last one changed in any window.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::folder::{Entry, Folder, WorldId};
use crate::edit::LoadedScene;
use crate::ui::playback::WorldReplaced;
use crate::ui::session::OpenScene;
use crate::ui::shell::Notices;
use crate::ui::storage::{Files, Storage};
use crate::ui::tools::CanvasPressed;

/// The file that holds the id of the world that was last changed.
const WORLD_NOTE: &str = "last-world.txt";
/// The file that holds the name of the tracks that a browser tab is replaying.
const RECORDING_NOTE: &str = "recording.txt";
const MAX_NOTE_BYTES: usize = 1024;

pub(super) fn plugin(app: &mut App) {
    let entry = find(app.world());
    app.insert_resource(LastWorld { is_offered: entry.is_some(), entry })
        .add_observer(|_: On<OpenScene>, mut last: ResMut<LastWorld>| last.is_offered = false)
        .add_observer(|_: On<CanvasPressed>, mut last: ResMut<LastWorld>| last.is_offered = false)
        .add_observer(note_recording)
        .add_systems(Startup, say_that_recording_is_gone);
}

/// The player's last world, as the shelf had it when this window started.
#[derive(Resource)]
pub(crate) struct LastWorld {
    pub entry: Option<Entry>,
    /// Whether a notice offers to restore it.
    pub is_offered: bool,
}

/// The files that name the last world: the tab's own first, then the one that all windows share.
pub(super) struct LastWorldNotes(Vec<PathBuf>);

impl LastWorldNotes {
    pub(super) fn of(storage: &Storage) -> Self {
        let folders = storage.tab_folder().into_iter().chain(storage.data_folder());
        Self(folders.map(|folder| folder.join(WORLD_NOTE)).collect())
    }

    pub(super) fn write(&self, files: &dyn Files, id: &WorldId) -> io::Result<()> {
        let mut outdated = self.0.iter().filter(|path| read_note(files, path) != **id);
        outdated.try_for_each(|path| files.write(path, &mut |out| out.write_all(id.as_bytes())))
    }
}

fn read_note(files: &dyn Files, path: &Path) -> String {
    String::from_utf8_lossy(&files.read_start(path, MAX_NOTE_BYTES)).into()
}

fn find(world: &World) -> Option<Entry> {
    let folder = world.get_resource::<Folder>()?;
    let storage = world.resource::<Storage>();
    let files = storage.files();
    let notes = LastWorldNotes::of(storage);
    let noted =
        notes.0.iter().find_map(|path| folder.entry(files, WorldId(read_note(files, path))));
    noted.or_else(|| folder.entries(files).into_iter().next())
}

/// Notes which file of tracks this tab is replaying. A page cannot reopen a file by itself, so
/// after a reload it tells the player which one is missing.
fn note_recording(_: On<WorldReplaced>, scene: Res<LoadedScene>, storage: Res<Storage>) {
    let Some(folder) = storage.tab_folder() else { return };
    let name = if scene.0.replay.0.is_some() { &*scene.0.name } else { "" };
    // If the note cannot be written, only that message is lost, so the error is ignored.
    let _ = storage
        .files()
        .write(&folder.join(RECORDING_NOTE), &mut |out| out.write_all(name.as_bytes()));
}

fn say_that_recording_is_gone(storage: Res<Storage>, mut notices: ResMut<Notices>) {
    let Some(path) = storage.tab_folder().map(|folder| folder.join(RECORDING_NOTE)) else { return };
    let name = read_note(storage.files(), &path);
    if !name.is_empty() && storage.files().remove(&path).is_ok() {
        notices.show_error("failure-recording-gone", name);
    }
}
