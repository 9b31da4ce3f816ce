//! The settings for fish that live in the world.

use bevy::prelude::*;

use crate::flock::Rule;

/// Where fish can live.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habitat {
    /// Anywhere but in terrain, and for ever.
    #[default]
    Open,
    /// In water only, where they eat, breed and die.
    Water,
}

/// The `[life]` table of a scene. It applies in [`Habitat::Water`].
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct LifeRules {
    pub food: Rule,
    pub hunger: bool,
    /// Ticks from a full belly to starving.
    pub fasting_ticks: u32,
    pub breeding: bool,
    /// Breeding stops at this many fish.
    pub limit: u32,
}

impl Default for LifeRules {
    fn default() -> Self {
        Self {
            food: Rule { radius: 5.0, weight: 2.0 },
            hunger: false,
            fasting_ticks: 15_000,
            breeding: false,
            limit: 2000,
        }
    }
}
