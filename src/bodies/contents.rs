//! Carries what a body has sealed in along with it, so that nothing gets in or out.

use bevy::prelude::*;

use super::room::take_nearest;
use super::surroundings::Surroundings;
use crate::algorithms::Bitmap;

/// A plan for the cells in a body's hollows. Places count from the origin of the [`Surroundings`].
pub(super) struct ContentsPlan {
    /// The old and the new place of each cell that moves.
    pub moves: Vec<[IVec2; 2]>,
    /// The places of the hollows before the move and after it, but for those that hold a fixed cell
    /// or another body.
    pub before: Bitmap,
    pub after: Bitmap,
    /// The places of `after` that get no cell.
    pub unfilled: Bitmap,
}

impl ContentsPlan {
    /// Plans for a body that moves by `shift`, and then has its hollows in the places `hollows` of
    /// the world. `None` if turning has made a hollow too small for what it holds.
    pub(super) fn new(around: &Surroundings, hollows: &[Vec<IVec2>], shift: IVec2) -> Option<Self> {
        let blank = || around.own.cleared();
        let mut plan =
            Self { moves: Vec::new(), before: blank(), after: blank(), unfilled: blank() };
        let yielding = around.yielding();
        let usable = &yielding | &around.own;
        let among = |places: &[IVec2], kind: &Bitmap| -> Vec<IVec2> {
            places.iter().map(|at| at - around.origin).filter(|&at| kind.contains(at)).collect()
        };
        for (old, new) in around.hollows.iter().zip(hollows) {
            if !old.is_empty() && !new.is_empty() {
                plan.carry(&among(old, &yielding), among(new, &usable), &around.empty, shift)?;
            }
        }
        Some(plan)
    }

    /// Also takes along the air in an upturned cup, whose walls end up in the places `covered`.
    /// Displaced liquid would otherwise take that air's places, which are the lowest free ones.
    pub(super) fn carry_cupped_air(
        &mut self,
        around: &Surroundings,
        covered: &Bitmap,
        shift: IVec2,
    ) {
        let usable = (around.yielding() | &around.own) - covered - &self.after;
        for air in around.cupped_air() {
            let old = air.cells();
            let new: Vec<_> =
                old.iter().map(|at| at + shift).filter(|&at| usable.contains(at)).collect();
            if old.iter().filter(|&&at| !around.empty.contains(at)).count() <= new.len() {
                self.carry(&old, new, &around.empty, shift);
            }
        }
    }

    /// Moves each cell of one hollow with the body, or to the nearest free place if a wall is there.
    fn carry(
        &mut self,
        old: &[IVec2],
        mut new: Vec<IVec2>,
        empty: &Bitmap,
        shift: IVec2,
    ) -> Option<()> {
        old.iter().for_each(|&at| self.before.insert(at));
        // Two hollows may lie side by side, so the free places of this one are kept apart.
        let mut free = empty.cleared();
        new.iter().for_each(|&at| free.insert(at));
        self.after = &self.after | &free;
        let mut evicted = Vec::new();
        for &from in old.iter().filter(|&&at| !empty.contains(at)) {
            if free.contains(from + shift) {
                free.remove(from + shift);
                self.moves.extend((shift != IVec2::ZERO).then_some([from, from + shift]));
            } else {
                evicted.push(from);
            }
        }
        new.retain(|&at| free.contains(at));
        for from in evicted {
            self.moves.push([from, take_nearest(&mut new, from + shift)?]);
        }
        new.into_iter().for_each(|at| self.unfilled.insert(at));
        Some(())
    }
}
