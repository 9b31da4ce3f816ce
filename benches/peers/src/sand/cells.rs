//! Hands Shoal's cells to the peer, as a map of symbols.

use std::fs;
use std::path::Path;

use bevy::math::IVec2;
use shoal::{Simulation, bindings::peers};

use crate::Outcome;

const FILE: &str = "cells";
pub const EMPTY: u8 = b'.';

pub struct Cells {
    /// Bottom row first.
    rows: Vec<Vec<u8>>,
}

impl Cells {
    pub fn write(simulation: &Simulation, folder: &Path) -> Outcome {
        Ok(fs::write(folder.join(FILE), peers::cell_map(simulation))?)
    }

    pub fn read(folder: &Path) -> Outcome<Self> {
        Ok(Self::parse(&fs::read_to_string(folder.join(FILE))?))
    }

    pub fn of(simulation: &Simulation) -> Self {
        Self::parse(&peers::cell_map(simulation))
    }

    fn parse(map: &str) -> Self {
        Self { rows: map.lines().rev().map(Into::into).collect() }
    }

    pub fn size(&self) -> IVec2 {
        IVec2::new(self.rows.first().map_or(0, Vec::len) as i32, self.rows.len() as i32)
    }

    pub fn get(&self, at: IVec2) -> Option<u8> {
        self.rows.get(usize::try_from(at.y).ok()?)?.get(usize::try_from(at.x).ok()?).copied()
    }

    /// The cells that are not empty, by rows from the bottom.
    pub fn filled(&self) -> impl Iterator<Item = (IVec2, u8)> {
        let rows = (0..).zip(&self.rows);
        rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &symbol)| (IVec2::new(x, y), symbol)))
            .filter(|&(_, symbol)| symbol != EMPTY)
    }
}
