//! Puts each world that the player changes on the shelf, and keeps it up to date there.
//!
//! The app may end without a last frame: on macOS, Cmd+Q makes Bevy clear the world at once. So a
//! recent capture always waits in the outbox, and is written when [`Autosave`] is dropped.

use std::io::{self, ErrorKind};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::Shelf;
use super::download::Download;
use super::folder::Folder;
use super::last_world::LastWorldNotes;
use super::outbox::{Capture, Outbox};
use crate::Scene;
use crate::edit::{Change, History, LeftWork, LoadedScene, Snapshot, Work, WorkId};
use crate::scene::Settings;
use crate::text::phrase;
use crate::tick::Clock;
use crate::ui::files::CurrentFile;
use crate::ui::playback::Playback;
use crate::ui::session::FishCount;
use crate::ui::shell::{Notices, chosen_language, report};
use crate::ui::storage::{Files, Queue, Storage};

/// How often a world that is only running is written.
const INTERVAL: Duration = Duration::from_secs(5);
/// How soon the world is written after an edit.
const INTERVAL_AFTER_EDIT: Duration = Duration::from_secs(1);
/// A world with at most this many cells, and `SMALL_WORLD_FISH` fish, is cheap enough to capture in
/// every frame.
const SMALL_WORLD_CELLS: u64 = 300_000;
const SMALL_WORLD_FISH: u32 = 3000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShelfName>().init_resource::<LessonScenes>();
    let world = app.world();
    let Some(folder) = world.get_resource::<Folder>() else { return };
    let autosave = Autosave {
        storage: world.resource::<Storage>().clone(),
        outbox: Outbox::new(folder.clone(), LastWorldNotes::of(world.resource())).into(),
        latest: None,
        last_frame: default(),
        written_at: None,
        is_writing: false,
        has_failed: false,
    };
    app.insert_resource(autosave);
}

/// The current world's name on the shelf, or `None` if it is not on the shelf.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct ShelfName(pub Option<String>);

/// The scenes that lessons have opened. Moving the sliders that a lesson points to is not the
/// player's own work, so a lesson's world is autosaved only if something is drawn in it.
#[derive(Resource, Default)]
pub(crate) struct LessonScenes(Vec<Arc<Scene>>);

impl LessonScenes {
    pub(crate) fn add(&mut self, scene: &Arc<Scene>) {
        // Forget the scenes that nothing else refers to, since no undo can bring those back.
        self.0.retain(|earlier| Arc::strong_count(earlier) > 1);
        self.0.push(scene.clone());
    }
}

/// The state of the autosave. The resource is absent if this window stores no files.
#[derive(Resource)]
pub(in crate::ui) struct Autosave {
    storage: Storage,
    pub(super) outbox: Arc<Outbox>,
    /// The last capture of the current world. The next capture shares its unchanged parts.
    latest: Option<(Version, Snapshot)>,
    last_frame: Version,
    written_at: Option<Duration>,
    is_writing: bool,
    /// Whether the last write failed.
    pub has_failed: bool,
}

/// Identifies one state of the world. It changes with each tick, edit, undo or load.
#[derive(Clone, Copy, Default, PartialEq)]
struct Version {
    work: WorkId,
    tick: u64,
    changes: u64,
    timelines: u64,
}

impl Version {
    fn of(world: &World) -> Self {
        let history = world.resource::<History>();
        Self {
            work: history.work().id,
            tick: world.resource::<Clock>().tick,
            changes: history.changes,
            timelines: history.timelines,
        }
    }
}

/// Captures and writes the world if that is due. It runs at the end of each frame.
pub(in crate::ui) fn update(world: &mut World) {
    // The replaced worlds are taken even if there is no autosave, or they would pile up.
    let left = world.resource_mut::<History>().take_left_work();
    world.try_resource_scope(|world, mut autosave: Mut<Autosave>| {
        let version = Version::of(world);
        let has_left = autosave.queue_replaced(left, world);
        let is_due = has_left || autosave.is_due(world);
        if is_due || autosave.is_worth_capturing(version, world) {
            autosave.capture(world);
        }
        if is_due {
            autosave.write(world);
        }
        autosave.last_frame = version;
        let name = autosave.outbox.place_of(version.work).map(|place| place.name);
        world.resource_mut::<ShelfName>().set_if_neq(ShelfName(name));
    });
}

/// Starts writing everything that is not on the shelf yet. The write queue runs in order, so any
/// job that is added after this call finds it there.
pub(in crate::ui) fn save_now(world: &mut World) {
    let left = world.resource_mut::<History>().take_left_work();
    world.try_resource_scope(|world, mut autosave: Mut<Autosave>| {
        autosave.queue_replaced(left, world);
        autosave.capture(world);
        autosave.write(world);
    });
}

impl Autosave {
    /// Whether the player has done something that has not been written.
    pub(in crate::ui) fn has_unwritten_changes(&self, world: &World) -> bool {
        let captured = self.latest.as_ref().map(|(version, _)| version.changes);
        let is_uncaptured = captured != Some(world.resource::<History>().changes);
        (is_uncaptured && is_present_kept(world)) || self.outbox.holds_changes()
    }

    /// The worlds that are waiting to be written.
    pub(in crate::ui) fn unwritten(&self) -> Vec<Download> {
        self.outbox.unwritten()
    }

    /// Writes the waiting captures, for a page that is hidden and so gets no further frame.
    #[cfg(target_family = "wasm")]
    pub(in crate::ui) fn last_write(&self) -> impl Fn(&dyn Files) -> io::Result<()> + use<> {
        let outbox = self.outbox.clone();
        move |files| outbox.write(files)
    }

    fn is_due(&self, world: &World) -> bool {
        let is_urgent = !self.has_failed && self.has_unwritten_changes(world);
        let interval = if is_urgent { INTERVAL_AFTER_EDIT } else { INTERVAL };
        let now = world.resource::<Time<Real>>().elapsed();
        !self.is_writing && self.written_at.is_none_or(|then| now - then >= interval)
    }

    /// Whether to capture the world now, although no write is due. A small world always is
    /// captured, and a large one only when an edit has ended or the world is paused. A sudden exit
    /// then loses a few seconds of its ticks, and none of the player's work.
    fn is_worth_capturing(&self, version: Version, world: &World) -> bool {
        let cells = world.resource::<Settings>().size().as_u64vec2().element_product();
        let is_small =
            cells <= SMALL_WORLD_CELLS && world.resource::<FishCount>().0 <= SMALL_WORLD_FISH;
        let captured = self.latest.as_ref().map(|(captured, _)| captured.changes);
        let has_finished_edit =
            captured != Some(version.changes) && version.changes == self.last_frame.changes;
        let has_stopped = world.resource::<Playback>().is_paused && version == self.last_frame;
        is_small || has_finished_edit || has_stopped
    }

    /// Puts the worlds that have been replaced by others into the outbox, and returns whether any
    /// of them was worth keeping.
    fn queue_replaced(&self, left: Vec<LeftWork>, world: &mut World) -> bool {
        let mut has_taken = false;
        for LeftWork { work, snapshot } in left {
            if !is_kept(work, &snapshot.loaded, world) {
                continue;
            }
            self.outbox.put(capture_of(work, snapshot, &CurrentFile(None), world));
            has_taken = true;
            if work.change == Change::Drawn {
                self.say_when_kept(work.id);
            }
        }
        has_taken
    }

    /// Tells the player that a replaced world is on the shelf, once it has been stored there.
    fn say_when_kept(&self, work: WorkId) {
        let outbox = self.outbox.clone();
        let write = move |files: &dyn Files| outbox.write(files).ok().and(outbox.place_of(work));
        self.storage.spawn(Queue::Write, write, |place, world| {
            let Some(place) = place else { return };
            world.resource::<Storage>().when_stored(move |stored, world| {
                if stored.is_ok() {
                    let news = phrase("news-on-shelf").with("name", place.name);
                    world.resource_mut::<Notices>().tell(news);
                }
            });
        });
    }

    fn capture(&mut self, world: &mut World) {
        let version = Version::of(world);
        if !is_present_kept(world) {
            self.latest = None;
            return;
        }
        if self.latest.as_ref().is_some_and(|(captured, _)| *captured == version) {
            return;
        }
        let earlier = self.latest.as_ref().map(|(_, snapshot)| snapshot);
        // While the world is rewound, its latest state is saved, and not the one on the screen.
        let present = world.resource::<History>().present().cloned();
        let snapshot = present.unwrap_or_else(|| Snapshot::capture(world, earlier));
        let work = world.resource::<History>().work();
        self.outbox.put(capture_of(work, snapshot.clone(), world.resource(), world));
        self.latest = Some((version, snapshot));
    }

    fn write(&mut self, world: &World) {
        if self.outbox.is_empty() {
            return;
        }
        self.written_at = Some(world.resource::<Time<Real>>().elapsed());
        self.is_writing = true;
        let outbox = self.outbox.clone();
        self.storage.spawn(Queue::Write, move |files| outbox.write(files), finish_write);
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        let outbox = self.outbox.clone();
        let write = move |files: &dyn Files| {
            outbox.write(files).unwrap_or_else(|error| error!("The autosave failed: {error}"));
        };
        self.storage.spawn(Queue::Write, write, |(), _| {});
        self.storage.flush();
    }
}

fn finish_write(written: io::Result<()>, world: &mut World) {
    let mut autosave = world.resource_mut::<Autosave>();
    autosave.is_writing = false;
    autosave.has_failed = written.is_err();
    if written.is_ok() {
        // A browser finds out only later that its storage is full, and reports that error itself.
        world.resource::<Storage>().when_stored(|stored, world| note_room(&stored, world));
    } else {
        note_room(&written, world);
    }
    report("failure-autosave", written, world);
}

fn note_room(stored: &io::Result<()>, world: &mut World) {
    let is_full = stored.as_ref().is_err_and(|error| {
        matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
    });
    world.resource_mut::<Shelf>().is_out_of_room = is_full;
}

fn capture_of(work: Work, snapshot: Snapshot, file: &CurrentFile, world: &World) -> Capture {
    Capture {
        work: work.id,
        name: chosen_language(world).translate(&file.title(&snapshot.loaded)),
        changes: world.resource::<History>().changes,
        is_lesson: is_lesson(&snapshot.loaded, world),
        snapshot,
    }
}

fn is_present_kept(world: &World) -> bool {
    is_kept(world.resource::<History>().work(), &world.resource::<LoadedScene>().0, world)
}

fn is_kept(work: Work, scene: &Arc<Scene>, world: &World) -> bool {
    work.change >= if is_lesson(scene, world) { Change::Drawn } else { Change::Influenced }
}

fn is_lesson(scene: &Arc<Scene>, world: &World) -> bool {
    world.resource::<LessonScenes>().0.iter().any(|lesson| lesson.is_same_as(scene))
}
