//! What sets liquid and air moving from outside: pumps, the player's stirrer, and pushes by fish.

use std::collections::BTreeMap;

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::area::Area;
use super::currents::{TileKey, tile_of};
use super::solver::Nodes;
use super::{MAX_SPEED, NODE};

/// At the middle of the stirrer, the fluid takes on this share of the difference between their
/// velocities in a tick.
const STIRRER_GRIP: f32 = 0.5;

/// One `[[pump]]`: it holds the liquid or air in a rectangle at a velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pump {
    /// In cells. It includes its lower and left edges only.
    pub rect: IRect,
    /// The velocity that it drags the fluid towards, in cells a tick.
    pub velocity: Vec2,
}

impl Pump {
    /// The part of it that a world of this size has, at no more than the greatest speed.
    pub(crate) fn within(self, world_size: IVec2) -> Option<Self> {
        let rect = self.rect.intersect(IRect::from_corners(IVec2::ZERO, world_size));
        let velocity = self.velocity.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
        (!rect.is_empty()).then_some(Self { rect, velocity })
    }
}

#[derive(Resource, Clone, Debug, Default)]
pub(crate) struct Pumps(pub Vec<Pump>);

/// A disc that drags liquid and air along. Its lengths are in cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stirrer {
    pub at: Vec2,
    pub radius: f32,
    /// The velocity of the thing that pushes, in cells a tick.
    pub velocity: Vec2,
}

impl Stirrer {
    /// The radius within which the stirrer acts. It is at least one and a half nodes, or it could
    /// miss the centres of them all.
    fn reach(self) -> f32 {
        self.radius.max(1.5 * NODE as f32)
    }

    pub(super) fn bounds(self) -> IRect {
        let rect = Rect::from_center_half_size(self.at, Vec2::splat(self.reach() + 1.0));
        rect.as_irect()
    }
}

/// The stirrer that the player is holding down.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub(crate) struct HeldStirrer(pub Option<Stirrer>);

/// The drag of a fish or of a body's face, which pulls the liquid of one node towards its own
/// velocity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    pub at: IVec2,
    /// In cells a tick.
    pub velocity: Vec2,
    /// The share of the difference in velocity that the liquid takes on, from 0 to 1.
    pub grip: f32,
}

/// This tick's pushes, by tile. Fish and then bodies add them, in an order that is the same in every run.
#[derive(Resource, Default)]
pub(crate) struct Pushes(pub(super) BTreeMap<TileKey, Vec<Push>>);

impl Extend<Push> for Pushes {
    fn extend<I: IntoIterator<Item = Push>>(&mut self, pushes: I) {
        for push in pushes {
            self.0.entry(tile_of(push.at)).or_default().push(push);
        }
    }
}

impl FromIterator<Push> for Pushes {
    fn from_iter<I: IntoIterator<Item = Push>>(pushes: I) -> Self {
        let mut by_tile = Self::default();
        by_tile.extend(pushes);
        by_tile
    }
}

impl Pushes {
    pub(super) fn apply(&self, area: &Area, nodes: &mut Nodes) {
        for push in area.tiles.iter().filter_map(|tile| self.0.get(tile)).flatten() {
            if let Some(node) = area.node_at(push.at) {
                nodes.drag_towards(node, push.velocity, push.grip);
            }
        }
    }
}

/// The pumps and the stirrer of one tick, which act on liquid and on air alike.
#[derive(Clone, Copy)]
pub(super) struct Drives<'a> {
    pub pumps: &'a [Pump],
    pub stirrer: Option<Stirrer>,
}

impl Drives<'_> {
    pub(super) fn apply(self, area: &Area, nodes: &mut Nodes) {
        if let Some(stirrer) = self.stirrer {
            for (node, centre) in area.nodes_in(stirrer.bounds()) {
                let share = centre.distance_squared(stirrer.at) / stirrer.reach().squared();
                nodes.drag_towards(node, stirrer.velocity, STIRRER_GRIP * (1.0 - share).max(0.0));
            }
        }
        for pump in self.pumps {
            for (node, _) in area.nodes_in(pump.rect) {
                nodes.hold(node, pump.velocity);
            }
        }
    }
}
