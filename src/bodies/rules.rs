//! The bodies' settings.

use bevy::prelude::*;

/// The `[bodies]` table of a scene.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodyRules {
    pub enabled: bool,
}

/// A run condition: whether the scene has bodies.
pub(super) fn is_on(rules: Res<BodyRules>) -> bool {
    rules.enabled
}
