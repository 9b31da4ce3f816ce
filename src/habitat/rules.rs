//! The settings for fish that live in the world.

use bevy::prelude::*;

/// Where fish can live.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habitat {
    /// Anywhere but in terrain, and for ever.
    #[default]
    Open,
    /// In water only, where they eat, breed and die.
    Water,
}
