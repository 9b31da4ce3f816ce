//! Saves the world, or exports it as a scene file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bevy::prelude::*;

use super::browse::{Browse, FileChosen, FilePurpose};
use super::current::{self, CurrentFile};
use super::jobs::{self, read_scene};
use super::names::WorldName;
use super::shelf::ShelfRequest;
use super::{download, recent};
use crate::edit::{History, LoadedScene, Snapshot};
use crate::ui::input::Action;
use crate::ui::playback::Requests;
use crate::ui::session::Baseline;
use crate::ui::shell::Notices;
use crate::ui::storage::Storage;
use crate::{IN_BROWSER, save};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(on_action).add_observer(on_file_chosen);
}

fn on_action(
    action: On<Action>,
    current: Res<CurrentFile>,
    name: WorldName,
    storage: Res<Storage>,
    mut commands: Commands,
) {
    let purpose = FilePurpose::Save;
    match (*action, &current.0) {
        (Action::Save, Some(path)) => commands.trigger(FileChosen { purpose, path: path.clone() }),
        // A download has no folder to choose, and the world has a name already.
        (Action::Save, None) if IN_BROWSER => {
            let path = download::suggested(&name, purpose, &storage).into();
            commands.trigger(FileChosen { purpose, path });
        }
        (Action::Save | Action::SaveAs, _) => commands.trigger(Browse(purpose)),
        _ => {}
    }
}

fn on_file_chosen(chosen: On<FileChosen>, mut requests: ResMut<Requests>) {
    let path = chosen.path.clone();
    match chosen.purpose {
        FilePurpose::Save => requests.follow_up(|world| save_world(world, path)),
        FilePurpose::ExportScene => requests.follow_up(|world| export_scene(world, path)),
        _ => {}
    }
}

fn save_world(world: &mut World, path: PathBuf) {
    let snapshot = Arc::new(Snapshot::capture(world, None));
    let changes = Some(world.resource::<History>().changes);
    let written = snapshot.clone();
    let then = move |path: &Path, world: &mut World| {
        jobs::say_saved(path, world);
        if written.loaded.replay.0.is_some() {
            world
                .resource_mut::<Notices>()
                .show_error("failure-recording-gone", &written.loaded.name);
        }
        if written.loaded.is_same_as(&world.resource::<LoadedScene>().0) {
            world.resource_mut::<Baseline>().changes = changes;
            // The player has just named the world, so its entry on the shelf gets the same name.
            if world.resource::<CurrentFile>().0.as_deref() != Some(path) {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                world.trigger(ShelfRequest::RenamePresent(name.into()));
            }
        }
        current::belongs_to(world, written.loaded.clone(), path.into(), Some(written));
        let saved = path.to_owned();
        // The thumbnail is drawn from the saved file, unless that is a pipe or a device, which
        // cannot be read back.
        recent::remember(world, path, move |files| {
            files.exists(&saved).then(|| read_scene(files, &saved).ok())?
        });
    };
    jobs::write(
        world.resource(),
        "failure-save",
        path,
        move |out| save::write(&snapshot, out),
        then,
    );
}

fn export_scene(world: &mut World, path: PathBuf) {
    let snapshot = Snapshot::capture(world, None);
    jobs::export(world.resource(), path, move |out| out.write_all(snapshot.to_toml().as_bytes()));
}
