//! Finds the pieces of wood, ice and the like that have just lost their last hold.
//!
//! A piece that never had one was drawn in mid-air, and stays there. Pieces are followed a word of
//! 64 cells at a time, because a burning one is followed again in every tick.

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::ground::{Ground, Losses, Words};
use super::pieces::Run;
use crate::algorithms::{CellMask, bits_within, ones, runs_in, runs_through};
use crate::sand::TILE;

/// Powder is the ground if it is this deep, or lies on an anchor. Less may be falling past.
const BED_DEPTH: i32 = 3;

/// Some cells of a row, as the bits of a word that starts at a place.
type Word = (IVec2, u64);

/// The cells of every light piece that was held before some losses, and is not held now.
pub(super) fn come_loose(ground: &Ground, losses: &Losses) -> Vec<Run> {
    let words = |lost: &Words| {
        lost.iter().map(|(&start, &bits)| (start.into(), bits)).collect::<Vec<Word>>()
    };
    let beside_solids = words(&losses.fixed).into_iter().flat_map(around);
    let on_soil = words(&losses.soil).into_iter().map(|(start, bits)| (start + IVec2::Y, bits));
    let no_losses = Losses::default();
    let mut now = Holds::new(ground, &no_losses);
    let mut before = Holds::new(ground, losses);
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

/// Some cells and the eight around each, the lower ones last.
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

/// What is known so far about which light cells are held.
struct Holds<'a> {
    ground: &'a Ground,
    /// These cells count as if they were still there.
    lost: &'a Losses,
    known: HashMap<IVec2, Known>,
}

#[derive(Clone, Copy, Default)]
struct Known {
    explored: u64,
    held: u64,
}

impl<'a> Holds<'a> {
    fn new(ground: &'a Ground, lost: &'a Losses) -> Self {
        Self { ground, lost, known: HashMap::new() }
    }

    fn holds(&mut self, (start, cell): Word) -> bool {
        self.explore((start, cell));
        self.known.get(&start).is_some_and(|known| known.held & cell != 0)
    }

    /// Returns the piece that a light cell is in, if it has no hold and has not been returned before.
    fn explore(&mut self, seed: Word) -> Vec<Word> {
        let mut piece = Vec::new();
        // Depth first and downwards first, which is where a hold most often is.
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

    /// What lies beyond the world's edge is one too.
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

fn word(mask: &CellMask, lost: &Words, start: IVec2) -> u64 {
    mask.word(start) | lost.get(&start.to_array()).unwrap_or(&0)
}
