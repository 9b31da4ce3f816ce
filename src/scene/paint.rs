//! Fills the grid with the shapes and maps of a scene's `[[paint]]` entries.

use std::ops::Range;
use std::sync::Arc;

use bevy::prelude::*;

use super::Landscape;
use crate::algorithms::CellMask;
use crate::bodies;
use crate::sand::{Grid, Ink, MaterialId, Materials, Matter, places_of};
use crate::tick::Dice;

/// One `[[paint]]` entry of a scene.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub name: Option<Arc<str>>,
    pub paint: Arc<Paint>,
    /// Whether its solid cells start as bodies.
    pub is_loose: bool,
    /// Whether those bodies stay apart from the loose cells of other layers that they touch.
    pub is_separate: bool,
    /// The cell at which its body is pinned.
    pub pin: Option<IVec2>,
}

impl Layer {
    /// The name by which probes and events know its body, if it makes one.
    pub(super) fn body_name(&self) -> Option<&Arc<str>> {
        self.name.as_ref().filter(|_| self.is_loose)
    }
}

/// Paints some layers in order, and makes their bodies. Each needs dice of its own, or one sprinkle
/// would land exactly on an earlier one.
pub(super) fn lay<'a>(layers: impl Iterator<Item = (Dice, &'a Layer)> + Clone, world: &mut World) {
    let size = world.resource::<Grid>().size();
    world.resource_scope(|world, mut grid: Mut<Grid>| {
        grid.batch(|grid| {
            let materials = world.resource();
            layers.clone().for_each(|(dice, layer)| layer.paint.apply(grid, materials, dice));
        });
    });
    let mut joined = CellMask::new(size, false);
    for (dice, layer) in layers.clone() {
        let joins = layer.is_loose && !layer.is_separate;
        if joins || !joined.is_empty() {
            layer.paint.for_each_place(size, dice, |at| joined.set(at, joins));
        }
    }
    for (dice, layer) in layers.clone().filter(|(_, layer)| layer.is_separate) {
        let mut runs = Vec::new();
        layer.paint.for_each_place(size, dice, |at| bodies::add_to_runs(&mut runs, at));
        bodies::set_loose(world, runs, None);
    }
    if !joined.is_empty() {
        bodies::set_loose(world, joined.runs().collect(), None);
    }
    for (dice, layer) in layers {
        if let Some(at) = layer.pin {
            bodies::pin(world, at);
        }
        if let Some(name) = layer.body_name() {
            let mut places = Vec::new();
            layer.paint.for_each_place(size, dice, |at| places.push(at));
            bodies::give_name(world, name, &places);
        }
    }
}

/// Cells to lay down. Whatever falls outside the world is clipped.
#[derive(Clone, Debug)]
pub(crate) enum Paint {
    Fill {
        shape: Shape,
        ink: Ink,
    },
    /// `at` is the lower left corner, and the first row is the top one.
    Map {
        at: IVec2,
        rows: Vec<Vec<Option<MaterialId>>>,
    },
    /// It spans the whole world, and the dice decide its shapes.
    Landscape(Landscape),
}

impl Paint {
    /// Whether any of it lies in a world of this size.
    pub(super) fn reaches_into(&self, size: IVec2) -> bool {
        match self {
            Self::Fill { shape, .. } => shape.runs(size).any(|(_, run)| !run.is_empty()),
            Self::Landscape(_) => true,
            Self::Map { at, rows } => {
                let width = rows.iter().map(Vec::len).max().unwrap_or(0);
                let extent = IVec2::new(width as i32, rows.len() as i32);
                let world = IRect::from_corners(IVec2::ZERO, size);
                !IRect::from_corners(*at, at + extent).intersect(world).is_empty()
            }
        }
    }

    pub(super) fn has_solid(&self, materials: &Materials) -> bool {
        let is_solid = |id: &MaterialId| materials[*id].phase == Matter::Solid;
        match self {
            Self::Fill { ink: Ink::Cells { material, .. }, .. } => is_solid(material),
            Self::Fill { .. } => false,
            Self::Landscape(_) => true,
            Self::Map { rows, .. } => rows.iter().flatten().flatten().any(is_solid),
        }
    }

    /// Calls back with each cell that it paints in a world of this size.
    pub(crate) fn for_each_place(&self, size: IVec2, dice: Dice, found: impl FnMut(IVec2)) {
        match self {
            Self::Fill { shape, ink } => {
                places_of(shape.runs(size)).filter(|&at| ink.lands_on(at, dice)).for_each(found);
            }
            Self::Landscape(_) => places_of((0..size.y).map(|y| (y, 0..size.x))).for_each(found),
            Self::Map { at: corner, rows } => {
                let cells = (corner.y..).zip(rows.iter().rev()).flat_map(|(y, row)| {
                    (corner.x..).zip(row).map(move |(x, material)| (IVec2::new(x, y), material))
                });
                cells.filter(|(_, material)| material.is_some()).map(|(at, _)| at).for_each(found);
            }
        }
    }

    pub(crate) fn apply(&self, grid: &mut Grid, materials: &Materials, dice: Dice) {
        let size = grid.size();
        match self {
            Self::Fill { shape, ink } => {
                ink.apply(grid, places_of(shape.runs(size)), materials, dice);
            }
            Self::Landscape(landscape) => {
                for (nth, (shape, ink)) in
                    landscape.strokes(size, materials, dice).into_iter().enumerate()
                {
                    ink.apply(grid, places_of(shape.runs(size)), materials, dice.reroll(nth));
                }
            }
            Self::Map { at: corner, rows } => {
                let places = (corner.y..).zip(rows.iter().rev()).flat_map(|(y, row)| {
                    (corner.x..).take(row.len()).map(move |x| IVec2::new(x, y))
                });
                grid.change(places, |at, cell| {
                    let offset = (at - corner).as_usizevec2();
                    rows[rows.len() - 1 - offset.y][offset.x]
                        .map_or(cell, |material| materials.fresh(material, at, dice))
                });
            }
        }
    }
}

/// An area. A cell belongs to it if the cell's centre does.
#[derive(Clone, Debug)]
pub(crate) enum Shape {
    Rect(IRect),
    /// The ellipse that fills this rectangle.
    Ellipse(IRect),
    Polygon(Vec<IVec2>),
    /// A line through these cells, one cell thick, in which each cell shares an edge with the next.
    Line(Vec<IVec2>),
    /// Every other square of this side within a shape, starting with the one at the origin.
    Checks(Box<Shape>, i32),
}

impl Shape {
    /// The cells that it covers in a world of this size, as horizontal runs: a y and a range of x.
    pub(crate) fn runs(&self, world: IVec2) -> impl Iterator<Item = (i32, Range<i32>)> {
        let rows = self.rows();
        (rows.start.max(0)..rows.end.min(world.y)).flat_map(move |y| {
            self.runs_in_row(y, world.x)
                .into_iter()
                .map(move |run| (y, run.start.max(0)..run.end.min(world.x)))
        })
    }

    fn rows(&self) -> Range<i32> {
        match self {
            Self::Rect(bounds) | Self::Ellipse(bounds) => bounds.min.y..bounds.max.y,
            Self::Checks(shape, _) => shape.rows(),
            Self::Line(cells) => {
                let ys = cells.iter().map(|cell| cell.y);
                ys.clone().min().unwrap_or(0)..ys.max().unwrap_or(0) + 1
            }
            Self::Polygon(corners) => {
                let ys = corners.iter().map(|corner| corner.y);
                ys.clone().min().unwrap_or(0)..ys.max().unwrap_or(0)
            }
        }
    }

    fn runs_in_row(&self, y: i32, width: i32) -> Vec<Range<i32>> {
        let middle = f64::from(y) + 0.5;
        let run = |left: f64, right: f64| (left - 0.5).ceil() as i32..(right + 0.5).floor() as i32;
        match self {
            Self::Rect(bounds) => vec![run(bounds.min.x.into(), bounds.max.x.into())],
            Self::Ellipse(bounds) => {
                let radii = bounds.size().as_dvec2() / 2.0;
                let centre = bounds.min.as_dvec2() + radii;
                let height = (middle - centre.y) / radii.y;
                let half_width = radii.x * (1.0 - height * height).sqrt();
                vec![run(centre.x - half_width, centre.x + half_width)]
            }
            &Self::Checks(ref shape, side) => {
                let squares = |run: Range<i32>| {
                    let columns = run.start.max(0) / side..=run.end.min(width) / side;
                    let chosen = columns.filter(move |column| (column + y / side) % 2 == 0);
                    chosen.map(move |column| {
                        (column * side).max(run.start)..(column * side + side).min(run.end)
                    })
                };
                shape.runs_in_row(y, width).into_iter().flat_map(squares).collect()
            }
            Self::Line(cells) => {
                let legs =
                    cells.array_windows().filter(|[a, b]| a.y.min(b.y) <= y && y <= a.y.max(b.y));
                let run = |[a, b]: &[IVec2; 2]| {
                    // These are where the leg enters the row and where it leaves it.
                    let [enters, leaves] = [-0.5, 0.5].map(|edge| {
                        let share =
                            ((f64::from(y - a.y) + edge) / f64::from(b.y - a.y)).clamp(0.0, 1.0);
                        (f64::from(a.x) + share * f64::from(b.x - a.x) + 0.5).floor() as i32
                    });
                    enters.min(leaves)..enters.max(leaves) + 1
                };
                legs.map(run).collect()
            }
            Self::Polygon(corners) => {
                let edges = corners
                    .iter()
                    .zip(corners.iter().cycle().skip(1))
                    .map(|(a, b)| (a.as_dvec2(), b.as_dvec2()));
                let mut crossings: Vec<f64> = edges
                    .filter(|(a, b)| (a.y < middle) != (b.y < middle))
                    .map(|(a, b)| a.x + (b.x - a.x) * (middle - a.y) / (b.y - a.y))
                    .collect();
                crossings.sort_by(f64::total_cmp);
                crossings.chunks_exact(2).map(|pair| run(pair[0], pair[1])).collect()
            }
        }
    }
}
