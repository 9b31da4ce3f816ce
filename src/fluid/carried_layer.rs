//! Lets the currents carry a layer, such as a dye or dissolved oxygen, with its total kept exactly.
//!
//! It is the upwind scheme in whole units: through each side by which water leaves a node, that
//! share of the node's amount leaves too, rounded by the dice.

use bevy::prelude::*;

use super::{Currents, NODE, is_on};
use crate::sand::{Grid, Layer, LayerValue, Materials, Matter};
use crate::tick::{AddFeature, Clock, Phase, Purpose};

const ROUNDING: Purpose = Purpose::named("carried layer");

/// Adds a [`Layer`] of whole amounts that the currents of liquids carry. Its span must be 4.
pub fn carried_layer<V: LayerValue + From<u32> + Into<u32>>(app: &mut App) {
    const { assert!(V::SPAN == NODE, "a carried layer needs a value for each 4 x 4 cells") };
    app.add_plugins(Layer::<V>::plugin).add_phase(Phase::Fluid, carry::<V>.run_if(is_on));
}

fn carry<V: LayerValue + From<u32> + Into<u32>>(
    mut layer: ResMut<Layer<V>>,
    currents: Res<Currents>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    clock: Res<Clock>,
) {
    let side = NODE as i32;
    let is_liquid =
        |at| grid.get(at).is_some_and(|it| materials[it.material].phase == Matter::Liquid);
    let holds_liquid = |corner: IVec2| {
        (0..side * side).any(|nth| is_liquid(corner + IVec2::new(nth % side, nth / side)))
    };

    // Every move is worked out from the amounts before the tick, so the order favours no direction.
    let mut moves = Vec::new();
    for (from, amount) in currents.liquid.tiles().flat_map(|(tile, _)| layer.iter_tile(tile)) {
        let amount: u32 = amount.into();
        let shares = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y].map(|way| {
            let face = from + way.max(IVec2::ZERO) * side;
            let outward = currents.liquid.velocity_at(face.as_vec2()).dot(way.as_vec2());
            let to = from + way * side;
            (to, if outward > 0.0 && holds_liquid(to) { outward / NODE as f32 } else { 0.0 })
        });
        // Water that crosses more than a node in a tick can take no more than all that is there.
        let total = shares.iter().map(|(_, share)| share).sum::<f32>().max(1.0);
        let mut left = amount;
        for (nth, (to, share)) in shares.into_iter().enumerate().filter(|(_, it)| it.1 > 0.0) {
            let rounding = clock.dice().reroll(nth).fraction_at(ROUNDING, from);
            let exact = f64::from(amount) * f64::from(share / total);
            let units = ((exact + f64::from(rounding)) as u32).min(left);
            left -= units;
            moves.push((from, to, units));
        }
    }
    for (from, to, units) in moves {
        let [source, target]: [u32; 2] = [from, to].map(|at| layer.get(at).into());
        let units = units.min(u32::MAX - target);
        layer.set(from, V::from(source - units));
        layer.set(to, V::from(target + units));
    }
}
