//! Heat: flows between cells that share an edge, and leaks away into the room.
//!
//! Only a cell that is not at room temperature does this, and it stays awake until it is.

use crate::sand::Heat;
use crate::sand::patch::{HERE, Patch, SIDES};
use crate::sim::Purpose;

/// The share of a difference that crosses one edge at conductivity 1. With four edges, and both
/// cells taking a turn, more could overshoot.
const CONDUCTION: f32 = 0.2;
/// The share of its heat that a cell of capacity 1 loses to the room in a tick.
const LEAK: f32 = 0.001;
/// The least leak, in steps of [`Heat`] a tick, so that the last degrees do not take for ever.
const LEAST_LEAK: f32 = 0.05;

pub(super) fn conduct(patch: &mut Patch) {
    patch.stay_awake();
    let (own, heat) = (patch.material, f32::from(patch.cell.heat.0));
    // Rounding at random lets a change of less than one step happen some of the time.
    let dither = patch.fraction(Purpose::Heat, HERE);
    let changed =
        |heat: Heat, by: f32| Heat(heat.0.saturating_add((by + dither.copysign(by)) as i16));

    let mut lost = heat * LEAK;
    for side in SIDES {
        let (other, their_heat) = (patch.material_at(side), patch.get(side).heat);
        let flow = (heat - f32::from(their_heat.0))
            * CONDUCTION
            * own.conductivity.min(other.conductivity);
        lost += flow;
        let warmed = changed(their_heat, flow / other.heat_capacity);
        if warmed != their_heat && !other.keeps_temperature {
            patch.set_heat(side, warmed);
        }
    }
    let cooled = changed(patch.cell.heat, -lost / own.heat_capacity - LEAST_LEAK.copysign(heat));
    if cooled != patch.cell.heat && !own.keeps_temperature {
        patch.set_heat(HERE, cooled);
    }
}
