//! Finds the connected bodies of still liquid, as runs of cells within rows.

use std::ops::Range;

use bevy::prelude::*;

use crate::sand::{Cell, Grid, MaterialId, Materials, Matter, TILE};

/// Neighbouring cells of one row that belong to one liquid.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub xs: Range<i32>,
    pub liquid: MaterialId,
    /// Shared by all runs that are connected through cells' edges.
    pub body: u32,
}

/// The runs of a grid. Only rows of changed tiles are read again.
#[derive(Default)]
pub(super) struct Bodies {
    revision: u64,
    rows: Vec<Vec<Run>>,
    /// For each row of tiles, whether each tile holds any liquid.
    wet_tiles: Vec<Vec<bool>>,
    runs: usize,
}

impl Bodies {
    pub(super) fn is_empty(&self) -> bool {
        self.runs == 0
    }

    /// Bottom row first, and left to right within each.
    pub(super) fn rows(&self) -> &[Vec<Run>] {
        &self.rows
    }

    /// Catches up with the grid, and returns whether any cell had changed.
    pub(super) fn update(&mut self, grid: &Grid, materials: &Materials) -> bool {
        if self.revision == grid.revision() {
            return false;
        }
        let tiles = grid.size().as_uvec2().map(|side| side.div_ceil(TILE as u32));
        if grid.was_reset_since(self.revision) {
            self.rows = vec![Vec::new(); grid.size().y as usize];
            self.wet_tiles = vec![vec![false; tiles.x as usize]; tiles.y as usize];
            self.runs = 0;
        }
        // A water plant lets its water through, or a stem would dam a lake.
        let carries = materials.tabulate(|id, material| match material.phase {
            Matter::Liquid => id,
            _ => materials.liquid_around(material).unwrap_or_default(),
        });
        let is_liquid = materials.tabulate(|_, material| material.phase == Matter::Liquid);
        let liquid_of = |cell: &Cell| {
            let is_in_flight = is_liquid[cell.material.index()] & cell.is_moving();
            if is_in_flight { MaterialId::EMPTY } else { carries[cell.material.index()] }
        };

        let mut stale = vec![false; tiles.y as usize];
        for (corner, cells) in grid.tiles_changed_since(self.revision) {
            let (column, band) = (corner.x as usize / TILE, corner.y as usize / TILE);
            let is_wet =
                cells.iter().any(|cell| carries[cell.material.index()] != MaterialId::EMPTY);
            stale[band] |= is_wet | std::mem::replace(&mut self.wet_tiles[band][column], is_wet);
        }
        for (y, runs) in self.rows.iter_mut().enumerate().filter(|(y, _)| stale[y / TILE]) {
            runs.clear();
            for (column, _) in
                self.wet_tiles[y / TILE].iter().enumerate().filter(|(_, is_wet)| **is_wet)
            {
                let start = IVec2::new((column * TILE) as i32, y as i32);
                add_runs(runs, start.x, grid.span(start), liquid_of);
            }
        }
        if stale.contains(&true) {
            self.connect();
        }
        self.revision = grid.revision();
        true
    }

    /// Union-find over the runs.
    fn connect(&mut self) {
        let mut parents = Vec::with_capacity(self.runs);
        for run in self.rows.iter_mut().flatten() {
            run.body = parents.len() as u32;
            parents.push(run.body);
        }
        self.runs = parents.len();
        for [lower, upper] in self.rows.array_windows() {
            for run in lower {
                for above in overlapping(upper, &run.xs).filter(|above| above.liquid == run.liquid)
                {
                    let (a, b) = (root(&mut parents, run.body), root(&mut parents, above.body));
                    parents[a.max(b) as usize] = a.min(b);
                }
            }
        }
        for run in self.rows.iter_mut().flatten() {
            run.body = root(&mut parents, run.body);
        }
    }
}

fn add_runs(
    runs: &mut Vec<Run>,
    mut x: i32,
    mut cells: &[Cell],
    liquid_of: impl Fn(&Cell) -> MaterialId,
) {
    let are_alike = Cell::are_alike(cells);
    while let Some(liquid) = cells.first().map(&liquid_of) {
        let length = if are_alike {
            cells.len()
        } else {
            cells.iter().take_while(|cell| liquid_of(cell) == liquid).count()
        };
        let xs = x..x + length as i32;
        (x, cells) = (xs.end, &cells[length..]);
        match runs.last_mut() {
            Some(last) if last.liquid == liquid && last.xs.end == xs.start => last.xs.end = xs.end,
            _ if liquid != MaterialId::EMPTY => runs.push(Run { xs, liquid, body: 0 }),
            _ => {}
        }
    }
}

/// The runs of a row that share an x with a range.
pub(super) fn overlapping<'a>(
    row: &'a [Run],
    xs: &Range<i32>,
) -> impl Iterator<Item = &'a Run> + use<'a> {
    let end = xs.end;
    row[row.partition_point(|run| run.xs.end <= xs.start)..]
        .iter()
        .take_while(move |run| run.xs.start < end)
}

fn root(parents: &mut [u32], mut run: u32) -> u32 {
    while parents[run as usize] != run {
        parents[run as usize] = parents[parents[run as usize] as usize];
        run = parents[run as usize];
    }
    run
}
