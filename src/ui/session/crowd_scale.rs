//! Enlarges the region as the number of fish grows, so that a crowd stays fast.
//!
//! A million fish in a small region each see thousands of others, and a tick takes minutes.

use crate::scene::Settings;

/// A flock of this many fish or more gets a square unit for each fish. A smaller flock may be
/// denser: half as many fish may be packed twice as tightly.
const LARGE_FLOCK: f32 = 20_000.0;

/// The enlargement for a crowd. It is applied as the player's settings are sent to the world, so
/// the values in the panel never change.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CrowdScale {
    pub is_enabled: bool,
    /// The number of fish that the player last asked for.
    pub fish: u32,
}

impl CrowdScale {
    /// How many times longer each side of the region becomes.
    pub(crate) fn factor(self, settings: &Settings) -> f32 {
        let fish = self.fish.max(1) as f32;
        let area_wanted = fish / (LARGE_FLOCK / fish).max(1.0);
        let factor = (area_wanted / settings.region().size.element_product()).sqrt();
        // The factor must keep both `cells_per_unit` and the cursor's radius within their limits.
        let most = (settings.world.cells_per_unit / 0.0101).min(9e5 / settings.flock.cursor.radius);
        if self.is_enabled { factor.min(most).max(1.0) } else { 1.0 }
    }

    pub(super) fn apply(self, settings: Settings) -> Settings {
        let factor = self.factor(&settings);
        Settings {
            enlarged_by: Some(factor).filter(|&factor| factor > 1.0),
            ..enlarged(settings, factor)
        }
    }

    /// Undoes `apply`: recovers the player's settings from a world's, and adopts the enlargement
    /// that the world has.
    pub(super) fn take_back(&mut self, in_force: Settings) -> Settings {
        self.fish = in_force.enlarged_by.map_or(0, |_| in_force.fish_count);
        self.is_enabled |= in_force.enlarged_by.is_some();
        Settings {
            enlarged_by: None,
            ..enlarged(in_force, in_force.enlarged_by.map_or(1.0, f32::recip))
        }
    }
}

/// Enlarges the region by `factor`. The cursor is scaled with it, so that it keeps its place and
/// its reach on the screen.
fn enlarged(mut settings: Settings, factor: f32) -> Settings {
    settings.world.cells_per_unit /= factor;
    settings.flock.cursor.radius *= factor;
    settings.flock.cursor_at = settings.flock.cursor_at.map(|at| at * factor);
    settings
}
