//! The player's controls for pause and speed, which are passed on to Bevy's clocks.

use std::time::Duration;

use bevy::ecs::message::{MessageRegistry, ShouldUpdateMessages};
use bevy::prelude::*;

use super::replay::Replay;
use crate::edit::LoadedScene;
use crate::scene::{Scene, Settings};

/// A frame advances the world's time by at most twice the previous frame's length, clamped between
/// this and `MAX_CATCH_UP`. So the time lost in a stall is skipped, and not made up for.
const MIN_CATCH_UP: Duration = Duration::from_millis(50);
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// The most single steps that can wait. Without a limit, holding the key in a slow world would
/// queue steps that run long after its release.
const MAX_STEPS: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    let playback = Playback::at_start_of(&app.world().resource::<LoadedScene>().0);
    app.insert_resource(playback).add_systems(PreUpdate, set_clocks);
}

/// How the player wants time to pass.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Playback {
    pub is_paused: bool,
    /// The speed as a multiple of the scene's own ticks per second.
    pub speed: f32,
    /// Whether the player has asked for as many ticks as the machine allows.
    pub(super) wants_fast_forward: bool,
    /// Single steps asked for and not yet taken.
    pub(super) steps: u32,
    /// A tick to fast-forward to, and to pause at.
    pub(super) last_tick: Option<u64>,
    pub(super) replay: Option<Replay>,
}

impl Playback {
    /// The playback for a scene that has just opened. A save opens paused, because its drawing may
    /// fall apart as soon as it runs.
    pub(crate) fn at_start_of(scene: &Scene) -> Self {
        Self {
            is_paused: scene.is_save(),
            speed: 1.0,
            wants_fast_forward: false,
            steps: 0,
            last_tick: None,
            replay: None,
        }
    }

    /// Makes it that of a scene that is about to open. A replay is left to end with the request to open it.
    pub(crate) fn start(&mut self, scene: &Scene) {
        let fresh = Self::at_start_of(scene);
        *self = Self { replay: self.replay.map(|replay| replay.returning_to(&fresh)), ..fresh };
    }

    /// Runs as fast as the frames allow, and pauses at a tick.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn hurry_to(&mut self, tick: u64) {
        self.is_paused = false;
        self.last_tick = Some(tick);
    }

    /// Whether the last seconds are being played again.
    pub(crate) fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    pub(crate) fn is_fast_forwarding(&self) -> bool {
        self.wants_fast_forward && !self.is_paused
    }

    /// Starts to fast-forward, also from a pause, or goes back to the chosen speed.
    pub(crate) fn toggle_fast_forward(&mut self) {
        self.wants_fast_forward = !self.is_fast_forwarding();
        self.is_paused = false;
    }

    /// Pauses, and asks for one more tick.
    pub(crate) fn step(&mut self) {
        self.is_paused = true;
        self.steps = (self.steps + 1).min(MAX_STEPS);
    }

    /// Whether no tick is to come until the player asks for one.
    pub(crate) fn is_idle(&self) -> bool {
        self.is_paused && self.steps == 0
    }
}

fn set_clocks(
    mut playback: ResMut<Playback>,
    settings: Res<Settings>,
    real: Res<Time<Real>>,
    mut played: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
    mut messages: ResMut<MessageRegistry>,
) {
    played.set_max_delta((2 * real.delta()).clamp(MIN_CATCH_UP, MAX_CATCH_UP));
    played.set_relative_speed(playback.speed);
    fixed.set_timestep_hz(settings.world.ticks_per_second.into());
    if playback.is_paused {
        played.pause();
        // After a pause, Play means the chosen speed.
        playback.wants_fast_forward = false;
        // Bevy drops old messages only after a fixed step. Paused, they would pile up, and one old
        // request to redraw would keep the window awake.
        messages.should_update = ShouldUpdateMessages::Ready;
    } else {
        played.unpause();
    }
}
