//! Smooths away what is too fine for the nodes to feel: notches, spikes and slits one cell wide.

use bevy::prelude::*;

use super::kinds::Kinds;
use super::surface::{CAPILLARY_BORE, capillary_at};
use crate::algorithms::Bitmap;

/// A spike may fill a notch that lies in the same band of this many rows, and at most [`REACH`]
/// cells to its side.
const BAND: i32 = 8;
const REACH: i32 = 24;

/// The shape with its narrow slits and enclosed holes filled, and its spikes moved into nearby
/// notches.
#[inline(always)]
pub(super) fn smoothed(shape: &Bitmap, kinds: &Kinds) -> Bitmap {
    let outside = &kinds.open - shape;
    let slits = shape.select(&kinds.air, |it| !it.own & it.left & it.right);
    let notches = shape.select(&slits, |it| it.below);
    let deep = slits.select(&notches, |it| it.above);
    let covered = shape.select(&kinds.air, |it| it.above & it.below);
    let enclosed =
        outside.select(&shape.grown(&kinds.air), |it| !(it.left | it.right | it.below | it.above));
    let trapped = (&deep | &covered) | &enclosed;

    let movable = (&kinds.air | &kinds.runny) & shape;
    let spikes = outside.select(&movable, |it| it.left & it.right & it.above & !it.below);
    let mut smooth = shape | &trapped;
    fill_from_spikes(&mut smooth, &(&notches - &trapped), &spikes);
    flatten_menisci(&mut smooth, kinds);
    smooth
}

/// Keeps liquid that hangs in a narrow pipe flat underneath, as surface tension does.
fn flatten_menisci(shape: &mut Bitmap, kinds: &Kinds) {
    let is_liquid_or_air = |at| kinds.air.contains(at) || kinds.runny.contains(at);
    let dry = &kinds.open - shape;
    // The lowest cells come first.
    for lowest in dry.select(shape, |dry| dry.below).cells() {
        let bore = capillary_at(&kinds.open, lowest).filter(|_| is_liquid_or_air(lowest));
        let Some(bore) = bore else { continue };
        let top_of_air = |x: i32| {
            let column = (0..2 * CAPILLARY_BORE).map(|height| IVec2::new(x, lowest.y + height));
            let top =
                column.take_while(|&at| is_liquid_or_air(at) && !shape.contains(at)).last()?;
            shape.contains(top + IVec2::Y).then_some(top)
        };
        let highest = bore.filter_map(top_of_air).max_by_key(|at| at.y);
        if let Some(highest) = highest.filter(|at| at.y > lowest.y) {
            shape.relocate(lowest, highest);
        }
    }
}

/// Moves spikes of liquid into the notches near them. A notch with no spike near it stays, since
/// notches are how a calm surface falls. Filling it from far away would take liquid from the jet
/// that is draining it.
#[inline(always)]
fn fill_from_spikes(shape: &mut Bitmap, notches: &Bitmap, spikes: &Bitmap) {
    let mut defects = (notches | spikes).cells();
    defects.sort_by_key(|at| (at.y / BAND, at.x));
    let mut unpaired: Vec<IVec2> = Vec::new();
    for at in defects {
        let is_match = |other: &mut IVec2| {
            let is_near = other.y / BAND == at.y / BAND && at.x - other.x <= REACH;
            is_near && spikes.contains(*other) != spikes.contains(at)
        };
        match unpaired.pop_if(is_match) {
            Some(other) if spikes.contains(other) => shape.relocate(other, at),
            Some(other) => shape.relocate(at, other),
            None => unpaired.push(at),
        }
    }
}
