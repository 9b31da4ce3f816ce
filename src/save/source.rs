//! Opens whatever can stand for a scene: a built-in name, a scene file or a save.

use std::path::Path;

use super::{MAGIC, MAX_MEGABYTES, Parts, decode, has_extension, is_save};
use crate::scene::features::FEATURES;
use crate::scene::{self, BuiltIn, ReadFile, Scene, SceneError};
use crate::tick::Register;

impl Scene {
    /// Opens a built-in scene by name, or a scene file or a save by path.
    ///
    /// Each override is a `KEY=VALUE`, as `--set` takes it.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or it or an override has a mistake.
    pub fn open(name_or_path: impl AsRef<Path>, overrides: &[&str]) -> Result<Self, SceneError> {
        let overrides: Vec<_> = overrides.iter().map(ToString::to_string).collect();
        SceneSource::read(name_or_path.as_ref())?.open(&overrides)
    }
}

/// The contents of a scene file or a save. They are read once, so that a change to the file cannot
/// affect a sweep that is under way.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) enum SceneSource {
    Text { name: String, toml: String },
    Save { name: String, bytes: Vec<u8> },
}

impl SceneSource {
    pub(crate) fn read(path: &Path) -> Result<Self, SceneError> {
        let name = path.to_string_lossy().into_owned();
        match BuiltIn::named(&name) {
            Ok(scene) => Ok(Self::Text { name: scene.name.into(), toml: scene.toml.into() }),
            Err(unknown) if path.extension().is_none() && !path.exists() => Err(unknown),
            Err(_) if is_save(path) => {
                Ok(Self::Save { name, bytes: scene::read_bytes(path, MAX_MEGABYTES)? })
            }
            Err(_) => Ok(Self::Text { name, toml: scene::read_file(path, scene::MAX_MEGABYTES)? }),
        }
    }

    /// Takes the contents of a scene file or of a save. `name` is the file's, for messages.
    pub(crate) fn from_bytes(name: String, bytes: Vec<u8>) -> Result<Self, SceneError> {
        if has_extension(name.as_ref()) || bytes.starts_with(&MAGIC) {
            return Ok(Self::Save { name, bytes });
        }
        let toml = scene::text_of(name.as_ref(), &bytes)?;
        Ok(Self::Text { name, toml })
    }

    pub(crate) fn open(&self, overrides: &[String]) -> Result<Scene, SceneError> {
        self.open_with(&FEATURES.register, overrides)
    }

    /// Opens it, with any way to read the pictures and tables that it names. It only warns of what
    /// the world would ignore, and leaves the refusing to the caller.
    pub(crate) fn open_through(
        &self,
        files: ReadFile,
        overrides: &[String],
    ) -> Result<Scene, SceneError> {
        match self {
            Self::Text { name, toml } => Scene::read_through(files, name, toml, overrides),
            Self::Save { name, bytes } => decode::read(bytes, name, overrides, &FEATURES.register)
                .map_err(|error| error.in_file(name)),
        }
    }

    /// Opens it. A save may hold only the sections of state that are in `register`.
    pub(crate) fn open_with(
        &self,
        register: &Register,
        overrides: &[String],
    ) -> Result<Scene, SceneError> {
        match self {
            Self::Text { name, toml } => Scene::read(name, toml, overrides),
            Self::Save { name, bytes } => decode::read(bytes, name, overrides, register)
                .map_err(|error| error.in_file(name))?
                .obeying(overrides),
        }
    }
}

impl Parts<'_, &[u8]> {
    /// Makes the scene that resumes this unpacked save. `name` is for messages.
    pub(crate) fn open(self, name: &str, overrides: &[String]) -> Result<Scene, SceneError> {
        decode::read_world(self, name, overrides, &FEATURES.register)
            .map_err(|error| error.in_file(name))
    }
}
