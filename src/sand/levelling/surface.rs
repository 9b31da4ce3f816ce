//! Finds where each pool can give up a cell (its sources) and where it can take one (its openings).

use std::cmp::Reverse;
use std::ops::Range;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use super::pools::Pools;
use super::run::{Run, overlapping};
use crate::algorithms::{Workers, bits_within, ones};
use crate::sand::patch::UP;
use crate::sand::row_bits::{Flag, LIGHT_LIQUID};
use crate::sand::{Air, Grid, Material, MaterialId, Materials, Matter, TILE};
use crate::tick::{Dice, Purpose};

/// *Head* is pressure, measured as a height of liquid. This much head equals one cell of the pool's
/// own liquid.
pub(super) const HEAD_PER_CELL: i32 = 256;

/// A stack of up to this many light grains, such as cork or duckweed, is buried if something heavier lies on
/// it. It then cannot rise, and only adds its weight to the cell below.
const BURIED_CRUMBS: i32 = 3;

/// With fewer segments of runs than this, waking a thread costs more than it saves.
const SEGMENTS_WORTH_THREADS: usize = 2000;

/// Names one surface of a pool. Cells move only between the sources and openings of one surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct SurfaceId {
    pub pool: u32,
    /// The air above it. A pool cannot be levelled between two bodies of air, which may press on it
    /// differently.
    pub air: Air,
    /// The lighter pool that lies on this surface, if any. The two level by exchanging cells.
    lighter_pool: Option<u32>,
}

impl SurfaceId {
    pub(super) fn is_interface(self) -> bool {
        self.lighter_pool.is_some()
    }
}

/// A cell that a pool could give up, or a place that it could fill.
#[derive(Clone, Copy, Debug)]
pub(super) struct SurfaceCell {
    pub surface: SurfaceId,
    pub liquid: MaterialId,
    pub at: IVec2,
    /// The material that is in this place now.
    pub holds: MaterialId,
    /// The height of the place, plus the weight of whatever floats on it, in units of
    /// [`HEAD_PER_CELL`].
    pub head: i32,
    /// For an opening in the side of a pool, the direction in which liquid squirts out: -1 or 1.
    /// Otherwise it is 0.
    pub outwards: i8,
    /// Breaks ties between equal heads: the lowest number is used first. Its upper half is a rank, and
    /// its lower half a lot, which is drawn only if the surface is uneven.
    order: u32,
}

impl SurfaceCell {
    pub(super) fn drains_into(&self, opening: &Self) -> bool {
        self.head > opening.head
    }
}

/// The sources, highest first, and the openings, lowest first, of every uneven surface.
///
/// Both lists are sorted by surface, and have the same surfaces.
#[derive(Default)]
pub(super) struct Surfaces {
    pub sources: Vec<SurfaceCell>,
    pub openings: Vec<SurfaceCell>,
    /// Whether anything floats on a pool. If so, a change far above the liquid can alter its head.
    pub has_floating_cover: bool,
}

impl Surfaces {
    pub(super) fn find(
        pools: &Pools,
        grid: &Grid,
        materials: &Materials,
        workers: Workers,
    ) -> Self {
        let first_liquid_is_light = materials[materials.first_liquid()].density <= LIGHT_LIQUID;
        let finder = |band| SurfaceFinder {
            found: Self::default(),
            pools,
            grid,
            materials,
            first_liquid_is_light,
            band,
            open_rows: 0,
            pool: 0,
        };
        let wet_bands = (0..pools.bands()).filter(|&band| !pools.wet_columns(band).is_empty());
        let mut finders: Vec<_> = wet_bands.map(finder).collect();
        let workers = workers.only_if(pools.segments() >= SEGMENTS_WORTH_THREADS);
        workers.for_each(finders.iter_mut(), SurfaceFinder::search_exposed);
        // A buried run has no opening, and its cells matter as sources only if they have more head than
        // one. Such runs are therefore searched second, and only from about the lowest opening upwards.
        let openings = finders.iter().flat_map(|it| &it.found.openings);
        if let Some(lowest) = openings.map(|it| it.head).min() {
            let reaches_above = |it: &&mut SurfaceFinder| !it.rows_above(lowest).is_empty();
            let above: Vec<_> = finders.iter_mut().filter(reaches_above).collect();
            workers.for_each(above.into_iter(), |finder| finder.search_buried(lowest));
        }

        let mut all = Self::default();
        for SurfaceFinder { found, .. } in finders {
            all.sources.extend(found.sources);
            all.openings.extend(found.openings);
            all.has_floating_cover |= found.has_floating_cover;
        }
        all
    }

    /// Keeps only the uneven surfaces, and puts their cells in order.
    pub(super) fn sort_uneven(&mut self, dice: Dice) {
        self.keep_uneven();
        for cell in self.sources.iter_mut().chain(&mut self.openings) {
            cell.order |= u32::from(dice.roll_at(Purpose::PARTNER, cell.at) as u16);
        }
        // The key leaves no ties, so that every standard library's unstable sort gives the same
        // order.
        self.sources
            .sort_unstable_by_key(|it| (it.surface, Reverse(it.head), it.order, it.at.y, it.at.x));
        self.openings.sort_by_key(|it| (it.surface, it.head, it.order));
    }

    /// Drops the sources that lie above no opening, and the openings that lie below no source.
    pub(super) fn keep_uneven(&mut self) {
        let lowest = extreme_heads(&self.openings, i32::min);
        retain_by_head(&mut self.sources, &lowest, |source, lowest| source > lowest);
        let highest = extreme_heads(&self.sources, i32::max);
        retain_by_head(&mut self.openings, &highest, |opening, highest| highest > opening);
    }
}

/// The head that `pick` chooses among the cells of each surface. The cells of one surface mostly
/// follow each other, and then take a single look-up.
fn extreme_heads(cells: &[SurfaceCell], pick: impl Fn(i32, i32) -> i32) -> HashMap<SurfaceId, i32> {
    let mut heads = HashMap::default();
    for cells in cells.chunk_by(|a, b| a.surface == b.surface) {
        let head = heads.entry(cells[0].surface).or_insert(cells[0].head);
        *head = cells.iter().map(|cell| cell.head).fold(*head, &pick);
    }
    heads
}

/// Keeps the cells whose surface has one of `heads`, and whose own head passes a test against that.
fn retain_by_head(
    cells: &mut Vec<SurfaceCell>,
    heads: &HashMap<SurfaceId, i32>,
    passes: impl Fn(i32, i32) -> bool,
) {
    let mut last = None;
    cells.retain(|cell| {
        last.take_if(|(surface, _)| *surface != cell.surface);
        let (_, head) = last.get_or_insert_with(|| (cell.surface, heads.get(&cell.surface)));
        head.is_some_and(|&head| passes(cell.head, head))
    });
}

/// Whether a powder or a liquid rides on a liquid, rising and sinking with its surface.
pub(super) fn floats(material: &Material, on: &Material) -> bool {
    material.phase.is_loose() && material.density < on.density
}

/// The runs of a row to search. One is *buried* if none of its cells is exposed.
#[derive(Clone, Copy, PartialEq)]
enum Runs {
    Exposed,
    Buried,
    All,
}

/// Collects the sources and openings in one band of rows.
struct SurfaceFinder<'a> {
    found: Surfaces,
    pools: &'a Pools,
    grid: &'a Grid,
    materials: &'a Materials,
    /// Whether the first liquid is no denser than [`LIGHT_LIQUID`]. Only then can the masks of a
    /// row tell that it is buried.
    first_liquid_is_light: bool,
    band: usize,
    /// See [`Self::find_open_rows`].
    open_rows: u64,
    /// The pool of the run that is being searched.
    pool: u32,
}

impl SurfaceFinder<'_> {
    fn search_exposed(&mut self) {
        self.open_rows = self.find_open_rows();
        for row in ones(self.open_rows) {
            self.search_row((self.band * TILE) as i32 + row, Runs::Exposed);
        }
    }

    /// Searches the runs that [`Self::search_exposed`] has left out, where they may drain into an opening.
    fn search_buried(&mut self, lowest_opening: i32) {
        for y in self.rows_above(lowest_opening) {
            let is_open = self.open_rows >> (y as usize % TILE) & 1 == 1;
            self.search_row(y, if is_open { Runs::Buried } else { Runs::All });
        }
    }

    /// The rows of the band whose buried cells may have more head than the lowest opening. The weight of
    /// crumbs adds to a cell's head, so they start a little below it.
    fn rows_above(&self, lowest_opening: i32) -> Range<i32> {
        let bottom = (self.band * TILE) as i32;
        bottom.max(lowest_opening / HEAD_PER_CELL + 1 - BURIED_CRUMBS)..bottom + TILE as i32
    }

    fn search_row(&mut self, y: i32, wanted: Runs) {
        let [runs, upper] = [y, y + 1].map(|y| self.pools.row(y, self.grid, self.materials));
        // Neighbouring runs often lie in one column, so the last column's exposed cells are
        // remembered.
        let mut last_column = usize::MAX;
        let mut exposed = 0;
        for run in runs {
            let mut columns = run.xs.start as usize / TILE..=(run.xs.end - 1) as usize / TILE;
            let mut is_exposed = |column| {
                if last_column != column {
                    last_column = column;
                    exposed = self.exposed(column, y);
                }
                exposed & bits_within((column * TILE) as i32, run.xs.clone()) != 0
            };
            // A long run is taken to be exposed, because searching it is quicker than finding out.
            let mut is_buried = || {
                run.xs.len() <= TILE
                    && self.materials[run.liquid].density <= LIGHT_LIQUID
                    && !columns.any(&mut is_exposed)
            };
            if wanted == Runs::All || is_buried() == (wanted == Runs::Buried) {
                self.pool = self.pools.pool(y, run);
                self.search_run(run, y, upper);
            }
        }
    }

    /// A bit for each row of the band that has an exposed cell, or still liquid other than the first. Most
    /// rows of a lake have neither, also where sinking sand breaks them into many runs.
    fn find_open_rows(&self) -> u64 {
        if !self.first_liquid_is_light {
            return u64::MAX;
        }
        let mut open = 0;
        for &column in self.pools.wet_columns(self.band) {
            let corner = IVec2::new((column * TILE) as i32, (self.band * TILE) as i32);
            for (row, bits) in self.grid.tile_bits(corner).iter().enumerate() {
                let exposed =
                    bits.cells(Flag::InPool) & self.exposed(column, corner.y + row as i32);
                open |= u64::from(exposed | bits.cells(Flag::InOtherPool) != 0) << row;
            }
        }
        open
    }

    /// The *exposed* cells of a column's row: those that may have an empty cell beside them, or
    /// something lighter than water on top, other than [`BURIED_CRUMBS`].
    #[inline(always)]
    fn exposed(&self, column: usize, y: i32) -> u64 {
        let filled = |column: usize| {
            let is_inside = column < (self.grid.size().x as usize).div_ceil(TILE);
            if is_inside { self.grid.bits(column, y, Flag::Filled) } else { u64::MAX }
        };
        let own = filled(column);
        let left_is_filled = own << 1 | filled(column.wrapping_sub(1)) >> 63;
        let right_is_filled = own >> 1 | filled(column + 1) << 63;
        let is_flanked = left_is_filled & right_is_filled;
        let above = |height: i32, flag| self.grid.bits(column, y + height, flag);
        let mut is_covered = above(1, Flag::HoldsLiquid);
        let mut under_crumbs = !is_covered;
        for height in 1..=BURIED_CRUMBS {
            under_crumbs &= above(height, Flag::Firm) & !is_covered;
            if under_crumbs == 0 {
                break;
            }
            is_covered |= under_crumbs & above(height + 1, Flag::HoldsLiquid);
        }
        !(is_flanked & is_covered)
    }

    /// Finds a run's sources and openings. They lie beside its two ends, and along the parts of its
    /// top that its own pool does not cover.
    fn search_run(&mut self, run: &Run, y: i32, upper: &[Run]) {
        for (end, outwards) in [(run.xs.start, -1), (run.xs.end - 1, 1)] {
            let beside = IVec2::new(end + i32::from(outwards), y);
            if self.grid.get_or_wall(beside.with_x(end)).material == run.liquid
                && self.is_vacant(beside)
            {
                self.found
                    .openings
                    .push(SurfaceCell { outwards, ..self.surface_cell(run, beside, 0) });
            }
        }
        let mut x = run.xs.start;
        for above in overlapping(upper, &run.xs).filter(|above| above.liquid == run.liquid) {
            self.search_top(run, x..above.xs.start, y, upper);
            x = above.xs.end;
        }
        self.search_top(run, x..run.xs.end, y, upper);
    }

    /// Searches a stretch of a run that has none of its own pool on top.
    fn search_top(&mut self, run: &Run, xs: Range<i32>, y: i32, upper: &[Run]) {
        if xs.is_empty() {
            return;
        }
        // An end is *free* if something lighter lies beside it. A layer shrinks from its free ends
        // and grows from its closed ones, so that it stays in one piece.
        let ends = [xs.start - 1, xs.end];
        let is_free = ends.map(|x| {
            self.materials[self.grid.get_or_wall(IVec2::new(x, y)).material].density
                < self.materials[run.liquid].density
        });
        // A cell's rank is its distance from the nearest end. Ends of the wrong kind rank last.
        let from_ends = |x: i32, wants_free: bool| {
            let distance = |end: usize| {
                let penalty = if is_free[end] == wants_free { 0 } else { 0x8000 };
                x.abs_diff(ends[end]).min(0x7fff) + penalty
            };
            distance(0).min(distance(1))
        };
        for at in xs.map(|x| IVec2::new(x, y)) {
            if self.grid.get_or_wall(at).material != run.liquid
                || self.grid.get_or_wall(at + UP).material == run.liquid
            {
                continue;
            }
            let source = self.surface_cell(run, at, from_ends(at.x, true));
            let opening = self.surface_cell(run, at + UP, from_ends(at.x, false));
            let above = &self.materials[opening.holds];
            if !floats(above, &self.materials[run.liquid]) {
                // If the cell above is a liquid, it is a heavier one that is about to sink. This is
                // then no true surface.
                if above.phase != Matter::Liquid {
                    self.found.sources.push(source);
                }
                if self.is_vacant(opening.at) {
                    self.found.openings.push(opening);
                }
                continue;
            }
            self.found.has_floating_cover = true;
            if let Some((cover, has_room)) = self.cover(run, opening.at) {
                // The two heads are moved a cell apart, because the top of the cover is itself
                // level only to within a cell.
                let head = source.head + cover - HEAD_PER_CELL / 2;
                self.found.sources.push(SurfaceCell { head, ..source });
                if has_room {
                    let head = opening.head + cover + HEAD_PER_CELL / 2;
                    self.found.openings.push(SurfaceCell { head, ..opening });
                }
            }
            if let Some(lighter) = overlapping(upper, &(at.x..at.x + 1)).next() {
                let surface = SurfaceId {
                    pool: self.pool,
                    air: Air::Open,
                    lighter_pool: Some(self.pools.pool(y + 1, lighter)),
                };
                self.found.sources.push(SurfaceCell { surface, ..source });
                self.found.openings.push(SurfaceCell { surface, ..opening });
            }
        }
    }

    /// The head that is added by all that floats from a place upwards, and whether that has room to
    /// rise.
    ///
    /// `None` while any of it moves, or a liquid that is about to sink lies on top.
    fn cover(&self, run: &Run, from: IVec2) -> Option<(i32, bool)> {
        let liquid = &self.materials[run.liquid];
        let mut weight = 0.0;
        let mut at = from;
        loop {
            let cell = self.grid.get_or_wall(at);
            let material = &self.materials[cell.material];
            if !floats(material, liquid) {
                let head = (weight / liquid.density * HEAD_PER_CELL as f32) as i32;
                return (material.phase != Matter::Liquid).then_some((head, cell.is_empty()));
            }
            if cell.is_moving() {
                return None;
            }
            weight += material.density;
            at += UP;
        }
    }

    /// Whether a place is empty, and is not a pocket that liquid from above is about to fall into.
    fn is_vacant(&self, at: IVec2) -> bool {
        self.grid.get_or_wall(at).is_empty()
            && self.materials[self.grid.get_or_wall(at + UP).material].phase != Matter::Liquid
    }

    #[inline(always)]
    fn surface_cell(&self, run: &Run, at: IVec2, rank: u32) -> SurfaceCell {
        SurfaceCell {
            surface: SurfaceId { pool: self.pool, air: Air::Open, lighter_pool: None },
            liquid: run.liquid,
            at,
            holds: self.grid.get_or_wall(at).material,
            head: at.y * HEAD_PER_CELL,
            outwards: 0,
            order: rank << 16,
        }
    }
}
