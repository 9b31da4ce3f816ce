//! Tells the player's worlds apart, so that each one that they have changed can be kept.

use bevy::prelude::*;

use super::{Edit, Snapshot};
use crate::scene::{Paint, Settings};

/// One world of the player's, from the moment that it is opened or started again until another
/// takes its place. An undo that brings the world back brings its `Work` back too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Work {
    pub id: WorkId,
    /// The greatest kind of change that the player has made to it.
    pub change: Change,
}

/// Identifies a [`Work`]. No two have the same id while the program runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct WorkId(pub(super) u64);

/// What a player has done to a world, from the least to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// They have only watched it.
    #[default]
    None,
    /// They have moved a slider, stirred it or lured its fish.
    Influenced,
    /// They have added, removed or moved something in it.
    Drawn,
}

/// A changed world as it was at the moment when another took its place.
pub(crate) struct LeftWork {
    pub work: Work,
    pub snapshot: Snapshot,
}

impl Edit {
    /// Whether it throws away so much of the world that what follows is another [`Work`].
    pub(super) fn discards_world(&self, world: &World) -> bool {
        let size = world.resource::<Settings>().size();
        match self {
            Self::Load(_) | Self::Reset(_) | Self::Resume(_) => true,
            Self::Resize(new_size) => new_size.cmplt(size).any(),
            Self::Clear(area) => area.contains(IVec2::ZERO) && area.contains(size.as_ivec2()),
            // An imported picture covers whatever was drawn there.
            Self::Paint(paint) => matches!(**paint, Paint::Map { .. }),
            _ => false,
        }
    }

    /// The kind of change that it counts as, in the [`Work`] that is on show afterwards.
    pub(super) fn change(&self, world: &World) -> Change {
        match self {
            _ if !self.changes_state(world.resource()) => Change::None,
            Self::Load(_) | Self::Reset(_) | Self::Resume(_) => Change::None,
            // Copying a link rounds the currents, and that alone must not add a world to My worlds.
            Self::RoundCurrents => Change::None,
            Self::Clear(_) if self.discards_world(world) => Change::None,
            Self::Configure(_) | Self::Population(_) => Change::Influenced,
            _ => Change::Drawn,
        }
    }
}
