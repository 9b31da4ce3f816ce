//! One body: its shape, its pose and motion, and the places of the grid that its cells are in.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::pieces::{bounds_of, centroid_of};
use super::placing::Swing;
use super::shape::Shape;
use super::sleep::Rest;
use super::solver::Bearing;
use crate::algorithms::rotation;
use crate::sand::{Grid, Material, Materials, Matter};
use crate::tick::SavedVec2;

/// The fastest that any point of a body moves, in cells a tick.
pub(super) const MAX_SPEED: f32 = 6.0;
/// A scene may give a solid no weight, but a body needs some.
const LEAST_DENSITY: f32 = 1.0;

/// Whether a cell of a material can be part of a body. Plants bend or break instead.
pub(super) fn is_rigid(material: &Material) -> bool {
    material.phase == Matter::Solid && material.withers_to().is_none()
}

/// Lengths are in cells, with whole coordinates at a cell's centre, and angles in radians.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Body {
    #[serde(with = "super::saved::shape")]
    pub shape: Arc<Shape>,
    #[serde(with = "super::saved::footprint")]
    pub footprint: Footprint,
    /// The angle at which the footprint was laid. It follows the pose's in steps.
    pub laid_angle: f32,
    /// How its cells have lately stepped up and down, and to and fro.
    pub heave: Swing,
    pub roll: Swing,
    pub pose: Pose,
    pub motion: Motion,
    pub mass: Mass,
    pub pin: Option<Tie>,
    /// Where the player holds it.
    pub grip: Option<Tie>,
    pub rest: Rest,
    /// The solver starts from these, or a tall stack would sag before it found them again.
    pub bearings: Vec<Bearing>,
}

/// Where a body's cells are in the grid.
#[derive(Clone, Debug)]
pub(super) struct Footprint {
    /// In the order of the shape's cells.
    pub places: Vec<IVec2>,
    pub bounds: IRect,
    pub centroid: Vec2,
}

impl Footprint {
    pub(super) fn new(places: Vec<IVec2>) -> Self {
        Self { bounds: bounds_of(&places), centroid: centroid_of(&places), places }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pose {
    /// Of the centre of mass.
    #[serde(with = "SavedVec2")]
    pub position: Vec2,
    /// Anticlockwise, from -π to π.
    pub angle: f32,
}

impl Pose {
    pub(super) fn rotation(self) -> Vec2 {
        rotation(self.angle.to_degrees())
    }
}

/// The same angle, from -π to π.
pub(super) fn wrapped(angle: f32) -> f32 {
    use std::f32::consts::{PI, TAU};
    if angle.abs() <= PI { angle } else { angle - TAU.copysign(angle) }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Motion {
    #[serde(with = "SavedVec2")]
    pub velocity: Vec2,
    pub spin: f32,
}

impl Motion {
    /// The velocity of the point at an offset from the centre of mass.
    pub(super) fn at(self, arm: Vec2) -> Vec2 {
        self.velocity + arm.perp() * self.spin
    }

    /// No point within a radius of the centre of mass is faster.
    pub(super) fn top_speed(self, radius: f32) -> f32 {
        self.velocity.length() + self.spin.abs() * radius
    }

    pub(super) fn limited(self, top_speed: f32, radius: f32) -> Self {
        let share = (top_speed / self.top_speed(radius)).min(1.0);
        Self { velocity: self.velocity * share, spin: self.spin * share }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mass {
    /// The sum of its cells' densities.
    pub total: f32,
    /// In the shape's frame.
    #[serde(with = "SavedVec2")]
    pub centre: Vec2,
    /// The moment of inertia about that centre.
    pub inertia: f32,
}

impl Mass {
    /// Of the cells of a shape, whose materials are read at their places in the grid.
    pub(super) fn of(
        cells: &[IVec2],
        places: &[IVec2],
        grid: &Grid,
        materials: &Materials,
    ) -> Self {
        let mut total = 0.0;
        let mut moment = bevy::math::DVec2::ZERO;
        let mut second_moment = 0.0;
        for (cell, &place) in cells.iter().zip(places) {
            let material = grid.get(place).unwrap_or_default().material;
            let density = f64::from(materials[material].density.max(LEAST_DENSITY));
            total += density;
            moment += cell.as_dvec2() * density;
            second_moment += cell.as_dvec2().length_squared() * density;
        }
        let centre = moment / total;
        // A unit square about its own middle adds a sixth.
        let inertia = second_moment - total * centre.length_squared() + total / 6.0;
        Self { total: total as f32, centre: centre.as_vec2(), inertia: inertia as f32 }
    }
}

/// Holds a point of a body at a point of the world, and lets it turn about that.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Tie {
    /// In the shape's frame.
    #[serde(with = "SavedVec2")]
    pub on_body: Vec2,
    #[serde(with = "SavedVec2")]
    pub at: Vec2,
}

impl Body {
    /// A body at rest, of the cells in these places.
    pub(super) fn new(places: Vec<IVec2>, grid: &Grid, materials: &Materials) -> Self {
        let middle = bounds_of(&places).center();
        let cells: Vec<_> = places.iter().map(|place| place - middle).collect();
        let mass = Mass::of(&cells, &places, grid, materials);
        Self {
            shape: Shape::new(cells).into(),
            footprint: Footprint::new(places),
            laid_angle: 0.0,
            heave: Swing::default(),
            roll: Swing::default(),
            pose: Pose { position: middle.as_vec2() + mass.centre, angle: 0.0 },
            motion: Motion::default(),
            mass,
            pin: None,
            grip: None,
            rest: Rest::default(),
            bearings: Vec::new(),
        }
    }

    /// A body that goes on as this one would, with other cells in this one's frame.
    pub(super) fn reshaped(
        &self,
        mut cells: Vec<IVec2>,
        places: Vec<IVec2>,
        grid: &Grid,
        materials: &Materials,
    ) -> Self {
        let middle = bounds_of(&cells).center();
        cells.iter_mut().for_each(|cell| *cell -= middle);
        let mass = Mass::of(&cells, &places, grid, materials);
        let arm = self.arm_to(middle.as_vec2() + mass.centre);
        let recentred = |tie: Tie| Tie { on_body: tie.on_body - middle.as_vec2(), ..tie };
        Self {
            shape: Shape::new(cells).into(),
            footprint: Footprint::new(places),
            pose: Pose { position: self.pose.position + arm, ..self.pose },
            motion: Motion { velocity: self.motion.at(arm), ..self.motion },
            mass,
            pin: self.pin.map(recentred),
            grip: self.grip.map(recentred),
            rest: Rest::default(),
            bearings: Vec::new(),
            ..*self
        }
    }

    /// No point of it is further than this from its centre of mass.
    pub(super) fn radius(&self) -> f32 {
        self.shape.radius + self.mass.centre.length()
    }

    /// The offset from its centre of mass to a point of its shape, in the world's frame.
    pub(super) fn arm_to(&self, on_body: Vec2) -> Vec2 {
        self.pose.rotation().rotate(on_body - self.mass.centre)
    }

    /// Ties the point of it that is now at a point of the world.
    pub(super) fn tie_at(&self, at: Vec2) -> Tie {
        let undo = self.pose.rotation() * Vec2::new(1.0, -1.0);
        Tie { on_body: self.mass.centre + undo.rotate(at - self.pose.position), at }
    }

    /// How far its pose is ahead of its cells.
    pub(super) fn lead(&self) -> Vec2 {
        self.pose.position + self.arm_to(self.shape.centroid) - self.footprint.centroid
    }
}
