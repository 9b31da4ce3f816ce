//! The world without a window.

use std::num::NonZeroUsize;

use bevy::prelude::*;

use crate::edit::Edit;
use crate::scene::Scene;
use crate::sim::{self, Tick, Vectors, Workers};
use crate::{flock, habitat, lab, sand};

/// Everything that a tick needs, with or without a window.
pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((sim::plugin, flock::plugin, sand::plugin, habitat::plugin));
}

/// A running scene. It steps the same schedule as the window does.
#[derive(Debug)]
pub struct Simulation {
    pub(crate) world: World,
}

impl Simulation {
    /// The scene's starting state, set to use every core and the widest vector instructions.
    pub fn new(scene: &Scene) -> Self {
        let mut app = App::new();
        app.add_plugins(plugin);
        let mut world = std::mem::take(app.world_mut());
        Edit::Load(scene.clone().into()).apply(&mut world);
        // Built now, so that the first tick costs what the others do. A fault shows in that tick.
        let _ = world.schedule_scope(Tick, |world, schedule| schedule.initialize(world));
        Self { world }
    }

    /// Uses at most this many threads. Results do not change.
    #[must_use]
    pub fn with_threads(mut self, threads: NonZeroUsize) -> Self {
        self.world.insert_resource(Workers::new(threads));
        self
    }

    /// Takes the scalar path. Results do not change.
    #[must_use]
    pub fn without_simd(mut self) -> Self {
        self.world.insert_resource(Vectors::OFF);
        self
    }

    /// Advances the world by one tick.
    pub fn tick(&mut self) {
        sim::run_tick(&mut self.world, None);
        // An app does this each frame; without it the log of removed fish would only grow.
        self.world.clear_trackers();
    }

    /// A hash of the whole state: the tick, every cell and every fish.
    pub fn checksum(&self) -> u64 {
        lab::checksum(&self.world)
    }
}
