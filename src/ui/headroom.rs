//! Shrinks the fish as their number grows.
//!
//! A million fish in a small region each see thousands of others, and a tick takes minutes.

use crate::scene::Settings;

/// From this many fish up, each gets a square unit. Smaller flocks may be denser in proportion.
const LARGE_FLOCK: f32 = 20_000.0;

/// Whether to make room, and what to go back to.
#[derive(Clone, Copy, Debug)]
pub(super) struct Headroom {
    pub enabled: bool,
    /// The player's own scale and cursor radius, and what they were last changed to.
    shrunk: Option<[(f32, f32); 2]>,
}

impl Default for Headroom {
    fn default() -> Self {
        Self { enabled: true, shrunk: None }
    }
}

impl Headroom {
    /// Sets the scale for this many fish. The cursor keeps its reach on the screen.
    pub(super) fn fit(&mut self, settings: &mut Settings, fish: u32) {
        let now = (settings.world.cells_per_unit, settings.flock.cursor.radius);
        let own = self.shrunk.filter(|[_, last]| *last == now).map_or(now, |[own, _]| own);
        let fish = fish.max(1) as f32;
        let area_wanted = fish / (LARGE_FLOCK / fish).max(1.0);
        let roomy = (settings.region().cells.as_vec2().element_product() / area_wanted).sqrt();
        let scale = if self.enabled { own.0.min(roomy.max(0.01)) } else { own.0 };
        let fitted = (scale, own.1 * (own.0 / scale));
        (settings.world.cells_per_unit, settings.flock.cursor.radius) = fitted;
        self.shrunk = Some([own, fitted]);
    }
}
