//! Carries heat with the flow. The cells inside a liquid stay put, so their temperatures move instead.

use bevy::prelude::*;

use super::contents::Contents;
use super::exchange::Moved;
use crate::algorithms::{Bitmap, cells_along};
use crate::fluid::rules::Conditions;
use crate::fluid::solver::Nodes;
use crate::sand::{Cell, GridWriter, Heat};
use crate::tick::Purpose;

/// The temperatures that the flow brings, read before any cell moves.
pub(super) struct CarriedHeat {
    /// The places that warm or cold liquid can get to in this tick.
    near_warmth: Bitmap,
    /// Each of those places that has liquid upstream of it, with the cell of that liquid.
    upstream: Vec<(IVec2, Cell)>,
}

impl CarriedHeat {
    /// Reads the temperatures upstream, or returns `None` if all the liquid is at room temperature.
    /// `reach` is the furthest that any liquid moves in this tick, in cells.
    pub(super) fn read(
        origin: IVec2,
        grid: &GridWriter,
        contents: &Contents,
        nodes: &Nodes,
        reach: usize,
        conditions: &Conditions,
    ) -> Option<Self> {
        let liquid = &contents.carried & &contents.runny;
        let mut near_warmth = &contents.maybe_warm & &liquid;
        if near_warmth.is_empty() {
            return None;
        }
        for _ in 0..reach {
            near_warmth = near_warmth.grown(&contents.open);
        }
        // All cells round their shift with the same random offset, so that a slow flow moves its
        // temperatures together and loses none.
        let roll = |axis: u64| conditions.dice.fraction(Purpose::DITHER, axis);
        let dither = Vec2::new(roll(0), roll(1));
        let upstream_of = |at: IVec2| {
            let shift = (nodes.centre_velocity(nodes.node_of(at)) + dither).floor().as_ivec2();
            let path = cells_along(at, at - shift).take_while(|&cell| contents.open.contains(cell));
            let beside = [IVec2::NEG_Y, IVec2::NEG_X, IVec2::X, IVec2::Y].map(|way| at + way);
            let source = path
                .filter(|&cell| liquid.contains(cell))
                .last()
                .or_else(|| beside.into_iter().find(|&cell| liquid.contains(cell)))?;
            Some((at, grid.get(origin + source)))
        };
        let upstream = near_warmth.cells().into_iter().filter_map(upstream_of).collect();
        Some(Self { near_warmth, upstream })
    }

    /// Gives the moved liquid the temperature of the same liquid upstream, where there was any.
    pub(super) fn apply(
        self,
        origin: IVec2,
        grid: &mut GridWriter,
        moved: &Moved,
        conditions: &Conditions,
    ) {
        let mut set_heat = |at: IVec2, heat_for: &dyn Fn(Cell) -> Heat| {
            let cell = grid.get(origin + at);
            let material = &conditions.materials[cell.material];
            let takes_heat = material.is_runny() && !material.keeps_temperature;
            if heat_for(cell) != cell.heat && takes_heat && moved.carried.contains(at) {
                grid.set_heat(origin + at, heat_for(cell));
            }
        };
        // A swapped cell may have come from far away, and must not bring its heat from there.
        for &at in moved.swapped.iter().filter(|&&at| !self.near_warmth.contains(at)) {
            set_heat(at, &|_| Heat::ROOM);
        }
        for (at, source) in self.upstream {
            set_heat(at, &|cell| if cell.material == source.material { source } else { cell }.heat);
        }
    }
}
