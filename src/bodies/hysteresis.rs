//! Decides when a body's cells take a whole step after its pose, so that they do not flicker.

use serde::{Deserialize, Serialize};

/// Cells move once the pose is this share of a step ahead. It is over a half, so they do not flicker.
pub(super) const HYSTERESIS: f32 = 0.6;
/// It grows by this much each time that they step back, up to the second figure.
const RELUCTANCE: f32 = 0.15;
const MAX_HYSTERESIS: f32 = 1.6;

/// A floating body's last step, and how many in a row have undone the one before.
///
/// Each step changes the level beside it, which can call for the opposite step without end.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Swing {
    was_positive: bool,
    reversals: u8,
}

impl Swing {
    /// Whether a pose that is this many steps ahead calls for one.
    pub(super) fn is_due(self, lead: f32) -> bool {
        let reversals = if (lead > 0.0) == self.was_positive { 0 } else { self.reversals };
        lead.abs() > (HYSTERESIS + RELUCTANCE * f32::from(reversals)).min(MAX_HYSTERESIS)
    }

    pub(super) fn note(&mut self, step: f32) {
        if step != 0.0 {
            let is_back = (step > 0.0) != self.was_positive;
            self.reversals = if is_back { self.reversals.saturating_add(1) } else { 0 };
            self.was_positive = step > 0.0;
        }
    }
}

/// A late step is still a single one.
pub(super) fn whole_steps(lead: f32) -> f32 {
    if lead.abs() < MAX_HYSTERESIS + RELUCTANCE { lead.signum() } else { lead.round() }
}
