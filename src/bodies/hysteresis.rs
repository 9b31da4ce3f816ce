//! Decides when a body's cells take a whole step after its pose, so that they do not flicker.

use serde::{Deserialize, Serialize};

/// The cells take a step once the pose is this share of a step ahead of them. It is over a half, so
/// that a pose between two steps does not make them flicker.
pub(super) const HYSTERESIS: f32 = 0.6;
/// The threshold grows by this much each time that the cells step back, up to [`MAX_HYSTERESIS`].
const HYSTERESIS_PER_REVERSAL: f32 = 0.15;
/// The highest threshold, in steps.
const MAX_HYSTERESIS: f32 = 1.6;

/// The direction of a floating body's last step, and how many steps in a row have reversed the one
/// before.
///
/// Each step changes the level of the water beside the body, which can call for the opposite step,
/// and so on without end. Raising the threshold after each reversal stops that.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Hysteresis {
    was_positive: bool,
    reversals: u8,
}

impl Hysteresis {
    /// Whether the cells should take a step, given that the pose is `lead` steps ahead of them.
    pub(super) fn is_due(self, lead: f32) -> bool {
        let reversals = if (lead > 0.0) == self.was_positive { 0 } else { self.reversals };
        lead.abs()
            > (HYSTERESIS + HYSTERESIS_PER_REVERSAL * f32::from(reversals)).min(MAX_HYSTERESIS)
    }

    pub(super) fn note(&mut self, step: f32) {
        if step != 0.0 {
            let is_back = (step > 0.0) != self.was_positive;
            self.reversals = if is_back { self.reversals.saturating_add(1) } else { 0 };
            self.was_positive = step > 0.0;
        }
    }
}

/// How many steps the cells take when the pose is `lead` steps ahead. A step that the threshold has
/// only delayed is still a single one, and is not rounded up to two.
pub(super) fn whole_steps(lead: f32) -> f32 {
    if lead.abs() < MAX_HYSTERESIS + HYSTERESIS_PER_REVERSAL { lead.signum() } else { lead.round() }
}
