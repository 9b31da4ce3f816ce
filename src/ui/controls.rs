//! What the player has chosen, and the edits that follow from it.

use std::sync::Arc;

use bevy::prelude::*;

use super::headroom::Headroom;
use super::overlay::Overlay;
use super::stroke::Hand;
use crate::edit::Edit;
use crate::sand::MaterialId;
use crate::scene::{Scene, Settings};

/// The state of the interface.
#[derive(Resource)]
pub(super) struct Controls {
    /// As it was opened. Its settings are the defaults that the panel offers to go back to.
    pub scene: Arc<Scene>,
    pub settings: Settings,
    /// The settings that the world has.
    sent: Settings,
    pub material: MaterialId,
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
            paused: false,
            speed: 1.0,
            steps: 0,
            overlay: Overlay::default(),
            headroom: Headroom::default(),
            hand: Hand::default(),
            edits: Vec::new(),
            quit: false,
            scene,
        }
    }

    /// Starts another scene, with its own settings.
    pub(super) fn open(&mut self, scene: Arc<Scene>) {
        *self = Self { speed: self.speed, overlay: self.overlay, ..Self::new(scene.clone()) };
        self.edits.push(Edit::Load(scene));
    }

    /// Starts the scene again, with the settings as they now are.
    pub(super) fn reset(&mut self) {
        self.hand = Hand::default();
        self.sent = self.settings;
        self.edits.push(Edit::Load(Arc::new(self.scene.with_settings(self.settings))));
    }

    pub(super) fn step(&mut self) {
        self.paused = true;
        self.steps += 1;
    }

    /// Changes the number of fish, now and after a reset.
    pub(super) fn set_population(&mut self, fish: u32) {
        self.settings.fish_count = fish.saturating_sub(self.scene.fish.len() as u32);
        self.headroom.fit(&mut self.settings, fish);
        self.send_settings();
        self.edits.push(Edit::Population(fish));
    }

    pub(super) fn send_settings(&mut self) {
        if std::mem::replace(&mut self.sent, self.settings) != self.settings {
            self.edits.push(Edit::Configure(self.settings));
        }
    }
}
