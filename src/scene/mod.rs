//! Scenes: TOML descriptions of a starting state. Read, check, spawn.

mod built_in;
mod catalogue;
mod error;
mod image;
mod lists;
mod materials;
mod node;
mod paint;
mod read;
mod setting;
mod settings;
mod spawn;
mod species;
mod state;
#[cfg(test)]
mod tests;
mod text;
mod write;

use crate::flock::{Bestiary, Fry};
use crate::sand::{Materials, Spout};
pub(crate) use built_in::{BUILT_IN, BuiltIn, DEFAULT_SCENE};
pub(crate) use catalogue::{MAX_SIDE, SETTINGS};
pub use error::SceneError;
pub(crate) use image::Picture;
pub(crate) use paint::{Paint, Shape};
pub(crate) use setting::{Field, Group, Scale, Setting};
pub(crate) use settings::{Backdrop, Settings, Tool};
pub(crate) use state::{FishRecord, State};
pub(crate) use text::read_bytes;

/// A checked description of a world: its size, its rules and what is in it at the start.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) settings: Settings,
    pub(crate) materials: Materials,
    pub(crate) bestiary: Bestiary,
    pub(crate) fish: Vec<Fry>,
    pub(crate) paint: Vec<Paint>,
    /// If there is one, the world starts from it, and not from paint and new fish.
    pub(crate) state: Option<std::sync::Arc<State>>,
    pub(crate) spouts: Vec<Spout>,
}

impl Scene {
    /// Reads a scene from the text of a scene file.
    ///
    /// # Errors
    ///
    /// If the text is not TOML, or has an unknown key or a value outside its limits.
    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        read::read("scene", text, &[])
    }

    /// Reads a scene that brings all its materials and species with it.
    pub(crate) fn from_standalone_toml(
        name: &str,
        text: &str,
        overrides: &[String],
    ) -> Result<Self, SceneError> {
        let scene = read::read_over(&[], name, text, overrides)?;
        let has_species = scene.bestiary.iter().next().is_some();
        has_species
            .then_some(scene)
            .ok_or_else(|| SceneError::new(format!("{name}: it has no species")))
    }

    /// How many fish it asks for, listed and random.
    pub(crate) fn starting_fish(&self) -> u32 {
        if let Some(state) = &self.state {
            return state.fish.len() as u32;
        }
        (self.fish.len() as u32 + self.settings.fish_count).saturating_add(self.bestiary.counted())
    }

    /// Opens a built-in scene by name or a scene file by path, with `KEY=VALUE` overrides.
    pub(crate) fn open(
        name_or_path: &std::path::Path,
        overrides: &[String],
    ) -> Result<Self, SceneError> {
        let name = name_or_path.to_string_lossy();
        match BuiltIn::named(&name) {
            Ok(built_in) => read::read(built_in.name, built_in.toml, overrides),
            Err(unknown) if name_or_path.extension().is_none() && !name_or_path.exists() => {
                Err(unknown)
            }
            Err(_) => read::read(&name, &text::read_file(name_or_path)?, overrides),
        }
    }
}
