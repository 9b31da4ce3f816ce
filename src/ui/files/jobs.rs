//! Helpers that read and write files in background jobs, for the rest of `files`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use crate::lab::tracks::{self, Tracks};
use crate::save::{self, SceneSource};
use crate::scene::{self, Picture, Scene, SceneError};
use crate::text::phrase;
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{Files, Queue, Storage};

/// The folder for the interface's own files. The resource is absent if it stores none.
#[derive(Resource, Deref)]
pub(super) struct DataFolder(pub PathBuf);

/// The result of a background job, with any kind of error.
pub(super) type JobResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Reads a scene file, a save or a table of tracks.
pub(super) fn read_scene(files: &dyn Files, path: &Path) -> JobResult<Scene> {
    let read_named = |path: &Path, max_megabytes: u64| {
        files.read(path, max_megabytes).map_err(|error| SceneError::new(error.to_string()))
    };
    if tracks::is_table_among(&read_named, path) {
        let tracks = Tracks::read(&read_named, &[path.into()], &default());
        return Ok(tracks.map_err(SceneError::without_flags)?.into_replay()?);
    }
    let name = path.to_string_lossy().into_owned();
    // The first bytes tell a save from a scene file, and so which size limit applies. A video that
    // is dropped by accident is then not read whole.
    let start = SceneSource::from_bytes(name.clone(), files.read_start(path, 16));
    let is_save = matches!(start, Ok(SceneSource::Save { .. }));
    let bytes =
        files.read(path, if is_save { save::MAX_MEGABYTES } else { scene::MAX_MEGABYTES })?;
    let scene = SceneSource::from_bytes(name, bytes)?.open_through(&read_named, &[])?;
    // A scene file with errors is refused, since its author can fix it. A save cannot be edited, so
    // it opens as it is.
    Ok(if is_save { scene } else { scene.without_errors()? })
}

pub(super) fn read_picture(files: &dyn Files, path: &Path) -> JobResult<Picture> {
    let bytes = files.read(path, scene::MAX_MEGABYTES)?;
    Ok(Picture::from_bytes(&path.to_string_lossy(), &bytes)?)
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: {error}", path.display())
}

/// Writes a file in the background. It calls `then` on success, and otherwise shows the error with
/// the text whose id is `error_id`.
pub(super) fn write(
    storage: &Storage,
    error_id: &'static str,
    path: PathBuf,
    mut fill: impl FnMut(&mut dyn Write) -> io::Result<()> + Send + 'static,
    then: impl FnOnce(&Path, &mut World) + Send + 'static,
) {
    let work = move |files: &dyn Files| match files.write(&path, &mut fill) {
        Ok(()) => Ok(path),
        Err(error) => Err(cannot_write(&path, &error)),
    };
    storage.spawn(Queue::Write, work, move |written, world| {
        if let Some(path) = report(error_id, written, world) {
            then(&path, world);
        }
    });
}

/// Writes a file in the background, and tells the player how that went.
pub(crate) fn export(
    storage: &Storage,
    path: PathBuf,
    fill: impl FnMut(&mut dyn Write) -> io::Result<()> + Send + 'static,
) {
    write(storage, "failure-export", path, fill, say_saved);
}

pub(super) fn say_saved(path: &Path, world: &mut World) {
    world.resource_mut::<Notices>().tell(phrase("news-saved").with("file", path.display()));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::storage::testing::Memory;

    #[test]
    fn a_table_that_a_scene_names_is_read_from_the_same_storage() {
        let files = Memory::default();
        for (name, text) in [("a/tank.toml", "flock.from = 'fish.csv'"), ("a/fish.csv", "x,y\n1,2")]
        {
            files.write(name.as_ref(), &mut |out| out.write_all(text.as_bytes())).unwrap();
        }
        let scene = read_scene(&files, "a/tank.toml".as_ref()).unwrap();
        assert_eq!(scene.fish[0].position, Vec2::new(1.0, 2.0));
    }
}
