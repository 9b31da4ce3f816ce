//! Scenes: what a person writes to describe a world. They are read from TOML, checked and spawned.

mod actions;
mod adoption;
mod arithmetic;
mod audit;
mod built_in;
mod catalogue;
mod challenge;
pub(crate) mod devices;
mod editing;
mod effect;
mod error;
mod export;
mod feature_settings;
pub(crate) mod features;
mod files;
mod fish_table;
mod ignored;
pub(crate) mod keys;
mod landscape;
mod layers;
mod listed_fish;
mod lists;
mod materials;
mod name;
mod named;
mod node;
mod overrides;
mod paint;
mod parameters;
mod picture;
mod reactions;
mod read;
mod ropes;
mod setting;
mod settings;
mod spawn;
mod species;
mod switches;
#[cfg(test)]
mod tests;
mod timetable;
mod tool;
mod warning;
mod write;

use std::sync::Arc;

use crate::bodies::Rope;
use crate::flock::{FishSection, NewFish, Replay, SpeciesId, SpeciesTable};
use crate::sand::Materials;
use crate::tick::{ClockSection, State};
pub(crate) use actions::Action;
pub(crate) use adoption::Adoption;
pub(crate) use built_in::{BUILT_IN, BuiltIn, DEFAULT_SCENE, Shelf};
pub(crate) use catalogue::MAX_SIDE;
pub(crate) use challenge::{Challenge, Goal, Target};
use devices::Devices;
pub(crate) use editing::{EntryError, Part};
pub use error::SceneError;
pub(crate) use error::nearest;
pub(crate) use feature_settings::SETTINGS;
pub(crate) use files::{MAX_MEGABYTES, ReadFile, check_length, read_bytes, read_file, text_of};
#[cfg(any(test, fuzzing))]
pub(crate) use fish_table::add_rows as add_fish_rows;
pub(crate) use landscape::Landscape;
pub(crate) use materials::find as find_material;
pub(crate) use name::is_allowed as is_allowed_name;
pub(crate) use overrides::{EntryKey, parameter_key};
pub(crate) use paint::{Paint, Shape};
pub(crate) use parameters::Parameters;
pub(crate) use picture::Picture;
pub(crate) use read::settings_in;
pub(crate) use setting::{Field, NamedValue, Setting, SettingGroup, SliderScale};
pub(crate) use settings::{Backdrop, ColourBy, FlowOverlay, Settings, ViewSettings, WaterOverlay};
pub(crate) use species::{
    find as find_species, find_or_add as find_or_add_species, spelt as species_spelt,
};
pub(crate) use switches::Switches;
pub(crate) use timetable::{Ramp, Timetable, plugin as timetable_plugin};
pub(crate) use tool::Tool;
pub(crate) use warning::Warning;

/// A checked description of a world: its size, its rules and what is in it at the start.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) hint: String,
    pub(crate) challenge: Option<Challenge>,
    pub(crate) parameters: Option<Arc<Parameters>>,
    pub(crate) settings: Settings,
    pub(crate) materials: Materials,
    pub(crate) species_table: SpeciesTable,
    pub(crate) fish: Vec<NewFish>,
    pub(crate) paint: Vec<paint::Layer>,
    /// The state to resume, if it was opened from a save. It takes the place of `fish` and `paint`.
    pub(crate) state: Option<State>,
    pub(crate) ropes: Vec<Rope>,
    pub(crate) devices: Devices,
    /// The pictures and tables that it was read from.
    pub(crate) inputs: Vec<std::path::PathBuf>,
    /// The scene as it was loaded, if the player has since changed its materials or species.
    pub(crate) original: Option<Arc<Self>>,
    pub(crate) timetable: Arc<Timetable>,
    pub(crate) replay: Replay,
    /// For a save, how far overrides have changed each species' count.
    pub(crate) count_changes: Vec<(SpeciesId, i64)>,
    pub(crate) warnings: Vec<Warning>,
}

impl Scene {
    /// Reads a scene from the text of a scene file.
    ///
    /// # Errors
    ///
    /// If the text is not TOML, or has an unknown key, a value outside its limits, or a pump or a
    /// spout outside the world.
    pub fn from_toml(text: &str) -> Result<Self, SceneError> {
        Self::read("scene", text, &[])
    }

    /// Reads a scene that brings all its materials and species with it.
    pub(crate) fn from_standalone_toml(
        name: &str,
        text: &str,
        overrides: &[String],
    ) -> Result<Self, SceneError> {
        let scene = read::read(node::Origin::Save, name, text, overrides)?;
        let has_species = scene.species_table.iter().next().is_some();
        has_species
            .then_some(scene)
            .ok_or_else(|| SceneError::new(format!("{name}: it has no species")))
    }

    /// Whether it was opened from a save, and so goes on from where that was made.
    pub(crate) fn is_save(&self) -> bool {
        self.state.is_some()
    }

    /// The tick that it starts at: 0, or that of its save.
    pub(crate) fn first_tick(&self) -> u64 {
        self.state.as_ref().and_then(State::get::<ClockSection>).map_or(0, |clock| clock.tick)
    }

    /// Replaces its seed by one that the user has chosen.
    pub(crate) fn choose_seed(&mut self, seed: u64) {
        self.settings.seed = seed;
        self.warnings.retain(|warning| *warning != Warning::SameNoise);
    }

    /// The line of text that the window shows with the scene: its hint, or else its description.
    pub(crate) fn what_to_try(&self) -> &str {
        if self.hint.is_empty() { &self.description } else { &self.hint }
    }

    /// How many fish it asks for, listed and random.
    pub(crate) fn starting_fish(&self) -> u32 {
        if let Some(state) = &self.state {
            let saved = state.get::<FishSection>().map_or(0, |section| section.fish.len() as i64);
            let added: i64 = self.count_changes.iter().map(|(_, change)| change).sum();
            return (saved + added).max(0) as u32;
        }
        if let Some((recording, _)) = &self.replay.0 {
            return recording.ids;
        }
        (self.fish.len() as u32 + self.settings.fish_count)
            .saturating_add(self.species_table.counted())
    }

    /// Reads the text of a scene file, with `KEY=VALUE` overrides. Its paths count from `name`.
    pub(crate) fn read(name: &str, text: &str, overrides: &[String]) -> Result<Self, SceneError> {
        Self::read_through(&read_bytes, name, text, overrides)?.obeying(overrides)?.without_errors()
    }

    /// As [`Self::read`], but `files` reads the pictures and tables that it names. It only warns of
    /// keys that the world would ignore, since a link must always open; see `ignored`.
    pub(crate) fn read_through(
        files: ReadFile,
        name: &str,
        text: &str,
        overrides: &[String],
    ) -> Result<Self, SceneError> {
        read::read(node::Origin::File(files), name, text, overrides)
    }
}
