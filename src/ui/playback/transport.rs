//! Whether time runs and how fast, and Bevy's clocks set to match.

use std::time::Duration;

use bevy::ecs::message::{MessageRegistry, ShouldUpdateMessages};
use bevy::prelude::*;

use crate::edit::LoadedScene;
use crate::scene::{Scene, Settings};

/// A frame counts as at most twice as long as the one before, within these bounds. A stall is
/// thus skipped, not made up for.
const MIN_CATCH_UP: Duration = Duration::from_millis(50);
const MAX_CATCH_UP: Duration = Duration::from_millis(250);
/// A key held down under load must not queue up steps for long after.
const MAX_STEPS: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    let playback = Playback::at_start_of(&app.world().resource::<LoadedScene>().0);
    app.insert_resource(playback).add_systems(PreUpdate, set_clocks);
}

/// How the player wants time to pass.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Playback {
    pub is_paused: bool,
    /// A multiple of the scene's pace.
    pub speed: f32,
    /// Single steps asked for and not yet taken.
    pub(super) steps: u32,
    /// A tick to hurry to, and to pause at.
    pub(super) last_tick: Option<u64>,
}

impl Playback {
    /// A save opens paused, because it may have been drawn while paused.
    pub(crate) fn at_start_of(scene: &Scene) -> Self {
        Self { is_paused: scene.is_save(), speed: 1.0, steps: 0, last_tick: None }
    }

    /// Runs as fast as the frames allow, and pauses at a tick.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn hurry_to(&mut self, tick: u64) {
        self.is_paused = false;
        self.last_tick = Some(tick);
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
    playback: Res<Playback>,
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
        // Bevy drops old messages only after a fixed step. Paused, they would pile up, and one old
        // request to redraw would keep the window awake.
        messages.should_update = ShouldUpdateMessages::Ready;
    } else {
        played.unpause();
    }
}
