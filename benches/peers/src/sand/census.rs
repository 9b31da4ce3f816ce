//! Sums up a world's cells, to show that a contender did the work that it was timed on.

use std::fmt;

use bevy::math::IVec2;

use crate::Outcome;

#[derive(Clone, Copy, PartialEq)]
pub struct Census {
    cells: usize,
    mean_height: f64,
}

impl Census {
    pub fn of(filled: impl Iterator<Item = IVec2>) -> Self {
        let (cells, heights) =
            filled.fold((0, 0), |(cells, heights), at| (cells + 1, heights + i64::from(at.y)));
        Self { cells, mean_height: heights as f64 / cells as f64 }
    }
}

impl fmt::Display for Census {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} cells at mean height {:.1}", self.cells, self.mean_height)
    }
}

/// What must become of the cells.
#[derive(Clone, Copy, Debug)]
pub enum Course {
    /// They are all kept, and their centre of mass sinks by a twentieth or more.
    Fall,
    /// They are all kept, and their centre of mass stays.
    Rest,
    /// More are added.
    Grow,
}

impl Course {
    pub fn check(self, start: Census, end: Census) -> Outcome {
        let kept = end.cells == start.cells;
        let drop = start.mean_height - end.mean_height;
        let holds = match self {
            Self::Fall => kept && drop > start.mean_height / 20.0,
            Self::Rest => kept && drop.abs() < 0.01,
            Self::Grow => end.cells > start.cells,
        };
        if holds { Ok(()) } else { Err(format!("{start} became {end}, not a {self:?}").into()) }
    }
}
