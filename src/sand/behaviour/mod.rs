//! The rules for what a cell does in its turn, with one file for each.
//!
//! [`take_turn`] first tries the cell's `reaction`s, which may need `latent_heat`, make `room`
//! in a pool, or set off a `blast`. Unless one changes its material, the cell moves as its phase does:
//!
//! - A powder uses `fall` and `sink`, whose dice are `lots`, or `slope` if it does not pile at 45°.
//! - A `liquid` falls and sinks too, and also runs sideways.
//! - A powder or a liquid that has been thrown is in `flight`.
//! - A `gas` rises.
//! - A solid stays put. If it is a plant, it withers without `roots`, and otherwise has its
//!   `growth`.
//!
//! A rule sees only a [`Patch`], whose file says what a rule must do so that cells can sleep.

mod blast;
mod fall;
mod flight;
mod gas;
mod growth;
mod latent_heat;
mod liquid;
mod lots;
mod reaction;
mod room;
mod roots;
mod sink;
mod slope;

use bevy::math::IVec2;

use super::context::TickContext;
use super::patch::Patch;
use super::row_bits::LIGHT_LIQUID;
use super::writer::GridWriter;
use super::{Cell, Heat, Matter};
pub(super) use fall::free_fall;
#[cfg(test)]
pub(super) use latent_heat::portion as latent_portion;
pub(super) use lots::RowLots;
use reaction::Outcome;
pub(super) use reaction::{force, react_under_pools};
pub(super) use room::Searches;
pub(super) use sink::{chances as sinking_chances, is_held_back};

/// Whether a cell that is hemmed in has nothing to do in its turn, other than stay awake while it is warm.
#[inline(always)]
pub(super) fn is_idle(writer: &GridWriter, context: &TickContext, at: IVec2, cell: Cell) -> bool {
    let material = &context.materials[cell.material];
    let may_sink = material.phase == Matter::Liquid && material.density > LIGHT_LIQUID;
    if may_sink || cell.vigour != 0 || material.withers_to().is_some() {
        return false;
    }
    let mut beside = None;
    for reaction in &material.reactions {
        if !reaction.suits(cell.heat) {
            continue;
        }
        let Some(touching) = reaction.touching else { return false };
        let beside = beside.get_or_insert_with(|| writer.materials_beside(at));
        if beside.iter().any(|&id| touching.contains(id)) {
            return false;
        }
    }
    true
}

/// Applies the rules to the cell at a place.
#[inline(never)]
pub(super) fn take_turn(writer: &mut GridWriter, context: &TickContext, at: IVec2) {
    let patch = &mut Patch::new(writer, context, at);
    patch.look_around();
    if patch.cell.heat != Heat::ROOM {
        patch.stay_awake();
    }
    let outcome = reaction::react(patch);
    if outcome == Outcome::Changed {
        return;
    }
    match patch.material.phase {
        Matter::Powder if patch.cell.speed < 0 || patch.cell.drift != 0 => flight::fly(patch),
        Matter::Powder if !patch.material.has_classic_slope() => slope::settle(patch),
        Matter::Powder => {
            if !fall::fall(patch) && !sink::sink(patch) {
                patch.stay_as(patch.cell.at_rest());
            }
        }
        Matter::Liquid => liquid::flow(patch),
        Matter::Gas => gas::rise(patch),
        // The scan skips the turn of a solid, and of liquid that is hemmed in, if `is_idle` says so.
        // A new rule for either must therefore be added there too.
        Matter::Solid => {
            if !roots::wither(patch) && patch.cell.vigour > 0 {
                growth::grow(patch);
            }
        }
        Matter::Empty => {}
    }
    if let Outcome::NeedsRoom(reaction) = outcome {
        patch.put_off_reaction(reaction);
    }
}
