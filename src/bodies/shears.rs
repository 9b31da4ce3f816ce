//! Turns a set of cells by any angle without losing or doubling one.
//!
//! Quarter turns are exact. The remaining angle θ is made of three shears, by -tan(θ/2) along the
//! rows, sin θ along the columns and -tan(θ/2) along the rows again. A shear only slides whole rows
//! or columns, so no two cells can land in one place.

use std::f32::consts::FRAC_PI_2;
use std::ops::Range;

use bevy::prelude::*;

use super::pieces::in_reading_order;
use crate::algorithms::rotation;

/// Splits an angle into the nearest whole number of quarter turns, as a unit vector, and the rest
/// in radians.
pub(super) fn quarter_turns(radians: f32) -> (IVec2, f32) {
    let turns = (radians / FRAC_PI_2).round();
    let way = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y][(turns as i32 & 3) as usize];
    (way, radians - turns * FRAC_PI_2)
}

/// Each cell's place after a turn anticlockwise about the origin. Cells that shared an edge still
/// touch, so a wall one cell thick stays tight.
pub(super) fn turned(cells: &[IVec2], radians: f32) -> Vec<IVec2> {
    let (way, rest) = quarter_turns(radians);
    // A clockwise turn is an anticlockwise one in a mirror.
    let mirror = IVec2::new(if rest < 0.0 { -1 } else { 1 }, 1);
    let Vec2 { x: cosine, y: sine } = rotation(rest.abs().to_degrees());
    let lean = sine / (1.0 + cosine);
    // The two shears of rows get opposite biases, so that they round up in different rows and an
    // upright edge never steps by two cells at once.
    let slide_of_row = |y: i32, bias: f32| -rounded(y as f32 * lean + bias);
    let sheared_twice = |&cell: &IVec2| {
        let cell = way.rotate(cell) * mirror;
        let x = cell.x + slide_of_row(cell.y, 0.25);
        IVec2::new(x, cell.y + rounded(x as f32 * sine))
    };
    let mut places: Vec<IVec2> = cells.iter().map(sheared_twice).collect();
    slide_rows(&mut places, |y| slide_of_row(y, -0.25));
    places.iter_mut().for_each(|place| *place *= mirror);
    places
}

/// Rounds to the nearest whole number, with halves away from zero. On x86, `f32::round` is a slow
/// call into the C library.
fn rounded(number: f32) -> i32 {
    (number + 0.5_f32.copysign(number)) as i32
}

/// A run of neighbouring cells in a row, and how far the last shear has slid it.
struct ShearedRun {
    y: i32,
    xs: Range<i32>,
    slide: i32,
}

/// Applies the last shear, in which higher rows slide further left. A run that would lose touch
/// with a run below it slides less far, so that walls stay tight.
fn slide_rows(places: &mut [IVec2], slide_of_row: impl Fn(i32) -> i32) {
    let order = in_reading_order(places);
    let runs: Vec<_> = order.chunk_by(|&a, &b| places[a] + IVec2::X == places[b]).collect();
    let mut done: Vec<ShearedRun> = Vec::with_capacity(runs.len());
    let mut first_below = 0;
    for members in runs {
        let IVec2 { x: start, y } = places[members[0]];
        let xs = start..start + members.len() as i32;
        while done.get(first_below).is_some_and(|run| (run.y, run.xs.end) < (y - 1, xs.start)) {
            first_below += 1;
        }
        let below =
            done[first_below..].iter().take_while(|run| run.y < y && run.xs.start <= xs.end);
        let keeps_touch = below.map(|run| run.xs.start + run.slide - xs.end);
        let left = done.last().filter(|run| run.y == y);
        let keeps_clear = left.map(|run| run.xs.end + run.slide - xs.start);
        let slide = keeps_touch.chain(keeps_clear).fold(slide_of_row(y), i32::max);
        members.iter().for_each(|&nth| places[nth].x += slide);
        done.push(ShearedRun { y, xs, slide });
    }
}
