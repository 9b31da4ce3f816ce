//! The steps of reading and writing that the other files share.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bevy::prelude::*;

use crate::lab::tracks::{self, Tracks};
use crate::save::{self, SceneSource};
use crate::scene::{self, Picture, Scene, SceneError};
use crate::text::phrase;
use crate::ui::shell::{Notices, report};
use crate::ui::storage::{Files, Queue, Storage};

/// Where the interface keeps its own files. Absent if it keeps none.
#[derive(Resource, Deref)]
pub(super) struct DataFolder(pub PathBuf);

/// What a job gives, or why it could not.
pub(super) type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Reads a scene file, a save or a table of tracks.
pub(super) fn read_scene(files: &dyn Files, path: &Path) -> Outcome<Scene> {
    let read_named = |path: &Path, max_megabytes: u64| {
        files.read(path, max_megabytes).map_err(|error| SceneError::new(error.to_string()))
    };
    if tracks::is_table_among(&read_named, path) {
        return Ok(Tracks::read(&read_named, &[path.into()], &default())?.into_replay()?);
    }
    let name = path.to_string_lossy().into_owned();
    // The first bytes settle the limit, so that a film dropped by mistake is not read whole.
    let start = SceneSource::from_bytes(name.clone(), files.read_start(path, 16));
    let is_save = matches!(start, Ok(SceneSource::Save { .. }));
    let bytes =
        files.read(path, if is_save { save::MAX_MEGABYTES } else { scene::MAX_MEGABYTES })?;
    let scene = SceneSource::from_bytes(name, bytes)?.open_through(&read_named, &[])?;
    // Its author can mend a scene file, but a save has to open as it is.
    Ok(if is_save { scene } else { scene.without_errors()? })
}

pub(super) fn read_picture(files: &dyn Files, path: &Path) -> Outcome<Picture> {
    let bytes = files.read(path, scene::MAX_MEGABYTES)?;
    Ok(Picture::from_bytes(&path.to_string_lossy(), &bytes)?)
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> String {
    format!("{}: {error}", path.display())
}

/// Writes a file in the background, and then either goes on or says why it could not.
pub(super) fn write(
    storage: &Storage,
    kind_of_failure: &'static str,
    path: PathBuf,
    mut fill: impl FnMut(&mut dyn Write) -> io::Result<()> + Send + 'static,
    then: impl FnOnce(&Path, &mut World) + Send + 'static,
) {
    let work = move |files: &dyn Files| match files.write(&path, &mut fill) {
        Ok(()) => Ok(path),
        Err(error) => Err(cannot_write(&path, &error)),
    };
    storage.spawn(Queue::Write, work, move |written, world| {
        if let Some(path) = report(kind_of_failure, written, world) {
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
