//! What the player has chosen, and the edits that follow from it.

use std::sync::Arc;

use bevy::prelude::*;

use super::headroom::Headroom;
use super::overlay::Overlay;
use super::picker::Previews;
use super::stroke::Hand;
use crate::edit::Edit;
use crate::flock::SpeciesId;
use crate::sand::MaterialId;
use crate::scene::{Scene, Settings};

/// The state of the interface.
#[derive(Resource)]
pub(super) struct Controls {
    /// As it was opened. Its settings are the defaults that the panel offers to go back to.
    pub scene: Arc<Scene>,
    /// As the player has set them.
    pub settings: Settings,
    /// The settings that the world has.
    sent: Settings,
    pub material: MaterialId,
    /// What the add tool releases; `None` is the scene's own mix.
    pub species: Option<SpeciesId>,
    pub shows_settings: bool,
    pub previews: Previews,
    pub paused: bool,
    /// A multiple of the scene's pace.
    pub speed: f32,
    /// Single steps asked for and not yet taken.
    pub steps: u32,
    pub overlay: Overlay,
    pub headroom: Headroom,
    pub hand: Hand,
    pub edits: Vec<Edit>,
    pub quit: bool,
}

impl Controls {
    pub(super) fn new(scene: Arc<Scene>) -> Self {
        Self {
            settings: scene.settings,
            sent: scene.settings,
            material: scene.materials.named("sand").unwrap_or_default(),
            species: None,
            shows_settings: true,
            previews: Previews::default(),
            paused: false,
            speed: 1.0,
            steps: 0,
            overlay: Overlay::default(),
            headroom: Headroom { enabled: true, fish: 0 },
            hand: Hand::default(),
            edits: Vec::new(),
            quit: false,
            scene,
        }
    }

    /// Starts another scene, with its own settings.
    pub(super) fn open(&mut self, scene: Arc<Scene>) {
        let previews = std::mem::take(&mut self.previews);
        *self = Self {
            previews,
            shows_settings: self.shows_settings,
            overlay: self.overlay,
            ..Self::new(scene.clone())
        };
        self.edits.push(Edit::Load(scene));
    }

    /// Starts the scene again, with the settings as they now are.
    pub(super) fn reset(&mut self) {
        self.hand = Hand::default();
        self.steps = 0;
        self.sent = self.in_force();
        self.edits.push(Edit::Load(Arc::new(self.scene.with_settings(self.sent))));
    }

    pub(super) fn step(&mut self) {
        self.paused = true;
        // A key held down under load must not queue up steps for long after.
        self.steps = (self.steps + 1).min(3);
    }

    /// Changes the number of fish, now and after a reset.
    pub(super) fn set_population(&mut self, fish: u32) {
        self.settings.fish_count =
            fish.saturating_sub(self.scene.starting_fish() - self.scene.settings.fish_count);
        self.headroom.fish = fish;
        self.send_settings();
        self.edits.push(Edit::Population(fish));
    }

    /// The settings that the world is to have.
    pub(super) fn in_force(&self) -> Settings {
        self.headroom.apply(self.settings)
    }

    /// How far the brush reaches from the middle of its cell, in flock units.
    pub(super) fn brush_radius(&self) -> f32 {
        (self.settings.tools.brush_extent as f32 - 0.5) / self.in_force().world.cells_per_unit
    }

    pub(super) fn send_settings(&mut self) {
        let settings = self.in_force();
        if std::mem::replace(&mut self.sent, settings) != settings {
            self.edits.push(Edit::Configure(settings));
        }
    }
}
