//! Carries out reactions that something other than the cells' own rules sets off, such as a current.

use bevy::math::IVec2;

use super::behaviour::{self, Searches};
use super::context::TickContext;
use super::writer::GridWriter;
use super::{Grid, Material, Materials, Reaction, SandRules};
use crate::algorithms::SimdLevel;
use crate::tick::Clock;

pub(crate) struct Reactor<'a> {
    writer: GridWriter<'a>,
    context: TickContext<'a>,
    searches: Searches,
}

impl Reactor<'_> {
    /// Lets `work` set off reactions anywhere in the grid, outside the scan.
    pub(crate) fn run(
        grid: &mut Grid,
        materials: &Materials,
        (rules, clock): (SandRules, Clock),
        work: impl FnOnce(&mut Reactor),
    ) {
        let context = TickContext::new(materials, rules, clock, SimdLevel::OFF, [0.0; 256]);
        work(&mut Reactor { writer: grid.writer(), context, searches: Searches::default() });
        grid.commit();
    }

    pub(crate) fn material_at(&self, at: IVec2) -> Option<&Material> {
        self.writer.contains(at).then(|| &self.context.materials[self.writer.get(at).material])
    }

    /// Has the cell at a place in the world undergo a reaction that needs no partner. Returns false, and
    /// does nothing, if there is no room for what that releases.
    pub(crate) fn force(&mut self, at: IVec2, reaction: &Reaction) -> bool {
        behaviour::force(&mut self.writer, &self.context, &mut self.searches, at, reaction)
    }
}
