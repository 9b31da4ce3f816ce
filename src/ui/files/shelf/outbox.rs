//! The captured worlds that have yet to reach the shelf, shared by the frames and the write jobs.
//!
//! A capture stays here until it has been written, so one that fails is tried again, also after the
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
    /// At most one for each work, the earliest first.
    waiting: Mutex<Vec<Arc<Capture>>>,
    places: Mutex<HashMap<WorkId, Place>>,
}

pub(super) struct Capture {
    pub work: WorkId,
    pub snapshot: Snapshot,
    /// What to call the world if it is new to the shelf.
    pub name: String,
    /// The history's count of changes. If that is as last written, the world has only run on.
    pub changes: u64,
    /// A lesson's world is not the one to offer at the next start.
    pub is_lesson: bool,
}

/// Where on the shelf a work is.
#[derive(Clone)]
pub(super) struct Place {
    pub id: WorldId,
    pub name: String,
    /// The version that this window last read or wrote.
    pub fingerprint: Fingerprint,
    /// The history's count of changes at that time.
    pub changes: u64,
}

impl Outbox {
    pub(super) fn new(folder: Folder, notes: LastWorldNotes) -> Self {
        Self { folder, notes, waiting: Mutex::default(), places: Mutex::default() }
    }

    /// Takes a capture, in place of any earlier one of the same work.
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

    /// The waiting worlds, for a player who wants them as files because the shelf cannot take them.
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

    /// Drops all that this window has of a world, so that it is not written again once deleted.
    pub(super) fn forget(&self, id: &WorldId) {
        let places: HashMap<_, _> =
            lock(&self.places).extract_if(|_, place| place.id == *id).collect();
        lock(&self.waiting).retain(|capture| !places.contains_key(&capture.work));
    }

    /// Tries to write every capture, and returns the first failure.
    pub(crate) fn write(&self, files: &dyn Files) -> io::Result<()> {
        // A copy, so that no frame waits for the lock while a world is encoded.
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
        // If another window has changed or deleted the world meanwhile, this one becomes a new entry.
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

/// Without their recording, a replay's fish would coast on and pass for a measurement.
fn without_fish(snapshot: &Snapshot) -> Snapshot {
    let mut simulation = Simulation::new(&Scene { replay: Replay(None), ..snapshot.to_scene() });
    Edit::Population(0).apply(&mut simulation.world);
    Snapshot::capture(&mut simulation.world, None)
}
