//! Finds the fixed pieces of wood, ice and other light solids that have just lost their last
//! support.
//!
//! A piece is supported if it touches an anchor or stands on soil. One that never had any support
//! was drawn in mid-air, and stays there. Pieces are searched a word of 64 cells at a time, because
//! one that burns has to be searched again in every tick.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::ground::{Ground, LostCells, SparseMask};
use super::pieces::Run;
use crate::algorithms::{CellMask, bits_within, ones, runs_in, runs_through};
use crate::sand::TILE;

/// Powder supports a piece if it is this many cells deep, or lies on an anchor. A thinner layer may
/// only be falling past.
const BED_DEPTH: i32 = 3;

/// Some of 64 cells of a row: the place of the leftmost, and a bit for each.
type Word = (IVec2, u64);

/// The cells of every light piece that was supported before these losses, and is not now.
pub(super) fn come_loose(ground: &Ground, losses: &LostCells) -> Vec<Run> {
    let words = |lost: &SparseMask| {
        lost.iter().map(|(&start, &bits)| (start.into(), bits)).collect::<Vec<Word>>()
    };
    let beside_solids = words(&losses.fixed).into_iter().flat_map(around);
    let on_soil = words(&losses.soil).into_iter().map(|(start, bits)| (start + IVec2::Y, bits));
    let no_losses = LostCells::default();
    let mut now = SupportSearch::new(ground, &no_losses);
    let mut before = SupportSearch::new(ground, losses);
    let mut loose = Vec::new();
    for (start, bits) in beside_solids.chain(on_soil) {
        for seed in ones(bits & now.light(start)).map(|x| (start, 1 << x)) {
            let piece = now.explore(seed);
            if !piece.is_empty() && before.holds(seed) {
                loose.extend(piece.into_iter().flat_map(|(start, bits)| runs_in(start, bits)));
            }
        }
    }
    loose
}

/// The cells of a word together with the eight around each, as words. The lowest row comes last.
fn around((start, bits): Word) -> impl Iterator<Item = Word> {
    let side = TILE as i32;
    let row = [
        (-side, bits << (TILE - 1)),
        (side, bits >> (TILE - 1)),
        (0, bits << 1 | bits | bits >> 1),
    ];
    let words = [1, 0, -1]
        .into_iter()
        .flat_map(move |y| row.map(|(x, bits)| (start + IVec2::new(x, y), bits)));
    words.filter(|&(_, bits)| bits != 0)
}

/// A search for the support of light cells, which remembers what it has found so far.
struct SupportSearch<'a> {
    ground: &'a Ground,
    /// Cells that count as if they were still there, so that the search can see the ground as it
    /// was.
    lost: &'a LostCells,
    known: HashMap<IVec2, Known>,
}

/// What a search has found out about 64 cells of a row: which it has visited, and which are
/// supported.
#[derive(Clone, Copy, Default)]
struct Known {
    explored: u64,
    held: u64,
}

impl<'a> SupportSearch<'a> {
    fn new(ground: &'a Ground, lost: &'a LostCells) -> Self {
        Self { ground, lost, known: HashMap::new() }
    }

    fn holds(&mut self, (start, cell): Word) -> bool {
        self.explore((start, cell));
        self.known.get(&start).is_some_and(|known| known.held & cell != 0)
    }

    /// Searches the piece that a light cell is in. Returns its cells if it has no support, and
    /// nothing if it has one or has been searched before.
    fn explore(&mut self, seed: Word) -> Vec<Word> {
        let mut piece = Vec::new();
        // The search goes depth first and downwards first, because that is where support most often
        // is.
        let mut unvisited = vec![seed];
        while let Some((start, touched)) = unvisited.pop() {
            let light = self.light(start);
            let known = self.known.entry(start).or_default();
            let is_on_held = touched & known.held != 0;
            let new = runs_through(touched & light, light) & !known.explored;
            known.explored |= new;
            if new != 0 {
                piece.push((start, new));
                unvisited.extend(around((start, new)));
            }
            if is_on_held
                || touched & self.anchors(start) != 0
                || (new != 0 && new & self.on_soil(start) != 0)
            {
                for (start, bits) in piece {
                    self.known.entry(start).or_default().held |= bits;
                }
                return Vec::new();
            }
        }
        piece
    }

    fn light(&self, start: IVec2) -> u64 {
        word(&self.ground.fixed, &self.lost.fixed, start) & !self.anchors(start)
    }

    /// The anchors among 64 cells of a row. The world's edge counts as an anchor, so a beam that
    /// touches it does not come loose.
    fn anchors(&self, start: IVec2) -> u64 {
        let anchors = &self.ground.anchors;
        let inside =
            if anchors.covers(start) { bits_within(start.x, 0..anchors.size().x) } else { 0 };
        word(anchors, &self.lost.anchors, start) | !inside
    }

    fn on_soil(&self, start: IVec2) -> u64 {
        let mut on_bed = 0;
        let mut unbroken = u64::MAX;
        for below in (1..=BED_DEPTH).map(|depth| start - IVec2::Y * depth) {
            unbroken &= word(&self.ground.soil, &self.lost.soil, below);
            on_bed |= unbroken & self.anchors(below - IVec2::Y);
        }
        on_bed | unbroken
    }
}

/// The 64 cells of a mask from `start` on, together with those that it has lost.
fn word(mask: &CellMask, lost: &SparseMask, start: IVec2) -> u64 {
    mask.word(start) | lost.get(&start.to_array()).unwrap_or(&0)
}
