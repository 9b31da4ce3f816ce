//! Pause, speed, single steps, and the queue of edits, undos and rewinds. It draws nothing.

mod pace;
mod replay;
mod requests;
mod statistics;
#[cfg(test)]
mod tests;
mod transport;

use bevy::prelude::*;

use crate::api::simulation::PacedElsewhere;
use crate::edit::History;
pub(crate) use pace::{Pace, RunTicks, Ticked};
pub(crate) use replay::{Replayed, end_replay, start_replay};
pub(crate) use requests::{ApplyRequests, Requests, WorldReplaced, apply_requests};
pub(crate) use statistics::Statistics;
pub(crate) use transport::Playback;

/// Runs the ticks in place of `SimulationPlugin`. It needs the `Storage` resource for its clock.
pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<PacedElsewhere>()
        .init_resource::<History>()
        .add_plugins((transport::plugin, requests::plugin, pace::plugin))
        .init_resource::<Statistics>();
}
