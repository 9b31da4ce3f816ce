//! The diamond brush, dragged by hand or held down by a scene.

use std::ops::Range;

use bevy::prelude::*;

use super::{Grid, Heat, MaterialId, Materials};
use crate::sim::{Clock, Dice, Purpose, cells_along};

/// The temperatures, in degrees Celsius, past which warming or chilling has no effect.
const WARMTH_LIMITS: (f32, f32) = (-100.0, 2000.0);

/// What a brush does to a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ink {
    /// Replaces this share of the cells with fresh ones.
    Cells { material: MaterialId, density: f32 },
    /// Changes the temperature by this many degrees, and faster the further it is from the room's.
    Warmth(f32),
}

impl Ink {
    pub(crate) const fn solid(material: MaterialId) -> Self {
        Self::Cells { material, density: 1.0 }
    }

    pub(crate) fn apply(
        self,
        grid: &mut Grid,
        places: impl Iterator<Item = IVec2>,
        materials: &Materials,
        dice: Dice,
    ) {
        match self {
            Self::Cells { material, density } => {
                let chosen = places.filter(|&at| dice.fraction_at(Purpose::Sprinkle, at) < density);
                grid.change(chosen, |at, _| materials.fresh(material, at, dice));
            }
            Self::Warmth(degrees) => grid.change(places, |_, mut cell| {
                if !materials[cell.material].keeps_temperature {
                    let now = cell.heat.celsius();
                    let then = now + degrees * (1.0 + (now - Heat::ROOM.celsius()).abs() / 200.0);
                    cell.heat = Heat::from_celsius(
                        then.clamp(WARMTH_LIMITS.0.min(now), WARMTH_LIMITS.1.max(now)),
                    );
                }
                cell
            }),
        }
    }
}

/// Acts wherever `|dx| + |dy| < extent`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Brush {
    pub ink: Ink,
    pub extent: u32,
}

impl Brush {
    /// Stamps the brush along a line. The cells of its path share edges, so a wall holds powder.
    pub(crate) fn stroke(
        self,
        grid: &mut Grid,
        [from, to]: [IVec2; 2],
        materials: &Materials,
        dice: Dice,
    ) {
        let swept = Sweep::new(from, to, self.extent, grid.size());
        self.ink.apply(grid, swept.cells(), materials, dice);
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
    materials: Res<Materials>,
    clock: Res<Clock>,
) {
    for spout in spouts.0.iter().chain(&held.0) {
        if spout.last_tick.is_none_or(|last| clock.tick <= last) {
            spout.brush.stroke(&mut grid, [spout.at; 2], &materials, clock.dice());
        }
    }
}
