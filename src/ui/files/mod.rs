//! Everything that the window reads from disk or writes to it. Writing happens off the main thread.

mod autosave;
mod errands;
mod preferences;
mod recorder;
mod shelf;
mod slot;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;

use bevy::prelude::*;
use bevy::window::ExitSystems;

use super::{Controls, playback};
use crate::{export, save};
use autosave::Autosave;
pub(super) use errands::{Errand, run_errands};
pub(super) use preferences::Preferences;
pub(super) use recorder::Progress;
pub(super) use shelf::Shelf;

pub(super) fn plugin(app: &mut App) {
    let closing = finish.after(ExitSystems).run_if(on_message::<AppExit>);
    app.add_systems(
        Last,
        (run_errands, recorder::record, keep_up, closing).chain().after(playback::handle_requests),
    );
}

/// The platform's folder for Shoal's own files, if it has one.
pub(super) fn data_folder() -> Option<PathBuf> {
    directories::ProjectDirs::from("", "", "Shoal").map(|folders| folders.data_dir().into())
}

/// Where this window keeps its autosave, if it keeps one.
pub(crate) fn autosave_path(world: &World) -> Option<PathBuf> {
    world.get_resource::<Files>()?.autosave.path()
}

/// Work for the writing thread. What it returns is done to the controls afterwards.
type Job = Box<dyn FnOnce() -> Outcome + Send>;
type Outcome = Box<dyn FnOnce(&mut Controls) + Send>;

/// The data folder and the writes that are under way.
#[derive(Resource)]
pub(super) struct Files {
    folder: Option<PathBuf>,
    /// One thread writes everything in order, so an older state never replaces a newer one.
    jobs: Option<Sender<Job>>,
    outcomes: std::sync::Mutex<Receiver<Outcome>>,
    writer: Option<JoinHandle<()>>,
    autosave: Autosave,
    written_preferences: Preferences,
    recorder: Option<recorder::Recorder>,
}

impl Files {
    /// Reads the preferences, the shelf and the autosave into the controls.
    pub(super) fn start(folder: Option<PathBuf>, controls: &mut Controls) -> Self {
        let folder = folder.filter(|folder| match std::fs::create_dir_all(folder) {
            Ok(()) => true,
            Err(error) => {
                controls.notices.fail(format!(
                    "nothing is autosaved, because {} cannot be made: {error}",
                    folder.display()
                ));
                false
            }
        });
        if let Some(folder) = &folder {
            controls.preferences = Preferences::read(folder);
            controls.shelf = Shelf::read(folder, &controls.preferences.recent);
        }
        let ((jobs, queue), (done, outcomes)) = (mpsc::channel::<Job>(), mpsc::channel());
        let writer =
            std::thread::spawn(move || queue.into_iter().for_each(|job| drop(done.send(job()))));
        Self {
            autosave: Autosave::start(folder.as_deref(), &mut controls.notices),
            written_preferences: controls.preferences.clone(),
            jobs: Some(jobs),
            outcomes: outcomes.into(),
            writer: Some(writer),
            recorder: None,
            folder,
        }
    }

    /// Puts a file that is now the world at the top of the recent list.
    pub(super) fn note_opened(path: &Path, world: &World, controls: &mut Controls) {
        if path.is_file() {
            controls.notices.offers_restore = false;
            controls.file = save::is_save(path).then(|| export::resolve(path));
            controls.errands.push(Errand::Remember(path.into(), shelf::thumbnail(world)));
        }
    }

    fn remember(&self, path: &Path, thumbnail: export::Image, controls: &mut Controls) {
        let path = export::resolve(path);
        controls.preferences.remember(&path);
        controls.shelf.thumbnails.insert(path.clone(), (thumbnail.clone(), None));
        if let Some(folder) = self.folder.clone() {
            let recent = controls.preferences.recent.clone();
            // Without its thumbnail a file is still listed, so a failure here is not worth a message.
            self.in_background(
                move || drop(shelf::store_thumbnail(&folder, &path, &thumbnail, &recent)),
                |(), _| {},
            );
        }
    }

    fn in_background<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(T, &mut Controls) + Send + 'static,
    ) {
        let job: Job = Box::new(|| {
            let result = work();
            Box::new(|controls| then(result, controls))
        });
        // The thread ends only once `jobs` is gone.
        let _ = self.jobs.as_ref().map(|jobs| jobs.send(job));
    }

    /// Writes a file whole, and then either goes on or says why it could not.
    fn write(
        &self,
        path: PathBuf,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send + 'static,
        then: impl FnOnce(&Path, &mut Controls) + Send + 'static,
    ) {
        self.in_background(
            move || (export::write_whole(&path, fill), path),
            |(written, path), controls| match written {
                Ok(()) => then(&path, controls),
                Err(error) => {
                    controls.notices.fail(format!("cannot write {}: {error}", path.display()))
                }
            },
        );
    }

    fn keep_preferences(&mut self, controls: &Controls) {
        if let Some(folder) =
            self.folder.as_ref().filter(|_| self.written_preferences != controls.preferences)
        {
            self.written_preferences = controls.preferences.clone();
            let preferences = controls.preferences.clone();
            self.write(Preferences::path(folder), move |out| preferences.write(out), |_, _| {});
        }
    }

    fn report(&mut self, controls: &mut Controls) {
        if let Ok(outcomes) = self.outcomes.get_mut() {
            outcomes.try_iter().for_each(|outcome| outcome(controls));
        }
    }

    /// Waits for every write.
    pub(super) fn drain(&mut self) {
        self.jobs = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

/// Reports finished writes, and starts those that are due.
pub(super) fn keep_up(world: &mut World) {
    world.resource_scope(|world, mut files: Mut<Files>| {
        let mut controls = world.resource_mut::<Controls>();
        files.report(&mut controls);
        files.keep_preferences(&controls);
        autosave::save_if_due(&mut files, world, false);
    });
}

fn finish(world: &mut World) {
    world.resource_scope(|world, mut files: Mut<Files>| {
        autosave::save_if_due(&mut files, world, true);
        files.recorder.take().into_iter().for_each(recorder::Recorder::finish);
        files.drain();
        // There is no window left to show a late failure in.
        let mut controls = world.resource_mut::<Controls>();
        controls.notices = default();
        files.report(&mut controls);
        if controls.notices.failures().inspect(|failure| error!("{failure}")).count() > 0 {
            world.write_message(AppExit::error());
        }
    });
}
