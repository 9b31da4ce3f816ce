//! Landscapes that are made from a seed: `landscape = "coast"` in a `[[paint]]` entry.
//!
//! Each is a list of plain shapes, so it costs little at any size. Only exact arithmetic goes into it,
//! so a seed gives the same landscape on every platform.

mod caves;
mod coast;
mod river;
mod sketch;
#[cfg(test)]
mod tests;
mod volcano;

use bevy::prelude::*;

use super::Shape;
use super::setting::Named;
use crate::algorithms::smoothstep;
use crate::sand::{Ink, Materials};
use crate::tick::Dice;
use sketch::Sketch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Landscape {
    Coast,
    Caves,
    River,
    Volcano,
}

impl Named for Landscape {
    const NAMES: &[(&str, Self)] = &[
        ("coast", Self::Coast),
        ("caves", Self::Caves),
        ("river", Self::River),
        ("volcano", Self::Volcano),
    ];
}

impl Landscape {
    /// What to paint, in order, in a world of this size.
    pub(super) fn strokes(
        self,
        size: IVec2,
        materials: &Materials,
        dice: Dice,
    ) -> Vec<(Shape, Ink)> {
        let mut sketch = Sketch::new(size, materials, dice);
        match self {
            Self::Coast => coast::draw(&mut sketch),
            Self::Caves => caves::draw(&mut sketch),
            Self::River => river::draw(&mut sketch),
            Self::Volcano => volcano::draw(&mut sketch),
        }
        sketch.strokes
    }
}

/// A hump that is 1 at `middle`, and 0 from `reach` away.
fn hump(middle: f32, reach: f32, x: f32) -> f32 {
    1.0 - smoothstep(0.0, reach, (x - middle).abs())
}
