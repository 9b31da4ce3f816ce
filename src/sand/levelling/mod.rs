//! Lets connected liquid find its level, which no local rule can do: none lifts water up a U-tube.
//!
//! Each tick a few cells go from the highest surface of each body of still liquid to its lowest
//! opening, as if all the liquid between had shifted along. Every move lowers the centre of mass,
//! so levelling ends, and it costs nothing until a cell changes again.

mod bodies;
mod spots;

use bevy::prelude::*;

use super::patch::UP;
use super::slab::Slab;
use super::{Cell, Grid, Materials};
use crate::sim::{Clock, Dice, Purpose, Workers};
use bodies::{Bodies, Change};
use spots::{CELL_OF_HEAD, Spot, Spots, floats};

/// Cells moved in a tick for each unit of `flow`, when the levels differ by one cell.
const PACE: f32 = 0.5;
/// A body moves that many again for every this many cells of its surface.
const WIDE: f32 = 20.0;
/// At most this share of the openings fills in one tick, so that a level is seen to rise.
const MOST_FILLED: f32 = 0.3;

#[derive(Resource, Default)]
pub(super) struct Levelling {
    bodies: Bodies,
    /// Whether the last pass left something uneven.
    unfinished: bool,
    has_cover: bool,
}

pub(super) fn level(
    mut grid: ResMut<Grid>,
    mut state: ResMut<Levelling>,
    materials: Res<Materials>,
    clock: Res<Clock>,
    workers: Res<Workers>,
) {
    let change = state.bodies.update(&grid, &materials, *workers);
    let matters = change == Change::NearLiquid || (change != Change::None && state.has_cover);
    if state.bodies.runs() == 0 || !(matters || state.unfinished) {
        return;
    }
    let dice = clock.dice();
    let Spots { sources, openings, has_cover } =
        Spots::find(&state.bodies, &grid, &materials, dice, *workers);
    (state.unfinished, state.has_cover) = (!sources.is_empty(), has_cover);
    let mut slab = grid.slab();
    let same_group = |a: &Spot, b: &Spot| a.group == b.group;
    for (sources, openings) in sources.chunk_by(same_group).zip(openings.chunk_by(same_group)) {
        let quota = quota(sources, openings, &materials, dice);
        for (source, opening) in sources
            .iter()
            .zip(openings)
            .take(quota)
            .take_while(|(source, opening)| source.drains_into(opening))
        {
            transfer(&mut slab, &materials, source, opening);
        }
    }
    grid.commit();
}

/// How many cells a body moves in this tick. It grows with the root of the head, as a jet's speed does.
fn quota(sources: &[Spot], openings: &[Spot], materials: &Materials, dice: Dice) -> usize {
    let (highest, lowest) = (&sources[0], &openings[0]);
    let head = (highest.head - lowest.head) as f32 / CELL_OF_HEAD as f32;
    let breadth = 1.0 + sources.len().min(openings.len()) as f32 / WIDE;
    let cells = PACE * materials[highest.liquid].flow * head.sqrt() * breadth;
    let most = (openings.len() as f32 * MOST_FILLED).max(1.0);
    (cells.min(most) + dice.fraction_at(Purpose::Flow, highest.at)) as usize
}

fn transfer(slab: &mut Slab, materials: &Materials, source: &Spot, opening: &Spot) {
    let (cell, displaced) = (slab.get(source.at), slab.get(opening.at));
    // An earlier move of this tick may have taken the one or filled the other.
    if cell.material != source.liquid || displaced.material != opening.holds {
        return;
    }
    if opening.group.is_interface() {
        slab.set(source.at, displaced);
        return slab.set(opening.at, cell);
    }
    // Whatever floats on the opening rises by a cell, and whatever floats on the source sinks.
    let top_of = |slab: &Slab, from: IVec2| {
        (from.y..)
            .find(|&y| {
                !floats(&materials[slab.get(from.with_y(y)).material], &materials[cell.material])
            })
            .unwrap_or(from.y)
    };
    let top = top_of(slab, opening.at);
    if !slab.get(opening.at.with_y(top)).is_empty() {
        return;
    }
    for at in (opening.at.y..top).rev().map(|y| opening.at.with_y(y)) {
        slab.set(at + UP, slab.get(at));
    }
    let head = ((source.head - opening.head) / CELL_OF_HEAD) as f32;
    let jet = (head.sqrt() / 2.0).min(materials[cell.material].flow) as i8;
    slab.set(opening.at, Cell { drift: jet * opening.outwards, ..cell });
    let top = source.at.with_y(top_of(slab, source.at + UP) - 1);
    for at in (source.at.y..top.y).map(|y| top.with_y(y)) {
        slab.set(at, slab.get(at + UP));
    }
    slab.set(top, Cell::EMPTY);
}
