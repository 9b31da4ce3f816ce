//! The captured worlds that are not on the shelf yet. The main thread adds them, and background
//! jobs write them.
//!
//! A capture stays here until it has been written, so a failed write is tried again, also after the
//! player has gone on to another world.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};

use super::download::Download;
use super::folder::{Fingerprint, Folder, Label, WorldId};
use super::last_world::LastWorldNotes;
use crate::edit::{Edit, Snapshot, WorkId};
use crate::flock::Replay;
use crate::ui::storage::{Files, lock};
use crate::{Scene, Simulation, save};

pub(crate) struct Outbox {
    folder: Folder,
    notes: LastWorldNotes,
    /// The captures to write, the earliest first. There is at most one for each `WorkId`.
    waiting: Mutex<Vec<Arc<Capture>>>,
    places: Mutex<HashMap<WorkId, Place>>,
}

pub(super) struct Capture {
    pub work: WorkId,
    pub snapshot: Snapshot,
    /// What to call the world if it is new to the shelf.
    pub name: String,
    /// `History::changes` at the capture. If it is the same as at the last write, the world has
    /// only been running, and the player has done nothing new.
    pub changes: u64,
    /// Whether the world is a lesson's, which is never the one offered at the next start.
    pub is_lesson: bool,
}

/// The entry on the shelf that a world is written to.
#[derive(Clone)]
pub(super) struct Place {
    pub id: WorldId,
    pub name: String,
    /// The version of the save that this window last read or wrote.
    pub fingerprint: Fingerprint,
    /// `History::changes` at that read or write.
    pub changes: u64,
}

impl Outbox {
    pub(super) fn new(folder: Folder, notes: LastWorldNotes) -> Self {
        Self { folder, notes, waiting: Mutex::default(), places: Mutex::default() }
    }

    /// Adds a capture, which replaces any earlier one of the same world.
    pub(super) fn put(&self, capture: Capture) {
        let mut waiting = lock(&self.waiting);
        waiting.retain(|earlier| earlier.work != capture.work);
        waiting.push(capture.into());
    }

    pub(super) fn is_empty(&self) -> bool {
        lock(&self.waiting).is_empty()
    }

    /// Whether a capture holds something that the player has done, and not only further ticks.
    pub(super) fn holds_changes(&self) -> bool {
        lock(&self.waiting).iter().any(|capture| {
            self.place_of(capture.work).is_none_or(|place| place.changes != capture.changes)
        })
    }

    /// The waiting worlds as downloads, so that the player can save them if the shelf cannot.
    pub(super) fn unwritten(&self) -> Vec<Download> {
        let download = |capture: &Arc<Capture>| {
            let name = self.place_of(capture.work).map_or(capture.name.clone(), |place| place.name);
            let capture = capture.clone();
            Download::new(name, move |_| capture.to_save())
        };
        lock(&self.waiting).iter().map(download).collect()
    }

    pub(super) fn place_of(&self, work: WorkId) -> Option<Place> {
        lock(&self.places).get(&work).cloned()
    }

    pub(super) fn set_place(&self, work: WorkId, place: Place) {
        lock(&self.places).insert(work, place);
    }

    pub(super) fn rename(&self, files: &dyn Files, id: &WorldId, name: String) -> io::Result<()> {
        let label = Label { name, ..self.folder.label(files, id) };
        let name = self.folder.write_label(files, id, label)?;
        for place in lock(&self.places).values_mut().filter(|place| place.id == *id) {
            place.name.clone_from(&name);
        }
        Ok(())
    }

    /// Forgets a world's entry and its waiting captures, so that a deleted world is not rewritten.
    pub(super) fn forget(&self, id: &WorldId) {
        let places: HashMap<_, _> =
            lock(&self.places).extract_if(|_, place| place.id == *id).collect();
        lock(&self.waiting).retain(|capture| !places.contains_key(&capture.work));
    }

    /// Tries to write every capture, and returns the first error.
    pub(crate) fn write(&self, files: &dyn Files) -> io::Result<()> {
        // The list is cloned, so that no frame waits for the lock while a world is encoded.
        let captures = lock(&self.waiting).clone();
        let mut outcome = Ok(());
        for capture in captures {
            match self.write_one(files, &capture) {
                Ok(()) => lock(&self.waiting).retain(|other| !Arc::ptr_eq(other, &capture)),
                Err(error) => outcome = outcome.and(Err(error)),
            }
        }
        outcome
    }

    fn write_one(&self, files: &dyn Files, capture: &Capture) -> io::Result<()> {
        let bytes = capture.to_save()?;
        let earlier = self.place_of(capture.work);
        let name = earlier.as_ref().map_or(&capture.name, |place| &place.name).clone();
        // If another window has changed or deleted the save meanwhile, this capture becomes a new
        // entry.
        let id = earlier
            .filter(|place| self.folder.fingerprint(files, &place.id) == place.fingerprint)
            .map_or_else(|| WorldId(files.unique_name()), |place| place.id);
        self.folder.write(files, &id, &bytes)?;
        let fingerprint = Fingerprint::of(&bytes);
        let place = Place { id: id.clone(), name, fingerprint, changes: capture.changes };
        self.set_place(capture.work, place.clone());

        if !self.folder.has_label(files, &id) {
            let name = self.folder.write_label(
                files,
                &id,
                Label { name: place.name, recording: capture.recording() },
            )?;
            self.set_place(capture.work, Place { name, ..place });
        }
        if capture.is_lesson { Ok(()) } else { self.notes.write(files, &id) }
    }
}

impl Capture {
    /// The name of the file of tracks that the world was playing.
    fn recording(&self) -> Option<String> {
        let loaded = &self.snapshot.loaded;
        loaded.replay.0.as_ref().map(|_| loaded.name.clone())
    }

    fn to_save(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        match self.recording() {
            Some(_) => save::write(&without_fish(&self.snapshot), &mut bytes)?,
            None => save::write(&self.snapshot, &mut bytes)?,
        }
        Ok(bytes)
    }
}

/// Returns the snapshot with its fish removed. A save cannot hold a replay's tracks, and without
/// them the fish would swim on and be mistaken for recorded data.
fn without_fish(snapshot: &Snapshot) -> Snapshot {
    let mut simulation = Simulation::new(&Scene { replay: Replay(None), ..snapshot.to_scene() });
    Edit::Population(0).apply(&mut simulation.world);
    Snapshot::capture(&mut simulation.world, None)
}
