//! Keeps the world safe from a quit or a crash.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;

use super::Files;
use crate::edit::{History, Moment};
use crate::sim::Clock;
use crate::ui::notices::Notices;
use crate::{export, save};

const INTERVAL: Duration = Duration::from_secs(5);
/// An edit is saved sooner than a world that is merely running.
const INTERVAL_AFTER_EDIT: Duration = Duration::from_secs(1);

/// Where the autosave goes, and how the last one went.
#[derive(Default)]
pub(super) struct Autosave {
    /// `None` turns it off.
    path: Option<PathBuf>,
    /// Whether the file still holds the last session's world. Only an edit may then replace it.
    holds_last_session: bool,
    saved_at: Duration,
    /// The tick and the count of changes that were last saved.
    saved: Option<(u64, u64)>,
    /// Shared with the write that is under way, if there is one.
    latest: Option<Arc<Moment>>,
}

impl Autosave {
    /// Offers the last session's world, or sets it aside if it cannot be read.
    pub(super) fn start(folder: Option<&Path>, notices: &mut Notices) -> Self {
        let Some(path) = folder.map(|folder| folder.join("autosave.shoal")) else {
            return Self::default();
        };
        match path.exists().then(|| save::open(&path, &[])) {
            None => {}
            Some(Ok(scene)) => notices.offer = Some(scene.into()),
            Some(Err(error)) => {
                let aside = (1..)
                    .map(|nth| path.with_file_name(format!("autosave-damaged-{nth}.shoal")))
                    .find(|aside| !aside.exists());
                match aside.filter(|aside| fs::rename(&path, aside).is_ok()) {
                    Some(aside) => notices.fail(format!(
                        "{error}. It has been set aside as {}.",
                        aside.file_name().unwrap_or_default().display()
                    )),
                    None => {
                        notices.fail(format!(
                            "{error}. It could not be set aside, so nothing is autosaved."
                        ));
                        return Self::default();
                    }
                }
            }
        }
        Self { path: Some(path), holds_last_session: notices.offer.is_some(), ..default() }
    }
}

pub(super) fn save_if_due(files: &mut Files, world: &mut World, is_closing: bool) {
    let (autosave, now) = (&mut files.autosave, world.resource::<Time<Real>>().elapsed());
    let state = (world.resource::<Clock>().tick, world.resource::<History>().changes);
    let interval = if autosave.saved.map_or(0, |saved| saved.1) == state.1 {
        INTERVAL
    } else {
        INTERVAL_AFTER_EDIT
    };
    let is_writing = autosave.latest.as_ref().is_some_and(|latest| Arc::strong_count(latest) > 1);
    let is_due = is_closing || (now - autosave.saved_at >= interval && !is_writing);
    let is_worth_it =
        autosave.saved != Some(state) && (state.1 > 0 || !autosave.holds_last_session);
    let Some(path) = autosave.path.clone().filter(|_| is_due && is_worth_it) else { return };

    let moment = Arc::new(Moment::of(world, autosave.latest.as_deref()));
    let is_first = std::mem::take(&mut autosave.holds_last_session);
    (autosave.saved_at, autosave.saved, autosave.latest) = (now, Some(state), Some(moment.clone()));
    let write = move || {
        if is_first && let Ok(last_session) = fs::read(&path) {
            export::write_whole(&path.with_file_name("autosave-previous.shoal"), |out| {
                out.write_all(&last_session)
            })?;
        }
        export::write_whole(&path, |out| save::write(&moment.scene, out))
    };
    files.in_background(write, |written, controls| {
        if let Err(error) = written {
            controls.notices.fail(format!("the autosave failed: {error}"));
        }
    });
}
