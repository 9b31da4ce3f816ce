//! Blows steam and smoke out of a pocket that is opened under pressure.
//!
//! The pocket's pressure falls at once to that of the open air, so the same share of its cells of gas
//! must leave it. A boiler that blows off would otherwise fill up with steam, and stop.

use std::collections::{BTreeMap, VecDeque};

use bevy::platform::collections::HashSet;
use bevy::prelude::*;

use super::map::{Air, AirMap};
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

/// The pockets of a map that hold gas under pressure, and are mostly open air in a `later` one.
/// `share_of` gives the share of its air that the pocket with a number would lose.
pub(super) fn outbursts(
    map: &AirMap,
    later: &AirMap,
    share_of: impl Fn(usize) -> f32,
) -> Vec<Outburst> {
    let would_burst = |number: usize| share_of(number) > LEAST_SHARE;
    if !(0..map.pockets.len()).any(would_burst) {
        return Vec::new();
    }
    let mut opened = BTreeMap::new();
    for (pair, shared) in map.overlaps(later) {
        let [Air::Pocket(number), Air::Open] = pair else { continue };
        let number = number as usize;
        if would_burst(number) && 2 * shared > map.pockets[number].volume {
            opened.insert(number, Outburst { cells: Vec::new(), share: share_of(number) });
        }
    }
    if !opened.is_empty() {
        map.for_each_enclosed_run(|number, start, bits| {
            if let Some(outburst) = opened.get_mut(&number) {
                outburst.cells.extend(ones(bits).map(|x| start + IVec2::X * x));
            }
        });
    }
    opened.into_values().collect()
}

impl Outburst {
    /// The old and the new place of each cell of gas that leaves.
    pub(super) fn moves(&self, grid: &Grid, materials: &Materials, dice: Dice) -> Vec<[IVec2; 2]> {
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
