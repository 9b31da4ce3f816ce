//! Paints cells or heat with a brush, dragged along or held down in one place.

use std::ops::Range;

use bevy::prelude::*;

use super::{Grid, Heat, MaterialId, Materials};
use crate::algorithms::cells_along;
use crate::tick::{Clock, Dice, Purpose};

// The brush stops chilling and warming a cell at these temperatures, in degrees Celsius.
const COLDEST: f32 = -100.0;
const HOTTEST: f32 = 2000.0;

/// What a brush does to a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Ink {
    /// Replaces a share `density` of the cells with new cells of `material`. With `over`, only
    /// cells of that material are replaced.
    Cells { material: MaterialId, density: f32, over: Option<MaterialId> },
    /// Changes the temperature by this many degrees, and faster the further it is from the room's.
    Warmth(f32),
}

impl Ink {
    pub(crate) const fn solid(material: MaterialId) -> Self {
        Self::Cells { material, density: 1.0, over: None }
    }

    /// Whether the ink affects the cell at a place. Ink with a density below 1 skips some at
    /// random.
    pub(crate) fn lands_on(self, at: IVec2, dice: Dice) -> bool {
        match self {
            Self::Cells { density, .. } => dice.fraction_at(Purpose::SPRINKLE, at) < density,
            Self::Warmth(_) => true,
        }
    }

    pub(crate) fn apply(
        self,
        grid: &mut Grid,
        places: impl Iterator<Item = IVec2>,
        materials: &Materials,
        dice: Dice,
    ) {
        match self {
            Self::Cells { material, over, .. } => {
                let chosen = places.filter(|&at| self.lands_on(at, dice));
                grid.change(chosen, |at, cell| {
                    if over.is_none_or(|over| over == cell.material) {
                        materials.fresh(material, at, dice)
                    } else {
                        cell
                    }
                });
            }
            Self::Warmth(degrees) => grid.change(places, |_, mut cell| {
                if !materials[cell.material].keeps_temperature {
                    let now = cell.heat.celsius();
                    let boost = 1.0 + (now - Heat::ROOM.celsius()).abs() / 200.0;
                    let then = now + degrees * boost;
                    cell.heat = Heat::from_celsius(then.clamp(COLDEST.min(now), HOTTEST.max(now)));
                }
                cell
            }),
        }
    }
}

/// The outline of a brush.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Tip {
    /// The tip of the classic rules, which covers the cells with `|dx| + |dy| < extent`.
    #[default]
    Diamond,
    Round,
    Square,
}

impl Tip {
    /// How many cells the tip covers to either side of its centre, in the row that is `rows` above
    /// or below it. `reach` is the tip's radius.
    pub(crate) fn half_width(self, reach: i32, rows: i32) -> i32 {
        match self {
            Self::Diamond => reach - rows.abs(),
            Self::Round => (reach * (reach + 1) - rows * rows).isqrt(),
            Self::Square => reach,
        }
    }
}

/// An ink, and a tip that is `2 * extent - 1` cells across to apply it with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Brush {
    pub ink: Ink,
    pub tip: Tip,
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
        let swept = BrushPath::new(self, [from, to], grid.size());
        self.ink.apply(grid, places_of(swept.runs()), materials, dice);
    }
}

/// The cells of the world that a brush passes over in a straight stroke. They form a convex shape,
/// so each row of them is one run.
pub(crate) struct BrushPath {
    bottom: i32,
    runs: Vec<Range<i32>>,
}

impl BrushPath {
    pub(crate) fn new(brush: Brush, [from, to]: [IVec2; 2], world: IVec2) -> Self {
        let reach = brush.extent as i32 - 1;
        let bottom = (from.y.min(to.y) - reach).max(0);
        let top = (from.y.max(to.y) + reach + 1).min(world.y);
        let rows = bottom..top;
        let mut runs = vec![Range { start: world.x, end: 0 }; rows.len()];
        for centre in cells_along(from, to) {
            for y in (centre.y - reach).max(rows.start)..(centre.y + reach + 1).min(rows.end) {
                let half_width = brush.tip.half_width(reach, y - centre.y);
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

    /// The y and the range of x of each row, from the bottom up. A range may be empty.
    pub(crate) fn runs(self) -> impl Iterator<Item = (i32, Range<i32>)> {
        (self.bottom..).zip(self.runs)
    }
}

/// The place of every cell in some runs, each of which is a y and a range of x.
pub(crate) fn places_of(
    runs: impl IntoIterator<Item = (i32, Range<i32>)>,
) -> impl Iterator<Item = IVec2> {
    runs.into_iter().flat_map(|(y, run)| run.map(move |x| IVec2::new(x, y)))
}

/// The brush that the player is holding down, and the cell that it is on.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct HeldBrush(pub Option<(Brush, IVec2)>);

pub(super) fn pour(
    mut grid: ResMut<Grid>,
    held: Res<HeldBrush>,
    materials: Res<Materials>,
    clock: Res<Clock>,
) {
    if let Some((brush, at)) = held.0 {
        brush.stroke(&mut grid, [at; 2], &materials, clock.dice());
    }
}
