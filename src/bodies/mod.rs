//! Bodies: connected pieces of solid cells that fall, turn and float as one.
//!
//! A body's cells stay in the grid, where they burn and melt like any other. It has a smooth *pose*,
//! on which forces and contacts act, and its cells follow that pose as closely as whole cells can.
//! `docs/bodies.md` has the method.

mod body;
mod cell_list;
mod collection;
mod contacts;
mod displacement;
mod edits;
mod footprint;
mod forces;
mod gains;
mod ground;
mod hysteresis;
mod islands;
mod losses;
mod pieces;
mod placing;
mod pose;
mod room;
mod rules;
mod saved;
mod shape;
mod shears;
mod sleep;
mod solver;
mod step;
mod support;
mod surroundings;
#[cfg(test)]
mod tests;
mod upkeep;

use bevy::prelude::*;

use crate::tick::{AddStateSection, CatchUp, Phase, ReadsCells, Tick};
pub(crate) use collection::{Bodies, LooseError, MAX_BODIES};
pub(crate) use edits::{HeldGrab, fix, grab, pin, set_loose, unpin};
pub(crate) use pieces::add_to_runs;
pub(crate) use rules::BodyRules;
pub(crate) use saved::BodiesSection;
pub(crate) use shape::MAX_SIDE;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<BodyRules>()
        .init_resource::<Bodies>()
        .init_resource::<HeldGrab>()
        .init_resource::<ground::Ground>()
        .add_state_section::<BodiesSection>()
        .add_systems(CatchUp, upkeep::after_edit.before(ReadsCells))
        .add_systems(
            Tick,
            (sleep::wake, step::step).chain().run_if(rules::is_on).in_set(Phase::Bodies),
        )
        .add_systems(Tick, (upkeep::after_tick, forces::feel_blasts).chain().in_set(Phase::Upkeep));
}
