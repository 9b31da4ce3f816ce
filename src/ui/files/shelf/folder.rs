//! The shelf's files. Each world is an ordinary save, `ID.shoal`, with its name in `ID.toml`.
//!
//! Several windows or tabs may share the folder, and take no locks. Instead, a window overwrites a
//! save only if that is still the version which the window last read or wrote.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use bevy::prelude::*;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::save;
use crate::ui::files::names::first_free;
use crate::ui::storage::Files;

pub(crate) const MAX_NAME_LETTERS: usize = 60;
/// How many of a save's first bytes are hashed. They cover its header, which holds a checksum of
/// all the rest.
const FINGERPRINT_BYTES: usize = 64;

/// The stem of a world's files. Renaming the world does not change it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Deref)]
pub(crate) struct WorldId(pub(super) String);

/// A hash of a save's header, which tells one version of the save from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(pub(super) u64);

impl Fingerprint {
    pub(super) fn of(save: &[u8]) -> Self {
        Self(xxh3_64(&save[..save.len().min(FINGERPRINT_BYTES)]))
    }
}

/// The contents of a world's `ID.toml`: what the shelf stores besides the save.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    pub name: String,
    /// The name of the file of tracks that the world was replaying. A save cannot hold the tracks,
    /// so the player is told that they are missing.
    pub recording: Option<String>,
}

/// One world on the shelf.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: WorldId,
    pub label: Label,
    pub written: Timestamp,
    pub bytes: u64,
    pub fingerprint: Fingerprint,
}

/// The shelf's folder. The resource is absent if this window stores no files.
#[derive(Resource, Clone)]
pub(super) struct Folder(PathBuf);

impl Folder {
    pub(super) fn inside(data_folder: &Path) -> Self {
        Self(data_folder.join("worlds"))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    pub(super) fn save_path(&self, id: &WorldId) -> PathBuf {
        self.0.join(format!("{}.{}", id.0, save::EXTENSION))
    }

    fn label_path(&self, id: &WorldId) -> PathBuf {
        self.0.join(format!("{}.toml", id.0))
    }

    /// Every world, the latest first.
    pub(super) fn entries(&self, files: &dyn Files) -> Vec<Entry> {
        let mut entries: Vec<_> = self.ids(files).filter_map(|id| self.entry(files, id)).collect();
        entries.sort_by_key(|entry| (Reverse(entry.written), entry.id.clone()));
        entries
    }

    fn ids(&self, files: &dyn Files) -> impl Iterator<Item = WorldId> {
        let paths = files.list(&self.0).into_iter();
        let saves = paths.filter(|path| path.extension() == Some(save::EXTENSION.as_ref()));
        saves.filter_map(|path| Some(WorldId(path.file_stem()?.to_str()?.into())))
    }

    pub(super) fn entry(&self, files: &dyn Files, id: WorldId) -> Option<Entry> {
        let info = files.info(&self.save_path(&id))?;
        let (label, fingerprint) = (self.label(files, &id), self.fingerprint(files, &id));
        Some(Entry { id, label, written: info.written, bytes: info.bytes, fingerprint })
    }

    /// Reads a world's label. If that is missing or damaged, the world is named after its file.
    pub(super) fn label(&self, files: &dyn Files, id: &WorldId) -> Label {
        let bytes = files.read(&self.label_path(id), 1).unwrap_or_default();
        toml::from_slice(&bytes).unwrap_or_else(|_| Label { name: id.0.clone(), recording: None })
    }

    pub(super) fn fingerprint(&self, files: &dyn Files, id: &WorldId) -> Fingerprint {
        Fingerprint::of(&files.read_start(&self.save_path(id), FINGERPRINT_BYTES))
    }

    pub(super) fn read(&self, files: &dyn Files, id: &WorldId) -> io::Result<Vec<u8>> {
        files.read(&self.save_path(id), save::MAX_MEGABYTES)
    }

    pub(super) fn write(&self, files: &dyn Files, id: &WorldId, save: &[u8]) -> io::Result<()> {
        files.prepare_folder(&self.0)?;
        files.write(&self.save_path(id), &mut |out| out.write_all(save))
    }

    pub(super) fn has_label(&self, files: &dyn Files, id: &WorldId) -> bool {
        files.exists(&self.label_path(id))
    }

    /// Writes a world's label, and returns the name in it. The name gets a number if another world
    /// already has it.
    pub(super) fn write_label(
        &self,
        files: &dyn Files,
        id: &WorldId,
        label: Label,
    ) -> io::Result<String> {
        let others = self.ids(files).filter(|other| other != id);
        let taken: Vec<_> = others.map(|other| self.label(files, &other).name).collect();
        let name = first_free(&label.name, |name| taken.iter().any(|taken| taken == name));
        let label = Label { name, ..label };
        let text = toml::to_string(&label).map_err(io::Error::other)?;
        files.write(&self.label_path(id), &mut |out| out.write_all(text.as_bytes()))?;
        Ok(label.name)
    }

    pub(super) fn copy(&self, files: &dyn Files, id: &WorldId) -> io::Result<()> {
        let copy = WorldId(files.unique_name());
        self.write(files, &copy, &self.read(files, id)?)?;
        self.write_label(files, &copy, self.label(files, id)).map(drop)
    }

    /// Deletes a world's files. It is no error if another window has deleted them already.
    pub(super) fn delete(&self, files: &dyn Files, id: &WorldId) -> io::Result<()> {
        let paths = [self.save_path(id), self.label_path(id)];
        paths.iter().filter(|path| files.exists(path)).try_for_each(|path| files.remove(path))
    }

    /// Moves any `autosave*.shoal` files in the data folder onto the shelf, keeping their dates.
    /// Shoal 0.1 stores its autosaves that way, without names.
    pub(super) fn import_old_autosaves(
        &self,
        files: &dyn Files,
        data_folder: &Path,
        name: &str,
    ) -> io::Result<()> {
        let is_autosave = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("autosave") && name.ends_with(".shoal") && !name.contains("damaged")
        };
        let paths = files.list(data_folder).into_iter().filter(is_autosave);
        let mut dated: Vec<_> =
            paths.filter_map(|path| Some((files.info(&path)?.written, path))).collect();
        dated.sort();
        for (_, path) in dated {
            let id = WorldId(files.unique_name());
            files.prepare_folder(&self.0)?;
            files.rename(&path, &self.save_path(&id))?;
            self.write_label(files, &id, Label { name: name.into(), recording: None })?;
        }
        Ok(())
    }
}
