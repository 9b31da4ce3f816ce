//! One body: its shape, its pose and motion, and the places of the grid that its cells are in.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::footprint::Footprint;
use super::hysteresis::Swing;
use super::pieces::bounds_of;
use super::pose::{Motion, Pose, wrapped};
use super::shape::Shape;
use crate::sand::{Grid, Material, Materials, Matter};
use crate::tick::SavedVec2;

/// A scene may give a solid no weight, but a body needs some.
const LEAST_DENSITY: f32 = 1.0;
/// A pin or a grab takes a body that is within this many cells.
pub(super) const REACH: i32 = 4;
/// A body sleeps after this many ticks in which no point of it has strayed by [`STRAY`] cells.
pub(super) const TICKS_TO_SLEEP: u8 = 120;
const STRAY: f32 = 0.3;

/// Whether a cell of a material can be part of a body. Plants bend or break instead.
pub(super) fn is_rigid(material: &Material) -> bool {
    material.phase == Matter::Solid && material.withers_to().is_none()
}

/// Lengths are in cells, with whole coordinates at a cell's centre, and angles in radians.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Body {
    pub shape: Arc<Shape>,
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

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Rest {
    /// How long it has stayed near `pose`.
    pub ticks: u8,
    pose: Pose,
    /// A hash of what lay round it when it last slept.
    pub neighbourhood: u64,
}

/// The force that a point of a body's outline bore in the last step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Bearing {
    /// Its index, and whether it touched the ground.
    pub point: (u32, bool),
    #[serde(with = "SavedVec2")]
    pub force: Vec2,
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

impl Tie {
    /// Whether a tool that is used at a cell would take hold of this pin.
    pub(super) fn is_near(self, at: IVec2) -> bool {
        self.at.distance(at.as_vec2()) <= REACH as f32
    }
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

    pub(super) fn is_asleep(&self) -> bool {
        self.rest.ticks >= TICKS_TO_SLEEP
    }

    /// Counts a tick in which it was free to move.
    pub(super) fn note_rest(&mut self) {
        let turned = wrapped(self.pose.angle - self.rest.pose.angle).abs();
        let strayed = self.pose.position.distance(self.rest.pose.position) + turned * self.radius();
        if strayed < STRAY && self.grip.is_none() {
            self.rest.ticks = self.rest.ticks.saturating_add(1).min(TICKS_TO_SLEEP);
        } else {
            self.rest = Rest { pose: self.pose, ..default() };
        }
    }
}
