//! The settings of hunger, feeding and breeding.

use bevy::prelude::*;

use crate::flock::Rule;

/// The `[life]` table of a scene. It applies in [`Habitat::Water`](crate::habitat::Habitat::Water).
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct LifeRules {
    pub food: Rule,
    pub hunger: bool,
    /// How many ticks a fish takes to starve, starting from a full belly.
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
