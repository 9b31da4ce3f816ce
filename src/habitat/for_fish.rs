//! Says what each material is to a fish: its home, water to breathe, or terrain.

use crate::sand::{Material, Matter, ToFish};

/// The temperature above which fish avoid water, in degrees Celsius. It is well below that which
/// kills them.
pub(crate) const TOO_WARM: f32 = 27.0;

/// Questions about a material that only a fish would ask.
pub(crate) trait ForFish {
    /// Whether a fish that lives in water can swim through the material.
    fn is_home_to_fish(&self) -> bool;
    /// Whether a fish can breathe the material.
    fn is_water(&self) -> bool;
    /// Whether the material is an obstacle that no fish can be inside.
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
