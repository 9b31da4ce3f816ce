//! What a cell does in its turn. One file for each behaviour.

mod blast;
mod fall;
mod flight;
mod gas;
mod growth;
mod heat;
mod liquid;
mod reaction;
mod sink;

use bevy::math::IVec2;

use super::patch::{Laws, Patch};
use super::slab::Slab;
use super::{Heat, Matter};
pub(super) use fall::free_fall;
pub(crate) use reaction::Reaction;
pub(super) use sink::is_held_back;

#[inline(never)]
pub(super) fn take_turn(slab: &mut Slab, laws: &Laws, at: IVec2) {
    let patch = &mut Patch::new(slab, laws, at);
    patch.look_around();
    if patch.cell.heat != Heat::ROOM {
        heat::conduct(patch);
    }
    if !patch.material.reactions.is_empty() && reaction::react(patch) {
        return;
    }
    match patch.material.phase {
        Matter::Powder if patch.cell.speed < 0 || patch.cell.drift != 0 => flight::fly(patch),
        Matter::Powder => {
            if !fall::fall(patch) && !sink::sink(patch) {
                patch.stay_as(patch.cell.at_rest());
            }
        }
        Matter::Liquid => liquid::flow(patch),
        Matter::Gas => gas::rise(patch),
        Matter::Solid if patch.cell.vigour > 0 => growth::grow(patch),
        Matter::Solid | Matter::Empty => {}
    }
}
