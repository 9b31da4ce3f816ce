//! The setting that says where fish can live.

use bevy::prelude::*;

/// Where fish can live.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Habitat {
    /// Fish swim anywhere but in terrain, and neither eat cells nor die of their surroundings.
    #[default]
    Open,
    /// Fish swim only in water, where they eat, breed and die.
    Water,
}
