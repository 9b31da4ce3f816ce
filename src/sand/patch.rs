//! The view that a rule has of the grid: one cell and its surroundings, in coordinates relative to
//! that cell.
//!
//! A cell sleeps until one of the eight around it changes. That changes no result as long as every
//! rule:
//!
//! - decides whether to act from those eight cells alone, and
//! - rolls with [`Patch::chance`], which keeps the cell awake, when only luck stops it acting.

use bevy::math::IVec2;

use super::context::{CrowdedReaction, TickContext};
use super::writer::GridWriter;
use super::{Cell, Material, MaterialId, Matter};
use crate::tick::{Dice, Purpose};

pub(super) const HERE: IVec2 = IVec2::ZERO;
pub(super) const UP: IVec2 = IVec2::Y;
pub(super) const DOWN: IVec2 = IVec2::NEG_Y;
pub(super) const LEFT: IVec2 = IVec2::NEG_X;
pub(super) const RIGHT: IVec2 = IVec2::X;
pub(super) const SIDES: [IVec2; 4] = [LEFT, RIGHT, DOWN, UP];

/// Tosses a fair coin between left and right, which gives one answer for a place throughout a tick.
#[inline(always)]
pub(super) fn prefers_left(dice: Dice, at: IVec2) -> bool {
    dice.roll_at(Purpose::SLIDE, at).is_multiple_of(2)
}

/// The cell whose turn it is, with access to the cells round it by their offsets.
pub(super) struct Patch<'a, 'grid> {
    writer: &'a mut GridWriter<'grid>,
    pub context: &'a TickContext<'a>,
    at: IVec2,
    /// The cell as it stands in the grid.
    pub cell: Cell,
    pub material: &'a Material,
    /// Whether the cell has undergone a reaction in this turn.
    pub has_reacted: bool,
    /// The materials of the cell and of the eight around it, read once.
    around: [[MaterialId; 3]; 3],
}

impl<'a, 'grid> Patch<'a, 'grid> {
    #[inline(always)]
    pub(super) fn new(
        writer: &'a mut GridWriter<'grid>,
        context: &'a TickContext<'a>,
        at: IVec2,
    ) -> Self {
        let cell = writer.get(at);
        Self {
            cell,
            material: &context.materials[cell.material],
            has_reacted: false,
            around: Default::default(),
            writer,
            context,
            at,
        }
    }

    /// The cell's place in the world. Use it only to roll the dice, since a rule must work alike
    /// everywhere.
    #[inline(always)]
    pub(super) fn place(&self) -> IVec2 {
        self.at
    }

    /// Reads the materials around the cell. A turn must call this first.
    #[inline(always)]
    pub(super) fn look_around(&mut self) {
        self.writer.read_around(self.at, &mut self.around);
    }

    #[inline(always)]
    pub(super) fn get(&self, offset: IVec2) -> Cell {
        self.writer.get(self.at + offset)
    }

    #[inline(always)]
    pub(super) fn material_at(&self, offset: IVec2) -> &'a Material {
        &self.context.materials[self.id_at(offset)]
    }

    #[inline(always)]
    pub(super) fn is_empty(&self, offset: IVec2) -> bool {
        self.id_at(offset) == MaterialId::EMPTY
    }

    #[inline(always)]
    pub(super) fn id_at(&self, offset: IVec2) -> MaterialId {
        let row = self.around.get((offset.y + 1) as usize);
        match row.and_then(|row| row.get((offset.x + 1) as usize)) {
            Some(&near) => near,
            None => self.get(offset).material,
        }
    }

    #[inline(always)]
    pub(super) fn phase_at(&self, offset: IVec2) -> Matter {
        self.material_at(offset).phase
    }

    /// Whether two firm cells that touch at a corner stand in the way of a diagonal step.
    #[inline(always)]
    pub(super) fn is_pinched(&self, from: IVec2, step: IVec2) -> bool {
        self.phase_at(from + step.with_x(0)).is_firm()
            & self.phase_at(from + step.with_y(0)).is_firm()
    }

    /// Whether two solid cells that touch at a corner stop a grain's diagonal step. They do so only
    /// in a world that has bodies.
    #[inline(always)]
    pub(super) fn holds_grain(&self, from: IVec2, step: IVec2) -> bool {
        self.context.has_loose_solids
            && self.phase_at(from + step.with_x(0)) == Matter::Solid
            && self.phase_at(from + step.with_y(0)) == Matter::Solid
    }

    /// How many empty cells lie straight below this one, up to `most`.
    #[inline(always)]
    pub(super) fn clear_below(&self, most: i32) -> i32 {
        self.writer.clear_below(self.at, most)
    }

    /// Whether a place lies in a neighbouring strip that this tick has yet to scan.
    ///
    /// Only a turn's first step may go there. Later steps would slide into the gap under cells
    /// that are about to fall, and a flat sheet would land with a seam.
    #[inline(always)]
    pub(super) fn is_unscanned(&self, offset: IVec2) -> bool {
        !self.writer.up_to_date.contains(&(self.at.x + offset.x))
    }

    /// Whether a cell has had its move in this tick, so that it cannot be displaced. What a reacting
    /// cell has just made does not count, or a grain would hang on its own exhaust.
    #[inline(always)]
    pub(super) fn has_moved(&self, offset: IVec2) -> bool {
        self.writer.has_moved(self.at + offset) & !(self.has_reacted && self.is_new(offset))
    }

    /// Whether a cell has come into being earlier in this tick.
    #[inline(always)]
    pub(super) fn is_new(&self, offset: IVec2) -> bool {
        self.writer.is_new(self.at + offset)
    }

    /// Whether the fluid has moved the liquid at this place in this tick.
    #[inline(always)]
    pub(super) fn is_carried(&self) -> bool {
        self.writer.is_carried(self.at)
    }

    /// Whether the cell at an offset is a liquid that the fluid moves.
    pub(super) fn is_carried_liquid(&self, offset: IVec2) -> bool {
        self.material_at(offset).is_runny() && self.writer.is_carried(self.place() + offset)
    }

    /// Records a blast at this cell, so that the fluid can send out a gust and bodies can be
    /// thrown.
    pub(super) fn note_blast(&self, radius: u8) {
        if let Some(disturbances) = self.context.disturbances {
            disturbances.note_blast(self.at, radius);
        }
    }

    /// Records that this cell of gas is about to mix into the air, which a closed pocket must keep.
    pub(super) fn note_faded_gas(&self) {
        if let Some(disturbances) = self.context.disturbances.filter(|_| self.context.has_flow) {
            disturbances.note_faded_gas(self.at, self.cell.material);
        }
    }

    /// Puts off one of the cell's reactions until after the scan. Call it last in a turn, since it
    /// records where the cell has got to.
    pub(super) fn put_off_reaction(&self, reaction: usize) {
        let IVec2 { x, y } = self.at;
        let material = self.cell.material.index();
        self.context.note_crowded_reaction(CrowdedReaction { y, x, material, reaction });
    }

    /// Left and right, in the order that a fair coin at a place gives.
    #[inline(always)]
    pub(super) fn sides_by_coin(&self, offset: IVec2) -> [IVec2; 2] {
        if prefers_left(self.context.dice, self.at + offset) {
            [LEFT, RIGHT]
        } else {
            [RIGHT, LEFT]
        }
    }

    /// A random number in [0, 1). It does not keep the cell awake, so use it to choose how to act,
    /// never whether to.
    #[inline(always)]
    pub(super) fn fraction(&self, purpose: Purpose, offset: IVec2) -> f32 {
        self.context.dice.fraction_at(purpose, self.at + offset)
    }

    /// Returns true with a probability, and keeps the cell awake so that it can roll again in the
    /// next tick.
    #[inline(always)]
    pub(super) fn chance(&mut self, purpose: Purpose, probability: f32) -> bool {
        self.nth_chance(purpose, 0, probability)
    }

    /// Like [`Self::chance`], for the `nth` of several rolls with one purpose that must be
    /// independent.
    #[inline(always)]
    pub(super) fn nth_chance(&mut self, purpose: Purpose, nth: usize, probability: f32) -> bool {
        self.stay_awake();
        probability >= 1.0
            || self.context.dice.reroll(nth).fraction_at(purpose, self.at) < probability
    }

    #[inline(always)]
    pub(super) fn stay_awake(&mut self) {
        self.writer.wake(self.at);
    }

    /// Wakes the cell above. A rule that looks further down than its neighbours needs this to pass
    /// news of a change upwards.
    pub(super) fn wake_above(&mut self) {
        self.writer.wake(self.at + UP);
    }

    pub(super) fn fresh(&self, material: MaterialId, offset: IVec2) -> Cell {
        self.context.materials.fresh(material, self.at + offset, self.context.dice)
    }

    /// Replaces the cell without moving it. If nothing differs, no neighbour is woken.
    #[inline(always)]
    pub(super) fn stay_as(&mut self, cell: Cell) {
        if cell != self.cell {
            self.cell = cell;
            self.writer.set(self.at, cell);
        }
    }

    /// Replaces the cell at an offset. The new cell counts as having had its turn in this tick.
    #[inline(always)]
    pub(super) fn put(&mut self, offset: IVec2, cell: Cell) {
        if self.id_at(offset) != cell.material {
            self.writer.mark_new(self.at + offset);
            if self.context.has_loose_solids {
                self.note_if_setting(offset, cell);
            }
        }
        self.disturb(offset, cell);
        self.writer.mark_moved(self.at + offset);
    }

    #[inline(never)]
    fn note_if_setting(&self, offset: IVec2, cell: Cell) {
        let sets = self.phase_at(offset) != Matter::Solid
            && self.context.materials[cell.material].phase == Matter::Solid;
        if let Some(disturbances) = self.context.disturbances.filter(|_| sets) {
            disturbances.note_new_solid(self.at + offset);
        }
    }

    /// Changes another cell without using up that cell's turn.
    #[inline(always)]
    pub(super) fn disturb(&mut self, offset: IVec2, cell: Cell) {
        self.writer.set(self.at + offset, cell);
        let row = self.around.get_mut((offset.y + 1) as usize);
        if let Some(near) = row.and_then(|row| row.get_mut((offset.x + 1) as usize)) {
            *near = cell.material;
        }
    }

    /// Ends the turn: `cell` takes this cell's place and swaps with the one at `offset`. With an
    /// offset of zero it stays where it is.
    #[inline(always)]
    pub(super) fn move_as(&mut self, cell: Cell, offset: IVec2) {
        if offset == HERE {
            return self.stay_as(cell);
        }
        self.writer.note_swap(self.at, self.at + offset);
        let displaced = self.get(offset);
        self.writer.set(self.at, displaced);
        if !displaced.is_empty() {
            self.writer.mark_moved(self.at);
        }
        self.at += offset;
        self.writer.set(self.at, cell);
        self.writer.mark_moved(self.at);
    }
}
