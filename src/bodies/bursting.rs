//! Bursts the fixed walls of a closed pocket whose pressure is too much for them.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::collection::Bodies;
use super::depth::pressure_in_liquid;
use super::ground::Ground;
use super::pieces::SIDES;
use super::step::WEIGHING_INTERVAL;
use super::walls::{Breach, Wall};
use crate::algorithms::ones;
use crate::sand::{Grid, Materials, Matter, Pocket, Pockets};
use crate::tick::Clock;

/// A vessel counts as at most this many cells across.
const WIDEST_VESSEL: i32 = 128;
/// The hole is a third as long as the wall, but at least this many cells.
const NARROWEST_HOLE: f32 = 6.0;

/// Opens a hole in the most overloaded wall of each pocket that has one.
pub(super) fn burst(
    mut bodies: ResMut<Bodies>,
    mut grid: ResMut<Grid>,
    ground: Res<Ground>,
    materials: Res<Materials>,
    pockets: Res<Pockets>,
    clock: Res<Clock>,
    mut last_checked: Local<(u64, u64)>,
) {
    if !pockets.any()
        || !clock.tick.is_multiple_of(WEIGHING_INTERVAL)
        || !bodies.has_room_for_pieces()
    {
        return;
    }
    // Walls that have held do so again while neither the cells nor the pressures change.
    let state = (grid.revision(), pockets.changes());
    if std::mem::replace(&mut *last_checked, state) == state {
        return;
    }
    let vessels =
        Vessels { grid: &grid, ground: &ground, materials: &materials, pockets: &pockets };
    for (_, breach) in vessels.worst_breaches().into_values() {
        if bodies.has_room_for_pieces() {
            breach.open(&mut bodies, &mut grid, &ground, &materials);
        }
    }
}

struct Vessels<'a> {
    grid: &'a Grid,
    ground: &'a Ground,
    materials: &'a Materials,
    pockets: &'a Pockets,
}

impl Vessels<'_> {
    /// The greatest overload of each pocket that bursts, and its hole, by the pocket's number.
    fn worst_breaches(&self) -> BTreeMap<usize, (f32, Breach)> {
        let strengths = self.materials.iter().map(|(_, it)| it.strength).filter(|&it| it > 0.0);
        let harmless = 2.0 * strengths.fold(f32::INFINITY, f32::min) / WIDEST_VESSEL as f32;
        let mut worst = BTreeMap::<usize, (f32, Breach)>::new();
        self.pockets.for_each_run_above(harmless, |number, pocket, start, bits| {
            let [below, above] = [-1, 1].map(|y| self.ground.fixed.word(start + IVec2::Y * y));
            let ends = !(bits << 1 & bits >> 1);
            for at in ones(bits & (below | above | ends)).map(|x| start + IVec2::X * x) {
                for (overload, breach) in
                    SIDES.into_iter().filter_map(|side| self.overload(pocket, at, side))
                {
                    if overload > worst.get(&number).map_or(1.0, |it| it.0) {
                        worst.insert(number, (overload, breach));
                    }
                }
            }
        });
        worst
    }

    /// The stress in the wall on one side of a pocket's cell, as a multiple of its strength, and the
    /// hole that it would get. Two opposite walls share the pressure on the vessel's width (hoop stress).
    fn overload(&self, pocket: &Pocket, at: IVec2, side: IVec2) -> Option<(f32, Breach)> {
        let Self { grid, ground, materials, pockets } = *self;
        let wall = Wall::at(at + side, side, grid, ground, materials)?;
        let is_solid =
            |at| grid.get(at).is_none_or(|it| materials[it.material].phase == Matter::Solid);
        let reach = |way: IVec2| {
            (1..WIDEST_VESSEL).find(|&far| is_solid(at + way * far)).unwrap_or(WIDEST_VESSEL)
        };
        let width = reach(-side) as f32;
        // The wall bulges most in its middle.
        let [left, right] = [side.perp(), -side.perp()].map(reach);
        let middle = at + side.perp() * ((left - right) / 2);
        let weakest = Wall::at(middle + side, side, grid, ground, materials)
            .filter(|it| it.strength <= wall.strength);
        let (wall, at) = weakest.map_or((wall, at), |wall| (wall, middle));
        let hole = (((left + right) as f32) / 3.0).max(NARROWEST_HOLE);
        let limit = 2.0 * wall.strength / width;
        if pocket.pressure + pockets.atmosphere()? <= limit {
            return None;
        }
        // Water that presses back is what keeps a diving bell whole.
        let outside = pressure_in_liquid(wall.behind(), grid, materials, pockets);
        Some(((pocket.pressure - outside) / limit, wall.breach(at.as_vec2(), hole)))
    }
}
