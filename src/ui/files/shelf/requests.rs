//! Lists, opens, renames, copies, downloads and deletes the worlds on the shelf.
//!
//! Each job goes into the write queue, even if it only reads, so that it sees every earlier write.

use std::io;

use bevy::prelude::*;

use super::autosave::{self, Autosave};
use super::download::Download;
use super::folder::{Entry, Fingerprint, Folder, Label, WorldId};
use super::last_world::LastWorld;
use super::outbox::Place;
use crate::Scene;
use crate::edit::{Change, History, Work};
use crate::save::{self, SceneSource};
use crate::ui::files::jobs::JobResult;
use crate::ui::files::names::file_safe;
use crate::ui::playback::{self, Requests};
use crate::ui::session::OpenUnsaved;
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{Files, Queue, Storage};

pub(super) fn plugin(app: &mut App) {
    let is_kept = app.world().contains_resource::<Folder>();
    app.insert_resource(Shelf { is_kept, entries: None, is_out_of_room: false });
    if is_kept {
        app.add_observer(|request: On<ShelfRequest>, mut requests: ResMut<Requests>| {
            let request = request.event().clone();
            requests.follow_up(|world| answer(request, world));
        });
    }
}

/// What the panels show of the shelf.
#[derive(Resource)]
pub(crate) struct Shelf {
    /// Whether this window stores worlds at all. It does not when embedded in another app or page.
    pub is_kept: bool,
    /// The worlds on the shelf, the latest first, or `None` until they have been listed.
    pub entries: Option<Vec<Entry>>,
    /// Whether the last world could not be stored for lack of space.
    pub is_out_of_room: bool,
}

#[derive(Event, Clone)]
pub(crate) enum ShelfRequest {
    /// Fills [`Shelf::entries`].
    List,
    Open(Entry),
    Rename(Entry, String),
    /// Renames the current world, if it is on the shelf.
    RenamePresent(String),
    Copy(Entry),
    Download(Entry),
    Delete(Entry),
}

fn answer(request: ShelfRequest, world: &mut World) {
    let folder = world.resource::<Folder>().clone();
    let outbox = world.resource::<Autosave>().outbox.clone();
    let work = world.resource::<History>().work();
    let is_present = |entry: &Entry| outbox.place_of(work.id).is_some_and(|it| it.id == entry.id);
    match request {
        ShelfRequest::List => {
            autosave::save_now(world);
            change_then_list(world, |_| Ok(()));
        }
        // This world is already open, and may be newer than its save, so nothing is loaded.
        ShelfRequest::Open(entry) if is_present(&entry) && work.change > Change::None => {}
        ShelfRequest::Open(entry) => open(world, folder, entry.id),
        ShelfRequest::Rename(entry, name) => {
            change_then_list(world, move |files| outbox.rename(files, &entry.id, name));
        }
        ShelfRequest::RenamePresent(name) => {
            autosave::save_now(world);
            change_then_list(world, move |files| match outbox.place_of(work.id) {
                Some(place) => outbox.rename(files, &place.id, name),
                None => Ok(()),
            });
        }
        ShelfRequest::Copy(entry) => {
            change_then_list(world, move |files| folder.copy(files, &entry.id));
        }
        ShelfRequest::Download(entry) => {
            Download::new(entry.label.name, move |files| folder.read(files, &entry.id)).ask(world);
        }
        ShelfRequest::Delete(entry) => {
            if is_present(&entry) {
                // The world stays open, and comes back to the shelf only if it is changed again.
                world.resource_mut::<History>().set_work(Work { change: Change::None, ..work });
            }
            let mut last = world.resource_mut::<LastWorld>();
            last.entry.take_if(|last| last.id == entry.id);
            last.is_offered &= last.entry.is_some();
            change_then_list(world, move |files| {
                outbox.forget(&entry.id);
                folder.delete(files, &entry.id)
            });
        }
    }
}

fn change_then_list(
    world: &World,
    change: impl FnOnce(&dyn Files) -> io::Result<()> + Send + 'static,
) {
    let folder = world.resource::<Folder>().clone();
    let work = move |files: &dyn Files| (change(files), folder.entries(files));
    world.resource::<Storage>().spawn(Queue::Write, work, |(changed, entries), world| {
        report("failure-shelf", changed, world);
        world.resource_mut::<Shelf>().entries = Some(entries);
    });
}

fn open(world: &World, folder: Folder, id: WorldId) {
    let read_id = id.clone();
    let read = move |files: &dyn Files| -> JobResult<(Scene, Label, Fingerprint)> {
        let label = folder.label(files, &read_id);
        let bytes = folder.read(files, &read_id)?;
        let fingerprint = Fingerprint::of(&bytes);
        let name = format!("{}.{}", file_safe(&label.name), save::EXTENSION);
        Ok((SceneSource::Save { name, bytes }.open(&[])?, label, fingerprint))
    };
    world.resource::<Storage>().spawn(Queue::Write, read, |read, world| {
        let Some((scene, label, fingerprint)) = report("failure-open", read, world) else { return };
        world.trigger(OpenUnsaved(scene.into()));
        world.flush();
        playback::apply_requests(world);
        // From its first change on, the world is written back to the same entry.
        let history = world.resource::<History>();
        let place = Place { id, name: label.name, fingerprint, changes: history.changes };
        world.resource::<Autosave>().outbox.set_place(history.work().id, place);
        if let Some(recording) = label.recording {
            world.resource_mut::<Notices>().show_error("failure-recording-gone", recording);
        }
    });
}
