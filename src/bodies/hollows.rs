//! The spaces that a body seals in, such as the inside of a crate, and where they lie in the grid.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::pieces::{SIDES, bounds_of};
use crate::algorithms::Bitmap;

/// Turning puts a cell within this many cells of its exact place.
const ROUNDING: i32 = 2;
/// This many cells of an enclosed space vote on which hollow it is.
const VOTERS: usize = 16;

/// The hollows of a shape, in its own coordinates.
#[derive(Debug, Default)]
pub(super) struct Hollows {
    pub cells: Vec<Vec<IVec2>>,
    index_at: HashMap<IVec2, usize>,
}

impl Hollows {
    pub(super) fn of(walls: &[IVec2]) -> Self {
        let cells = enclosed_by(walls);
        let indexed =
            cells.iter().enumerate().flat_map(|(nth, it)| it.iter().map(move |&at| (at, nth)));
        Self { index_at: indexed.collect(), cells }
    }

    /// The places of each hollow while the shape's cells are in the places `walls`. `on_shape` leads
    /// from the grid back to the shape. A hollow that turning has opened has no places.
    pub(super) fn within(
        &self,
        walls: &[IVec2],
        on_shape: impl Fn(IVec2) -> Vec2,
    ) -> Vec<Vec<IVec2>> {
        let mut places = vec![Vec::new(); self.cells.len()];
        if places.is_empty() {
            return places;
        }
        // Turning can pinch a corner off a hollow, so one hollow may be several spaces.
        for space in enclosed_by(walls) {
            let voters = space.iter().step_by(space.len().div_ceil(VOTERS));
            let mut votes: Vec<_> = voters.filter_map(|&at| self.nearest(on_shape(at))).collect();
            votes.sort_unstable();
            if let Some(most) = votes.chunk_by(|a, b| a == b).max_by_key(|same| same.len()) {
                places[most[0]].extend(space);
            }
        }
        for (places, cells) in places.iter_mut().zip(&self.cells) {
            if 2 * places.len() < cells.len() {
                places.clear();
            }
        }
        places
    }

    fn nearest(&self, point: Vec2) -> Option<usize> {
        let middle = point.round().as_ivec2();
        if let Some(&index) = self.index_at.get(&middle) {
            return Some(index);
        }
        let steps = || -ROUNDING..=ROUNDING;
        let near = steps().flat_map(|y| steps().map(move |x| middle + IVec2::new(x, y)));
        let distance = |at: &IVec2| at.as_vec2().distance_squared(point);
        let nearest = near
            .filter(|at| self.index_at.contains_key(at))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        self.index_at.get(&nearest).copied()
    }
}

/// The spaces from which no path through the edges of cells leads out past some walls.
fn enclosed_by(walls: &[IVec2]) -> Vec<Vec<IVec2>> {
    let bounds = bounds_of(walls).inflate(1);
    let mut open = Bitmap::covering(bounds.size());
    for y in 0..open.height() {
        (0..open.columns()).for_each(|column| *open.word_mut(column, y) = u64::MAX);
    }
    walls.iter().for_each(|wall| open.remove(wall - bounds.min));
    let mut inside = &open - &open.flooded_from(IVec2::ZERO);
    let mut spaces = Vec::new();
    for seed in inside.cells() {
        let mut space = Vec::new();
        let mut waiting = vec![seed];
        while let Some(at) = waiting.pop() {
            if inside.contains(at) {
                inside.remove(at);
                space.push(bounds.min + at);
                waiting.extend(SIDES.map(|side| at + side));
            }
        }
        spaces.extend(Some(space).filter(|space| !space.is_empty()));
    }
    spaces
}
