//! What a cell does in its turn. One file for each behaviour.

mod blast;
mod fall;
mod flight;
mod gas;
mod growth;
mod liquid;
mod reaction;
mod roots;
mod sink;
mod slope;

use bevy::math::IVec2;

use super::context::TickContext;
use super::patch::Patch;
use super::writer::GridWriter;
use super::{Cell, Heat, Matter};
pub(super) use fall::free_fall;
pub(super) use sink::{is_held_back, paces as sinking_paces, sideways as sinking_way};

/// Whether a solid's turn would do no more than keep it awake while it is warm.
#[inline(always)]
pub(super) fn is_idle_solid(
    writer: &GridWriter,
    context: &TickContext,
    at: IVec2,
    cell: Cell,
) -> bool {
    let material = &context.materials[cell.material];
    if cell.vigour != 0 || material.withers_to().is_some() {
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

#[inline(never)]
pub(super) fn take_turn(writer: &mut GridWriter, context: &TickContext, at: IVec2) {
    let patch = &mut Patch::new(writer, context, at);
    patch.look_around();
    if patch.cell.heat != Heat::ROOM {
        patch.stay_awake();
    }
    if !patch.material.reactions.is_empty() && reaction::react(patch) {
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
        // `is_idle_solid` spares a solid this turn, so it must know of every rule here.
        Matter::Solid => {
            if !roots::wither(patch) && patch.cell.vigour > 0 {
                growth::grow(patch);
            }
        }
        Matter::Empty => {}
    }
}
