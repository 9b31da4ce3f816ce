//! Blows steam and smoke out of a pocket that is opened under pressure.
//!
//! The pocket's pressure falls at once to that of the open air, so the same share of its cells of gas
//! must leave it. A boiler that blows off would otherwise fill up with steam, and stop.

use std::collections::{BTreeMap, VecDeque};

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::map::AirMap;
use super::{Air, Pockets};
use crate::algorithms::ones;
use crate::sand::patch::SIDES;
use crate::sand::{Grid, Materials, Matter};
use crate::tick::{Dice, Purpose};

/// A pocket that loses less than this share of its air blows nothing out.
const LEAST_SHARE: f32 = 0.1;
/// The share of the empty cells outside the opening that the cloud fills.
const CLOUD_DENSITY: f32 = 0.6;
const OUTBURST: Purpose = Purpose::named("gas that bursts out of a pocket");

#[derive(Debug)]
pub(super) struct Outburst {
    /// The cells that the pocket had.
    cells: Vec<IVec2>,
    /// The share of its air that leaves it.
    share: f32,
}

impl Pockets {
    /// Notes the pockets that hold gas under pressure, and are mostly open air in a later map.
    pub(super) fn note_outbursts(&mut self, later: &AirMap) {
        let atmosphere = self.atmosphere.unwrap_or(0.0);
        let share_of = |pressure: f32| pressure / (atmosphere + pressure);
        let would_burst = |it: &super::Pocket| it.gas > 0.0 && share_of(it.pressure) > LEAST_SHARE;
        if !self.list.iter().any(would_burst) {
            return;
        }
        let mut opened = BTreeMap::new();
        for (pair, shared) in self.map.overlaps(later) {
            let [Air::Pocket(number), Air::Open] = pair else { continue };
            let pocket = &self.list[number as usize];
            if would_burst(pocket) && 2 * shared > pocket.volume {
                let share = share_of(pocket.pressure);
                opened.insert(number as usize, Outburst { cells: Vec::new(), share });
            }
        }
        if opened.is_empty() {
            return;
        }
        self.map.for_each_enclosed_run(|number, start, bits| {
            if let Some(outburst) = opened.get_mut(&number) {
                outburst.cells.extend(ones(bits).map(|x| start + IVec2::X * x));
            }
        });
        self.outbursts.extend(opened.into_values());
    }

    /// Moves the gas of this tick's outbursts to just outside their openings.
    pub(crate) fn blow_out(&mut self, grid: &mut Grid, materials: &Materials, dice: Dice) {
        for outburst in std::mem::take(&mut self.outbursts) {
            let moves = outburst.moves(grid, materials, dice);
            grid.edit(|grid| moves.into_iter().for_each(|[from, to]| grid.swap(from, to)));
        }
    }
}

impl Outburst {
    /// The old and the new place of each cell of gas that leaves.
    fn moves(&self, grid: &Grid, materials: &Materials, dice: Dice) -> Vec<[IVec2; 2]> {
        let phase_at = |at: IVec2| materials[grid.get_or_wall(at).material].phase;
        let leaves = |&at: &IVec2| {
            phase_at(at) == Matter::Gas && dice.fraction_at(OUTBURST, at) < self.share
        };
        let mut reached: HashSet<IVec2> = self.cells.iter().copied().collect();
        let mut frontier: VecDeque<IVec2> = self.cells.iter().copied().collect();
        let mut moves = Vec::new();
        let mut leaving = self.cells.iter().copied().filter(leaves).peekable();
        while let Some(at) = frontier.pop_front().filter(|_| leaving.peek().is_some()) {
            for next in SIDES.map(|side| at + side) {
                if !phase_at(next).is_airy() || !reached.insert(next) {
                    continue;
                }
                frontier.push_back(next);
                let is_filled = dice.fraction_at(OUTBURST, next) < CLOUD_DENSITY;
                if is_filled && phase_at(next) == Matter::Empty {
                    moves.extend(leaving.next().map(|from| [from, next]));
                }
            }
        }
        moves
    }
}
