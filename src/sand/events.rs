//! Reports the splashes and the blasts among the cells, when somebody listens.

use bevy::prelude::*;

use super::{Disturbances, Grid, RowBits};
use crate::algorithms::ones;
use crate::tick::{EventKind, TickEvent, TickEvents};

/// It runs before any cell moves, while the grains that have just landed still have their speed.
pub(super) fn report_splashes(grid: Res<Grid>, mut events: ResMut<TickEvents>) {
    events.report(|| grid.awake_tiles().filter_map(|corner| splash_in_tile(&grid, corner)));
}

/// All the grains of a tile that have landed on liquid make one splash, at their middle.
fn splash_in_tile(grid: &Grid, corner: IVec2) -> Option<TickEvent> {
    let mut speeds = 0.0;
    let mut weighted_places = Vec2::ZERO;
    for (y, row) in (corner.y..).zip(grid.tile_bits(corner)) {
        let liquid_below = grid.row_bits(corner.with_y(y - 1)).map_or(0, RowBits::liquids);
        for at in ones(row.powders() & liquid_below).map(|x| IVec2::new(corner.x + x, y)) {
            let speed = (-grid.get(at)?.velocity().y).max(0.0);
            speeds += speed;
            weighted_places += (at.as_vec2() + 0.5) * speed;
        }
    }
    let at = weighted_places / speeds;
    (speeds > 0.0).then_some(TickEvent::new(EventKind::SPLASH, at, speeds))
}

pub(super) fn report_blasts(disturbances: Res<Disturbances>, mut events: ResMut<TickEvents>) {
    events.report(|| {
        disturbances.blasts().into_iter().map(|(at, radius)| TickEvent {
            fish: None,
            kind: EventKind::BLAST,
            at: IVec2::from(at).as_vec2() + 0.5,
            amount: radius.into(),
        })
    });
}
