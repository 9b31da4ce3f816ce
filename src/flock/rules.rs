//! The flock's settings and the region that it swims in.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Boundary, Model};
use crate::tick::{SavedIVec2, SavedVec2};

/// How far a steering rule looks and how hard it pulls.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rule {
    pub radius: f32,
    pub weight: f32,
}

/// The `[flock]` table of a scene. Lengths are in flock units.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub(crate) struct FlockRules {
    pub model: Model,
    /// Whether Couzin's zones of orientation and attraction are one.
    pub merged_zones: bool,
    /// Random fish start within this distance of the middle; 0 is anywhere.
    pub start_radius: f32,
    /// Whether random fish are split among the species as exactly as their number allows.
    pub exact_shares: bool,
    /// A fish heeds only this many nearest others; 0 is all.
    pub nearest: u32,
    pub dt: f32,
    pub max_speed: f32,
    pub min_speed: f32,
    /// In degrees for each unit of time; infinite for no limit.
    pub max_turn: f32,
    /// The furthest that a heading swerves at random in a tick, in degrees.
    pub noise: f32,
    /// In degrees, centred on the heading.
    pub field_of_view: f32,
    pub boundary: Boundary,
    pub neighbours_wrap: bool,
    pub separation: Rule,
    pub alignment: Rule,
    pub cohesion: Rule,
    pub cursor: Rule,
    /// Where the cursor rests while no pointer holds it.
    pub cursor_at: Option<Vec2>,
    pub avoidance: Rule,
    pub chase: Rule,
    pub fear: Rule,
}

impl Default for FlockRules {
    /// The classic values.
    fn default() -> Self {
        Self {
            model: Model::Boids,
            merged_zones: false,
            start_radius: 0.0,
            exact_shares: false,
            nearest: 0,
            dt: 0.1,
            max_speed: 0.4,
            min_speed: 0.0,
            max_turn: f32::INFINITY,
            noise: 0.0,
            field_of_view: 360.0,
            boundary: Boundary::Wrap,
            neighbours_wrap: false,
            separation: Rule { radius: 0.2, weight: 1.0 },
            alignment: Rule { radius: 0.5, weight: 1.0 },
            cohesion: Rule { radius: 0.5, weight: 0.5 },
            cursor: Rule { radius: 2.0, weight: 1.5 },
            cursor_at: None,
            avoidance: Rule { radius: 0.8, weight: 3.0 },
            chase: Rule { radius: 5.0, weight: 0.6 },
            fear: Rule { radius: 1.6, weight: 3.0 },
        }
    }
}

impl FlockRules {
    /// The furthest that one fish sees another.
    pub(crate) fn sight(&self) -> f32 {
        self.separation.radius.max(self.alignment.radius).max(self.cohesion.radius)
    }

    /// Whether fish see each other across the edge, which only a wrapped edge allows.
    pub(crate) fn sees_across_edges(&self) -> bool {
        self.neighbours_wrap && self.boundary == Boundary::Wrap
    }
}

/// The rectangle that fish swim in, from the origin to `size`, edges included.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Region {
    /// In flock units.
    #[serde(with = "SavedVec2")]
    pub size: Vec2,
    /// The same rectangle in cells.
    #[serde(with = "SavedIVec2")]
    pub cells: IVec2,
    pub cells_per_unit: f32,
}

impl Region {
    pub(crate) fn new(cells: UVec2, cells_per_unit: f32) -> Self {
        Self { size: cells.as_vec2() / cells_per_unit, cells: cells.as_ivec2(), cells_per_unit }
    }

    #[inline]
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        (point.x >= 0.0) & (point.y >= 0.0) & (point.x <= self.size.x) & (point.y <= self.size.y)
    }

    /// The cell under a point of the region. The far edges belong to the last cells.
    #[inline]
    pub(crate) fn cell_at(&self, point: Vec2) -> IVec2 {
        (point * self.cells_per_unit).as_ivec2().min(self.cells - 1).max(IVec2::ZERO)
    }

    /// The point of this region that lies among the same cells as a point of another.
    pub(crate) fn same_place(&self, point: Vec2, other: &Self) -> Vec2 {
        (point * (other.cells_per_unit / self.cells_per_unit)).min(self.size)
    }

    /// Like [`Self::same_place`], but `None` if this region is smaller and does not have that cell.
    pub(crate) fn place_from(&self, point: Vec2, other: &Self) -> Option<Vec2> {
        other.cell_at(point).cmplt(self.cells).all().then(|| self.same_place(point, other))
    }

    pub(crate) fn centre_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) / self.cells_per_unit
    }
}
