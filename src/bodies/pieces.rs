//! Lists of cells: their bounds, their middle, and the connected pieces that they fall into.

use std::cmp::Reverse;
use std::ops::Range;

use bevy::math::I64Vec2;
use bevy::prelude::*;

use crate::algorithms::{join_sets, root_of};

/// The steps to the four cells that share an edge with one.
pub(super) const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// The steps to the eight cells around one.
pub(super) const AROUND: [IVec2; 8] = [
    IVec2::new(-1, 1),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 0),
    IVec2::new(1, 0),
    IVec2::new(-1, -1),
    IVec2::new(1, -1),
    IVec2::new(0, -1),
];

/// The one of the [`SIDES`] that is nearest to a direction.
pub(super) fn side_towards(way: Vec2) -> IVec2 {
    IVec2::AXES[way.abs().max_position()] * way.signum().as_ivec2()
}

/// The smallest rectangle that holds some cells, of which there must be at least one. Its `max`
/// lies one beyond the last cell.
pub(super) fn bounds_of(cells: &[IVec2]) -> IRect {
    let min = cells.iter().fold(IVec2::MAX, |min, &cell| min.min(cell));
    let max = cells.iter().fold(IVec2::MIN, |max, &cell| max.max(cell));
    IRect { min, max: max + 1 }
}

pub(super) fn centroid_of(cells: &[IVec2]) -> Vec2 {
    let sum: I64Vec2 = cells.iter().map(|cell| cell.as_i64vec2()).sum();
    (sum.as_dvec2() / cells.len() as f64).as_vec2()
}

/// The indices of some cells, bottom row first and from left to right.
pub(super) fn in_reading_order(cells: &[IVec2]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..cells.len()).collect();
    order.sort_by_key(|&nth| (cells[nth].y, cells[nth].x));
    order
}

/// A row's y, and a range of x in that row.
pub(crate) type Run = (i32, Range<i32>);

/// Adds a cell to a list of runs, by extending the last run if the cell follows on from it.
pub(crate) fn add_to_runs(runs: &mut Vec<Run>, cell: IVec2) {
    match runs.last_mut() {
        Some((y, xs)) if IVec2::new(xs.end, *y) == cell => xs.end += 1,
        _ => runs.push((cell.y, cell.x..cell.x + 1)),
    }
}

/// Sorts runs by row and then from left to right, and joins those that touch or overlap.
pub(super) fn merged(mut runs: Vec<Run>) -> Vec<Run> {
    runs.retain(|(_, xs)| !xs.is_empty());
    runs.sort_unstable_by_key(|(y, xs)| (*y, xs.start));
    runs.dedup_by(|(y, xs), (last_y, last)| {
        let joins = y == last_y && xs.start <= last.end;
        if joins {
            last.end = last.end.max(xs.end);
        }
        joins
    });
    runs
}

/// Groups runs, which must be [`merged`], into pieces that are connected at edges or corners.
/// Returns the indices of each piece's runs, with the largest piece first.
pub(super) fn pieces_of_runs(runs: &[Run]) -> Vec<Vec<usize>> {
    let mut parents: Vec<u32> = (0..runs.len() as u32).collect();
    let mut first_below = 0;
    for (nth, (y, xs)) in runs.iter().enumerate() {
        while (runs[first_below].0, runs[first_below].1.end) < (y - 1, xs.start) {
            first_below += 1;
        }
        let touches = |&other: &usize| runs[other].0 < *y && runs[other].1.start <= xs.end;
        for other in (first_below..nth).take_while(touches) {
            join_sets(&mut parents, [nth as u32, other as u32]);
        }
    }

    let mut pieces: Vec<Vec<usize>> = Vec::new();
    let mut piece_of_root = vec![0; runs.len()];
    for nth in 0..runs.len() {
        let root = root_of(&mut parents, nth as u32) as usize;
        if root == nth {
            piece_of_root[root] = pieces.len();
            pieces.push(Vec::new());
        }
        pieces[piece_of_root[root]].push(nth);
    }
    pieces.sort_by_cached_key(|piece| {
        Reverse(piece.iter().map(|&nth| runs[nth].1.len()).sum::<usize>())
    });
    pieces
}

/// Groups cells into pieces that are connected at edges or corners. Returns the indices of each
/// piece's cells, with the largest piece first.
pub(super) fn pieces_of(cells: &[IVec2]) -> Vec<Vec<usize>> {
    let order = in_reading_order(cells);
    let members: Vec<_> = order.chunk_by(|&a, &b| cells[a] + IVec2::X == cells[b]).collect();
    let run = |members: &&[usize]| {
        let first = cells[members[0]];
        (first.y, first.x..first.x + members.len() as i32)
    };
    let pieces = pieces_of_runs(&members.iter().map(run).collect::<Vec<_>>());
    let cells_of =
        |piece: Vec<usize>| piece.into_iter().flat_map(|nth| members[nth]).copied().collect();
    pieces.into_iter().map(cells_of).collect()
}

/// The cells with these indices.
pub(super) fn chosen(cells: &[IVec2], indices: &[usize]) -> Vec<IVec2> {
    indices.iter().map(|&nth| cells[nth]).collect()
}
