//! Edits as values: the one way in which anything outside the tick changes the world.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bevy::prelude::*;

use crate::flock::{self, Lure, Pointer, Region};
use crate::habitat;
use crate::sand::{Brush, Grid, HeldBrush, Spout, Sweep};
use crate::scene::{Scene, Settings};
use crate::sim::Clock;

/// A change that is made between two ticks, also while the world is paused.
#[derive(Clone, Debug)]
pub(crate) enum Edit {
    /// Starts a scene afresh.
    Load(Arc<Scene>),
    /// Puts other settings in force. The seed and the world's size wait for the next `Load`.
    Configure(Settings),
    /// Adds random fish or removes the newest until there are this many.
    Population(u32),
    /// Scatters fish over a disc, in flock units.
    AddFish {
        centre: Vec2,
        radius: f32,
        count: u32,
    },
    /// Removes the fish that a brush of this extent passes over.
    RemoveFish {
        from: IVec2,
        to: IVec2,
        extent: u32,
    },
    Stroke {
        brush: Brush,
        from: IVec2,
        to: IVec2,
    },
    /// Holds a brush down, so that it pours after every tick, or lifts it.
    HoldBrush(Option<(Brush, IVec2)>),
    /// Holds the cursor at a point, or lets it go.
    HoldLure(Option<Lure>),
}

/// Edits that wait for the next [`apply_queued`].
#[derive(Resource, Debug, Default)]
pub(crate) struct EditQueue(pub Vec<Edit>);

pub(crate) fn apply_queued(world: &mut World) {
    for edit in std::mem::take(&mut world.resource_mut::<EditQueue>().0) {
        edit.apply(world);
    }
}

impl Edit {
    pub(crate) fn apply(self, world: &mut World) {
        match self {
            Self::Load(scene) => scene.spawn(world),
            Self::Configure(mut settings) => {
                let fixed = world.resource::<Settings>().world;
                (settings.world.width, settings.world.height) = (fixed.width, fixed.height);
                settings.enforce(world);
                habitat::reconcile(world);
            }
            Self::Population(count) => {
                habitat::reconcile(world);
                flock::set_population(world, count as usize);
            }
            Self::AddFish { centre, radius, count } => {
                habitat::reconcile(world);
                flock::add_fish_around(world, centre, radius, count as usize);
            }
            Self::RemoveFish { from, to, extent } => {
                let region = *world.resource::<Region>();
                let swept = Sweep::new(from, to, extent, region.cells);
                flock::remove_fish_where(world, |_, position| {
                    swept.contains(region.cell_at(position))
                });
            }
            Self::Stroke { brush, from, to } => {
                let dice = world.resource::<Clock>().dice();
                brush.stroke(&mut world.resource_mut::<Grid>(), from, to, dice);
                habitat::reconcile(world);
            }
            Self::HoldBrush(held) => {
                world.insert_resource(HeldBrush(held.map(|(brush, at)| Spout {
                    brush,
                    at,
                    last_tick: None,
                })));
            }
            Self::HoldLure(lure) => world.insert_resource(Pointer(lure)),
        }
    }
}
