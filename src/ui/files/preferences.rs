//! Applies `preferences.toml` at the start, and rewrites it whenever a preference changes.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::ops::Not;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::jobs::{self, DataFolder};
use super::recent::RecentFiles;
use crate::text::Language;
use crate::ui::hints::{Hint, Hints};
use crate::ui::session::Solved;
use crate::ui::shell::{Appearance, Drawer};
use crate::ui::storage::{Files, Storage};
use crate::ui::tools::Pen;

const FILE_NAME: &str = "preferences.toml";

pub(super) fn plugin(app: &mut App) {
    let world = app.world_mut();
    let Some(folder) = world.get_resource::<DataFolder>() else { return };
    let stored = Preferences::read(world.resource::<Storage>().files(), &folder.join(FILE_NAME));
    stored.apply(world);
    world.insert_resource(stored);
}

/// The preferences as they were last read or written. Keys that the file lacks get their defaults,
/// and unknown keys are ignored.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Preferences {
    interface_scale: f32,
    shows_settings: bool,
    is_full_screen: bool,
    has_seen_hint: bool,
    recent: Vec<PathBuf>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints_done: Vec<Hint>,
    /// The drawer's open page, unless that is the settings page, which `shows_settings` stores.
    drawer: Option<Drawer>,
    language: Option<Language>,
    #[serde(skip_serializing_if = "Not::not")]
    shows_time: bool,
    #[serde(skip_serializing_if = "Not::not")]
    prefers_plain: bool,
    /// `None` until the player changes it.
    volume: Option<f32>,
    #[serde(skip_serializing_if = "Not::not")]
    is_muted: bool,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    solved: BTreeSet<String>,
    pen: Pen,
}

impl Default for Preferences {
    fn default() -> Self {
        Self::gather(&default(), &default(), &default(), &default(), &default())
    }
}

impl Preferences {
    fn gather(
        appearance: &Appearance,
        hints: &Hints,
        recent: &RecentFiles,
        pen: &Pen,
        solved: &Solved,
    ) -> Self {
        Self {
            interface_scale: appearance.scale,
            shows_settings: appearance.drawer == Some(Drawer::Settings),
            drawer: appearance.drawer.filter(|&drawer| drawer != Drawer::Settings),
            language: appearance.language,
            shows_time: appearance.shows_time,
            prefers_plain: appearance.prefers_plain,
            is_full_screen: appearance.is_full_screen,
            has_seen_hint: hints.are_all_done(),
            hints_done: if hints.are_all_done() { Vec::new() } else { hints.done.clone() },
            recent: recent.paths.clone(),
            volume: Some(appearance.volume).filter(|&it| it != Appearance::default().volume),
            is_muted: appearance.is_muted,
            solved: solved.0.clone(),
            pen: *pen,
        }
    }

    fn apply(&self, world: &mut World) {
        let mut appearance = world.resource_mut::<Appearance>();
        appearance.scale = self.interface_scale;
        appearance.drawer = self.drawer.or(self.shows_settings.then_some(Drawer::Settings));
        appearance.language = self.language;
        appearance.shows_time = self.shows_time;
        appearance.prefers_plain = self.prefers_plain;
        appearance.is_full_screen = self.is_full_screen;
        let volume = self.volume.filter(|volume| (0.0..=1.0).contains(volume));
        appearance.volume = volume.unwrap_or(appearance.volume);
        appearance.is_muted = self.is_muted;
        world.insert_resource(Solved(self.solved.clone()));
        world.resource_mut::<Hints>().done =
            if self.has_seen_hint { Hint::ALL.into() } else { self.hints_done.clone() };
        world.resource_mut::<RecentFiles>().paths.clone_from(&self.recent);
        world.insert_resource(self.pen);
    }

    /// Reads the preferences. An unreadable file gives the defaults, since nothing in it is
    /// important enough to stop the program.
    fn read(files: &dyn Files, path: &Path) -> Self {
        let bytes = files.read(path, 1).unwrap_or_default();
        let read = toml::from_slice::<Self>(&bytes).ok();
        read.filter(|read| (0.5..=4.0).contains(&read.interface_scale)).unwrap_or_default()
    }
}

pub(super) fn store_changes(world: &mut World) {
    let Some(folder) = world.get_resource::<DataFolder>() else { return };
    let now = Preferences::gather(
        world.resource(),
        world.resource(),
        world.resource(),
        world.resource(),
        world.resource(),
    );
    if now == *world.resource::<Preferences>() {
        return;
    }
    let path = folder.join(FILE_NAME);
    world.insert_resource(now.clone());
    let fill = move |out: &mut dyn Write| {
        out.write_all(toml::to_string(&now).map_err(io::Error::other)?.as_bytes())
    };
    jobs::write(world.resource(), "failure-preferences", path, fill, |_, _| {});
}
