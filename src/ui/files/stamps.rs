//! Stamps: selections that are kept under a name, for any later world.

use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::jobs::{DataFolder, JobResult, cannot_write, read_scene};
use crate::edit::Clip;
use crate::save;
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::playback::Requests;
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{Files, Queue, Storage};
use crate::ui::tools::{self, Clipboard};

const FOLDER: &str = "stamps";

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Stamps>().add_systems(Startup, list).add_observer(on_request);
}

/// The names of the stored stamps, sorted.
#[derive(Resource, Default, Deref)]
pub(crate) struct Stamps(Vec<String>);

#[derive(Event, Clone)]
pub(crate) enum StampRequest {
    Keep { name: String, area: IRect },
    Paste(String),
    Delete(String),
}

fn list(storage: Res<Storage>, folder: If<Res<DataFolder>>) {
    let folder = folder.join(FOLDER);
    let names = move |files: &dyn Files| {
        let paths = files.list(&folder);
        let stamps = paths.iter().filter(|path| path.extension() == Some(save::EXTENSION.as_ref()));
        stamps.filter_map(|path| Some(path.file_stem()?.to_str()?.into())).collect()
    };
    storage.spawn(Queue::Write, names, |names, world| {
        world.resource_mut::<Stamps>().0 = names;
        world.resource_mut::<Stamps>().0.sort();
    });
}

fn on_request(
    request: On<StampRequest>,
    storage: Res<Storage>,
    folder: Option<Res<DataFolder>>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    let Some(folder) = folder.map(|folder| folder.join(FOLDER)) else {
        return notices.tell("news-no-stamps");
    };
    match request.event().clone() {
        StampRequest::Keep { name, area } => {
            requests.follow_up(move |world| keep(world, folder, name, area));
        }
        StampRequest::Paste(name) => paste(&storage, path_of(&folder, &name)),
        StampRequest::Delete(name) => delete(&storage, path_of(&folder, &name), name),
    }
}

fn path_of(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}.{}", save::EXTENSION))
}

fn keep(world: &World, folder: PathBuf, name: String, area: IRect) {
    let clip = tools::copy(world, area);
    let path = path_of(&folder, &name);
    let target = path.clone();
    let write = move |files: &dyn Files| {
        files.prepare_folder(&folder)?;
        files.write(&target, &mut |out| save::write(&clip.to_snapshot(), out))
    };
    world.resource::<Storage>().spawn(Queue::Write, write, move |written, world| {
        let written = written.map_err(|error| cannot_write(&path, &error));
        if report("failure-stamp", written, world).is_some() {
            // A browser finds out only later that its storage is full.
            let then = move |stored, world: &mut World| finish_keeping(stored, path, name, world);
            world.resource::<Storage>().when_stored(then);
        }
    });
}

fn finish_keeping(stored: io::Result<()>, path: PathBuf, name: String, world: &mut World) {
    let stored = stored.map_err(|error| cannot_write(&path, &error));
    if report("failure-stamp", stored, world).is_none() {
        // The file is removed, or the page would keep trying to store it, and use up space that a
        // world needs.
        let remove = move |files: &dyn Files| files.remove(&path);
        return world.resource::<Storage>().spawn(Queue::Write, remove, |_, _| {});
    }
    world.resource_mut::<Notices>().tell(phrase("news-kept").with("name", &name));
    let mut stamps = world.resource_mut::<Stamps>();
    stamps.0.push(name);
    stamps.0.sort();
}

fn paste(storage: &Storage, path: PathBuf) {
    let read = move |files: &dyn Files| -> JobResult<Option<Clip>> {
        Ok(Clip::from_scene(read_scene(files, &path)?))
    };
    storage.spawn(Queue::Read, read, |clip, world| {
        if let Some(clip) = report("failure-stamp", clip, world) {
            world.resource_mut::<Clipboard>().clip = clip.map(Into::into);
            world.trigger(Action::Paste);
        }
    });
}

fn delete(storage: &Storage, path: PathBuf, name: String) {
    let remove = move |files: &dyn Files| {
        files.remove(&path).map_err(|error| format!("{}: {error}", path.display()))
    };
    storage.spawn(Queue::Write, remove, move |removed, world| {
        if report("failure-stamp", removed, world).is_some() {
            world.resource_mut::<Stamps>().0.retain(|kept| *kept != name);
        }
    });
}
