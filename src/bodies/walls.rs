//! How much a fixed wall bears, and the pieces that break out of it when that is too little.

use bevy::prelude::*;

use super::collection::Bodies;
use super::ground::Ground;
use super::pieces::add_to_runs;
use crate::sand::{Grid, Materials};

/// A wall that is thicker than this many cells counts as solid ground, and never breaks.
const THICKEST: i32 = 16;
/// A wall counts as held at this distance from any point, in cells, if nothing holds it sooner.
const LONGEST_ARM: i32 = 32;
/// The least width of a piece that breaks out, in cells.
const NARROWEST_PIECE: i32 = 4;

/// The way straight through a fixed wall that can break.
#[derive(Clone, Copy)]
pub(super) struct Wall {
    /// Its first cell, and the step from there to the next.
    start: IVec2,
    inwards: IVec2,
    pub thickness: i32,
    /// The sum of its cells' `strength`.
    pub strength: f32,
}

impl Wall {
    /// `None` unless every cell on the way can break, and nothing firm backs the last one.
    pub(super) fn at(
        start: IVec2,
        inwards: IVec2,
        grid: &Grid,
        ground: &Ground,
        materials: &Materials,
    ) -> Option<Self> {
        let mut wall = Self { start, inwards, thickness: 0, strength: 0.0 };
        while wall.thickness <= THICKEST {
            let material = &materials[grid.get(wall.behind())?.material];
            if !ground.fixed.contains(wall.behind()) {
                return (wall.thickness > 0 && !material.phase.is_firm()).then_some(wall);
            }
            if material.strength == 0.0 {
                return None;
            }
            wall.strength += material.strength;
            wall.thickness += 1;
        }
        None
    }

    /// The first place on its far side.
    pub(super) fn behind(self) -> IVec2 {
        self.start + self.inwards * self.thickness
    }

    /// The distances along the wall, each way, to where something backs it or it stops being one
    /// that can break.
    pub(super) fn arms(self, grid: &Grid, materials: &Materials) -> [f32; 2] {
        let material = |at| grid.get(at).map(|cell| &materials[cell.material]);
        let holds = |offset: IVec2| {
            material(self.behind() + offset).is_none_or(|it| it.phase.is_firm())
                || material(self.start + offset)
                    .is_none_or(|it| it.phase.is_firm() && it.strength == 0.0)
        };
        [self.inwards.perp(), -self.inwards.perp()]
            .map(|way| (1..LONGEST_ARM).find(|&far| holds(way * far)).unwrap_or(LONGEST_ARM) as f32)
    }

    /// A hole through the wall that is `width` cells wide, and has its middle abreast of a point.
    pub(super) fn breach(self, abreast_of: Vec2, width: f32) -> Breach {
        let along = self.inwards.perp();
        let middle = along.as_vec2().dot(abreast_of - self.start.as_vec2());
        let [first, last] =
            [middle - width / 2.0, middle + width / 2.0].map(|it| it.round() as i32);
        Breach { wall: self, ends: [first.clamp(-LONGEST_ARM, 0), last.clamp(0, LONGEST_ARM)] }
    }
}

/// A stretch of a fixed wall that gives way.
#[derive(Clone, Copy)]
pub(super) struct Breach {
    wall: Wall,
    /// Its first and its last cell, as distances along the wall.
    ends: [i32; 2],
}

impl Breach {
    /// Sets the stretch loose, in pieces whose sides are parallel so that they can be pushed out.
    pub(super) fn open(
        self,
        bodies: &mut Bodies,
        grid: &mut Grid,
        ground: &Ground,
        materials: &Materials,
    ) {
        let Wall { start, inwards, thickness, .. } = self.wall;
        let distances: Vec<_> = (self.ends[0]..=self.ends[1]).collect();
        for piece in distances.chunks(thickness.max(NARROWEST_PIECE) as usize) {
            let mut runs = Vec::new();
            for &distance in piece {
                // A wall that is slanted or curved lies nearer or further here, by up to this distance.
                let depths = -distance.abs()..=distance.abs();
                let faces = depths.map(|depth| start + inwards.perp() * distance + inwards * depth);
                let wall = faces
                    .filter(|&at| !ground.fixed.contains(at - inwards))
                    .filter_map(|at| Wall::at(at, inwards, grid, ground, materials))
                    .min_by_key(|wall| (wall.start - start).dot(inwards).abs());
                let cells = wall
                    .into_iter()
                    .flat_map(|it| (0..it.thickness).map(move |depth| it.start + inwards * depth));
                cells
                    .filter(|&at| !bodies.owned.contains(at))
                    .for_each(|at| add_to_runs(&mut runs, at));
            }
            bodies.loosen(runs, grid, materials);
        }
    }
}
