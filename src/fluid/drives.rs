//! What sets liquid and air moving from outside: jets, the player's stirrer, and pushes by fish.

use bevy::math::FloatPow;
use bevy::prelude::*;

use super::NODE;
use super::area::Area;
use super::currents::tile_of;
use super::solver::{Nodes, block_of};
use crate::algorithms::{TileMap, bits_within};

/// At the middle of the stirrer, the fluid takes on this share of the difference between their
/// velocities in a tick.
const STIRRER_GRIP: f32 = 0.5;

/// A rectangle in which liquid or air is held at a velocity, as a pump holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Jet {
    /// In cells, and inside the world. It includes its lower and left edges only.
    pub rect: IRect,
    /// The velocity that it drags the fluid towards, in cells a tick.
    pub velocity: Vec2,
}

/// This tick's jets. Devices add them before the fluid's phase, which empties the list at its end.
#[derive(Resource, Debug, Default)]
pub(crate) struct Jets(pub Vec<Jet>);

pub(super) fn forget_jets(mut jets: ResMut<Jets>) {
    jets.0.clear();
}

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
    /// A cell of the world.
    pub at: IVec2,
    /// In cells a tick.
    pub velocity: Vec2,
    /// The share of the difference in velocity that the liquid takes on, from 0 to 1.
    pub grip: f32,
}

/// This tick's pushes, by tile. Fish and then bodies add them, in an order that is the same in every run.
#[derive(Resource, Default)]
pub(crate) struct Pushes(pub(super) TileMap<Vec<Push>>);

impl Extend<Push> for Pushes {
    fn extend<I: IntoIterator<Item = Push>>(&mut self, pushes: I) {
        for push in pushes {
            self.0.get_or_insert_with(tile_of(push.at), Vec::new).push(push);
        }
    }
}

impl Pushes {
    pub(crate) fn clear(&mut self) {
        *self = Self::default();
    }

    pub(super) fn apply(&self, area: &Area, nodes: &mut Nodes) {
        for push in area.tiles.iter().filter_map(|&tile| self.0.get(tile)).flatten() {
            if area.node_at(push.at).is_some() {
                nodes.drag_towards(nodes.node_of(push.at - area.origin), push.velocity, push.grip);
            }
        }
    }
}

/// The jets and the stirrer of one tick, which act on liquid and on air alike.
#[derive(Clone, Copy)]
pub(super) struct Drives<'a> {
    pub jets: &'a [Jet],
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
        for jet in self.jets {
            for (node, _) in area.nodes_in(jet.rect) {
                nodes.hold(node, jet.velocity);
            }
            // In a pipe, a node may have its centre in the wall and its open cells in the jet. The
            // liquid would flow back through that.
            for (node, centre) in area.nodes_in(jet.rect.inflate(NODE as i32 / 2)) {
                let inside = cells_of_node_in(jet.rect, centre.as_ivec2() - NODE as i32 / 2);
                let is_mostly_inside = |&part: &usize| {
                    let open = nodes.open_part[part];
                    (open & inside).count_ones() > (open & !inside).count_ones()
                };
                let parts = nodes.parts_of(node).chain([node]);
                for part in parts.filter(is_mostly_inside).collect::<Vec<_>>() {
                    nodes.hold(part, jet.velocity);
                }
            }
        }
    }
}

/// A bit for each cell of the node at a corner that lies in a rectangle.
fn cells_of_node_in(rect: IRect, corner: IVec2) -> u16 {
    let row = |y: usize| {
        let is_inside = (rect.min.y..rect.max.y).contains(&(corner.y + y as i32));
        if is_inside { bits_within(corner.x, rect.min.x..rect.max.x) } else { 0 }
    };
    block_of(std::array::from_fn(row), 0)
}
