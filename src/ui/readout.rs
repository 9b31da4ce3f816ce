//! What the panels show of the world, copied out once a frame.

use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

use super::Controls;
use super::overlay::Overlay;
use super::playback::{Figures, Pace};
use crate::flock::{self, Bestiary, FishId, FlockRules, Layout, Position, Velocity};
use crate::sand::{Cell, Grid};
use crate::sim::Clock;
use crate::view::{Pose, Stage};

#[derive(Clone, Debug, Default)]
pub(super) struct Readout {
    pub tick: u64,
    pub fish: u32,
    pub figures: Figures,
    pub search_grid: Layout,
    /// egui keeps the pointer's last place after it has left the window.
    pub pointer_has_left: bool,
    /// The most cells that this GPU can show along one side.
    pub largest_side: Option<u32>,
    /// The cell under the pointer.
    pub hovered: Option<Cell>,
    pub inspected: Option<Inspected>,
}

/// The fish that the overlay explains, in flock units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Inspected {
    pub place: Vec2,
    /// As they apply to its species.
    pub rules: FlockRules,
    pub forces: [Vec2; 5],
}

impl Readout {
    pub(super) fn take(world: &mut World, controls: &mut Controls) -> Self {
        let overlay = &mut controls.overlay;
        let fish = flock::population(world);
        Self {
            search_grid: Layout::new(world.resource(), world.resource(), world.resource(), fish),
            tick: world.resource::<Clock>().tick,
            fish: fish as u32,
            figures: world.resource::<Pace>().figures,
            pointer_has_left: world
                .query::<&Window>()
                .iter(world)
                .all(|window| window.cursor_position().is_none()),
            largest_side: world
                .get_resource::<RenderDevice>()
                .map(|gpu| gpu.limits().max_texture_dimension_2d),
            hovered: controls.hand.over.and_then(|at| world.resource::<Grid>().get(at)),
            inspected: overlay.shown.then(|| inspect(world, overlay)).flatten(),
        }
    }
}

/// The fish last picked or, if there is none, the one nearest to the middle.
fn inspect(world: &mut World, overlay: &mut Overlay) -> Option<Inspected> {
    let query = world.query::<(Entity, &FishId, &Position, &Velocity)>();
    let nearest_to = |point: Vec2| {
        let distance = |position: &Position| position.0.distance_squared(point);
        query.iter_manual(world).min_by(|a, b| distance(a.2).total_cmp(&distance(b.2)))
    };
    let (entity, id, position, velocity) = match overlay.pick_at.take() {
        Some(point) => nearest_to(point),
        None => query
            .iter_manual(world)
            .find(|(_, id, ..)| Some(**id) == overlay.fish)
            .or_else(|| nearest_to(world.resource::<flock::Region>().size / 2.0)),
    }?;
    overlay.fish = Some(*id);
    let rules = world.resource::<Bestiary>()[*world.get(entity)?].rules(world.resource());
    let place = Pose::place(
        *position,
        *velocity,
        world.resource::<FlockRules>().dt,
        world.resource::<Stage>(),
    );
    Some(Inspected { place, rules, forces: flock::forces_on(world, entity)? })
}
