//! The diamond brush, dragged by hand or held down by a scene.

use std::ops::Range;

use bevy::prelude::*;

use super::{Cell, Grid, MaterialId};
use crate::sim::{Clock, Dice, Purpose, cells_along};

/// Puts fresh cells wherever `|dx| + |dy| < extent`, replacing what was there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Brush {
    pub material: MaterialId,
    pub extent: u32,
    /// The share of the diamond's cells that it fills.
    pub density: f32,
}

impl Brush {
    /// Stamps the brush along a line. The cells of its path share edges, so a wall holds powder.
    pub(crate) fn stroke(self, grid: &mut Grid, from: IVec2, to: IVec2, dice: Dice) {
        let swept = Sweep::new(from, to, self.extent, grid.size());
        sprinkle(grid, swept.cells(), self.material, self.density, dice);
    }
}

/// The cells of the world that a diamond passes over. It is convex, so each row is one run.
pub(crate) struct Sweep {
    bottom: i32,
    runs: Vec<Range<i32>>,
}

impl Sweep {
    pub(crate) fn new(from: IVec2, to: IVec2, extent: u32, world: IVec2) -> Self {
        let reach = extent as i32 - 1;
        let rows = (from.y.min(to.y) - reach).max(0)..(from.y.max(to.y) + reach + 1).min(world.y);
        let mut runs = vec![Range { start: world.x, end: 0 }; rows.len()];
        for centre in cells_along(from, to) {
            for y in (centre.y - reach).max(rows.start)..(centre.y + reach + 1).min(rows.end) {
                let half_width = reach - (y - centre.y).abs();
                let run = &mut runs[(y - rows.start) as usize];
                run.start = run.start.min((centre.x - half_width).max(0));
                run.end = run.end.max((centre.x + half_width + 1).min(world.x));
            }
        }
        Self { bottom: rows.start, runs }
    }

    pub(crate) fn contains(&self, at: IVec2) -> bool {
        let run = usize::try_from(at.y - self.bottom).ok().and_then(|row| self.runs.get(row));
        run.is_some_and(|run| run.contains(&at.x))
    }

    fn cells(self) -> impl Iterator<Item = IVec2> {
        (self.bottom..).zip(self.runs).flat_map(|(y, run)| run.map(move |x| IVec2::new(x, y)))
    }
}

/// Puts fresh cells of a material at a share of some places.
pub(crate) fn sprinkle(
    grid: &mut Grid,
    places: impl Iterator<Item = IVec2>,
    material: MaterialId,
    density: f32,
    dice: Dice,
) {
    let chosen = places.filter(|&at| dice.fraction_at(Purpose::Sprinkle, at) < density);
    grid.paint(chosen.map(|at| (at, Cell::fresh(material, at, dice))));
}

/// A brush held down in one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spout {
    pub brush: Brush,
    pub at: IVec2,
    /// The last tick after which it pours; `None` is for ever.
    pub last_tick: Option<u64>,
}

/// The scene's spouts.
#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Spouts(pub Vec<Spout>);

/// The brush that the player is holding down.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct HeldBrush(pub Option<Spout>);

pub(super) fn pour(
    mut grid: ResMut<Grid>,
    spouts: Res<Spouts>,
    held: Res<HeldBrush>,
    clock: Res<Clock>,
) {
    for spout in spouts.0.iter().chain(&held.0) {
        if spout.last_tick.is_none_or(|last| clock.tick <= last) {
            spout.brush.stroke(&mut grid, spout.at, spout.at, clock.dice());
        }
    }
}
