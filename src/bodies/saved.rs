//! The bodies as a section of the world's state: how they are captured, restored and checked.

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::Body;
use super::collection::{Bodies, MAX_BODIES};
use super::edits::HeldGrab;
use super::footprint::FAR;
use super::pose::MAX_SPEED;
use super::shape::MAX_SIDE;
use crate::algorithms::CellMask;
use crate::sand::GridSize;
use crate::tick::Section;

/// Further than a body's pose ever strays from its cells, in cells.
const SLACK: f32 = 16.0;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct BodiesSection(Vec<Body>);

impl BodiesSection {
    /// The places of each body's cells, and the cell at which it is pinned.
    pub(crate) fn footprints(&self) -> impl Iterator<Item = (&[IVec2], Option<IVec2>)> {
        let pin = |body: &Body| body.pin.map(|pin| pin.at.round().as_ivec2());
        self.0.iter().map(move |body| (&body.footprint.places[..], pin(body)))
    }
}

impl Section for BodiesSection {
    const TAG: &'static str = "bodies";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let list = &world.resource::<Bodies>().list;
        (!list.is_empty()).then(|| Self(list.clone()))
    }

    /// Cells that a smaller world lacks are shed afterwards, like any that are lost.
    fn restore(section: Option<&Self>, world: &mut World) {
        let list = section.map(|section| section.0.clone()).unwrap_or_default();
        let mut owned = CellMask::new(world.resource::<GridSize>().0.as_ivec2(), false);
        list.iter().flat_map(|body| &body.footprint.places).for_each(|&at| owned.set(at, true));
        world.insert_resource(Bodies { list, owned, ..default() });
        world.insert_resource(HeldGrab::default());
    }

    fn check(&self, tables: &World) -> Result<(), &'static str> {
        let size = tables.resource::<GridSize>().0;
        let mut taken = HashSet::new();
        let mut places = self.0.iter().flat_map(|body| &body.footprint.places);
        let are_apart = places.all(|at| at.as_uvec2().cmplt(size).all() && taken.insert(at));
        if self.0.len() <= MAX_BODIES && are_apart && self.0.iter().all(is_possible) {
            Ok(())
        } else {
            Err("a body is out of range")
        }
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|body| size_of::<Body>() + size_of_val(&*body.footprint.places)).sum()
    }
}

/// Whether the rules could have made it. Every comparison fails for NaN.
fn is_possible(body: &Body) -> bool {
    let Body { shape, footprint, pose, mass, .. } = body;
    let is_angle = |angle: f32| angle.abs() <= 4.0;
    let is_near = |point: Vec2| point.length() <= FAR as f32;
    shape.cells.len() == footprint.places.len()
        && shape.cells.iter().collect::<HashSet<_>>().len() == shape.cells.len()
        && footprint.bounds.size().max_element() <= 2 * MAX_SIDE
        && body.bearings.iter().all(|bearing| bearing.force.length() <= 1e15)
        && is_angle(pose.angle)
        && is_angle(body.laid_angle)
        && (1.0..1e15).contains(&mass.total)
        && (0.1..1e25).contains(&mass.inertia)
        && mass.centre.length() <= shape.radius
        && body.lead().length() <= shape.radius + SLACK
        && body.motion.velocity.length() <= 4.0 * MAX_SPEED
        && body.motion.spin.abs() <= 4.0 * MAX_SPEED
        && [body.pin, body.grip]
            .into_iter()
            .flatten()
            .all(|it| is_near(it.at) && is_near(it.on_body))
}
