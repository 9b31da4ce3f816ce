//! Bodies by name, for the probes that follow them and the events that push them.

use std::sync::Arc;

use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::body::{Body, SleepState};
use super::collection::Bodies;
use super::pose::{MAX_SPEED, Motion};
use crate::tick::{Checksum, Section};

/// Where a body is and how it moves.
pub(crate) struct BodyState {
    /// Its centre of mass, in cells from the world's lower left corner.
    pub position: Vec2,
    /// In degrees anticlockwise from how it was made, from -180 to 180.
    pub angle: f32,
    /// In cells a tick.
    pub velocity: Vec2,
    /// In degrees a tick.
    pub spin: f32,
}

impl Body {
    fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|own| **own == *name)
    }
}

impl Bodies {
    pub(crate) fn named(&self, name: &str) -> Option<BodyState> {
        let body = self.list.iter().find(|body| body.has_name(name))?;
        let motion = if body.is_asleep() { Motion::default() } else { body.motion };
        Some(BodyState {
            position: body.pose.position + 0.5,
            angle: body.pose.angle.to_degrees(),
            velocity: motion.velocity,
            spin: motion.spin.to_degrees(),
        })
    }

    /// A name of the body that has a cell at a place, if it has one.
    pub(crate) fn name_at(&self, at: IVec2) -> Option<&Arc<str>> {
        self.list[self.owner_of(at)?].names.first()
    }
}

/// Gives a name to the body that has the most of some places, and takes it from any other.
pub(crate) fn give_name(world: &mut World, name: &Arc<str>, places: &[IVec2]) {
    let places: HashSet<_> = places.iter().collect();
    let share = |body: &Body| body.footprint.places.iter().filter(|at| places.contains(at)).count();
    let list = &mut world.resource_mut::<Bodies>().into_inner().list;
    list.iter_mut().for_each(|body| body.names.retain(|own| own != name));
    if let Some(body) = list.iter_mut().max_by_key(|body| share(body)).filter(|it| share(it) > 0) {
        body.names.push(name.clone());
    }
}

/// Adds a velocity in cells a tick, and a spin in degrees a tick, to those of a body.
pub(crate) fn push(world: &mut World, name: &str, velocity: Vec2, spin: f32) {
    let mut bodies = world.resource_mut::<Bodies>();
    if let Some(body) = bodies.list.iter_mut().find(|body| body.has_name(name)) {
        let motion = Motion {
            velocity: body.motion.velocity + velocity,
            spin: body.motion.spin + spin.to_radians(),
        };
        body.motion = motion.limited(MAX_SPEED, body.radius());
        body.sleep = SleepState::default();
    }
}

/// Each name with the index of its body.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct NamesSection(Vec<(usize, Arc<str>)>);

impl Section for NamesSection {
    const TAG: &'static str = "body-names";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        let bodies = world.resource::<Bodies>().list.iter().enumerate();
        let names = bodies.flat_map(|(nth, it)| it.names.iter().map(move |it| (nth, it.clone())));
        Some(Self(names.collect())).filter(|section| !section.0.is_empty())
    }

    /// The bodies have been restored already.
    fn restore(section: Option<&Self>, world: &mut World) {
        let list = &mut world.resource_mut::<Bodies>().into_inner().list;
        list.iter_mut().for_each(|body| body.names.clear());
        for (nth, name) in section.iter().flat_map(|section| &section.0) {
            if let Some(body) = list.get_mut(*nth) {
                body.names.push(name.clone());
            }
        }
    }

    /// Naming a body for a probe must not change the checksum. A push by name shows in the body's motion.
    fn hash(_world: &World, _checksum: &mut Checksum) {}
}
