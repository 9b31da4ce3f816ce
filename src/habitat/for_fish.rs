//! What a material means to a fish.

use crate::sand::{Material, Matter, ToFish};

/// In degrees Celsius, well short of what kills.
pub(crate) const TOO_WARM: f32 = 27.0;

/// Questions about a material that only a fish would ask.
pub(crate) trait ForFish {
    /// Whether a fish that lives in water swims through it.
    fn is_home_to_fish(&self) -> bool;
    /// Whether a fish breathes it.
    fn is_water(&self) -> bool;
    /// Whether no fish can be inside it.
    fn is_terrain(&self) -> bool;
}

impl ForFish for Material {
    fn is_home_to_fish(&self) -> bool {
        matches!(self.to_fish, ToFish::Home | ToFish::Food)
    }

    fn is_water(&self) -> bool {
        self.phase == Matter::Liquid && self.to_fish == ToFish::Home
    }

    fn is_terrain(&self) -> bool {
        self.phase.is_firm() && !self.is_home_to_fish()
    }
}
