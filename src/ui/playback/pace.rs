//! Runs the ticks that are due, within a share of each frame.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::statistics::Statistics;
use super::transport::Playback;
use super::{replay, requests};
use crate::edit::History;
use crate::flock::NeighbourPass;
use crate::scene::Settings;
use crate::tick::Clock;
use crate::ui::storage::Storage;

/// Ticks may take half of a frame's time, but no less than this and no more than `MAX_BUDGET`.
const MIN_BUDGET: Duration = Duration::from_millis(12);
const MAX_BUDGET: Duration = Duration::from_millis(100);
/// In a fast-forward they take four fifths of it, within these limits.
const FAST_FORWARD_BUDGET: [Duration; 2] = [Duration::from_millis(30), Duration::from_millis(250)];
/// It also ends a frame after this many ticks, so that it never relies on the clock alone.
const FAST_FORWARD_TICKS: u64 = 2000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pace>()
        .add_systems(FixedUpdate, run_due_tick)
        .add_systems(Update, (resume_or_step, run_up, end_frame).chain().in_set(RunTicks));
}

/// After this set in `Update`, the frame runs no more ticks.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RunTicks;

/// Triggered after each tick that is played, but not after those that a rewind replays.
#[derive(Event)]
pub(crate) struct Ticked;

/// How the ticks are keeping up with the frames.
#[derive(Resource, Default)]
pub(crate) struct Pace {
    /// How far behind the latest tick to draw, as a fraction of a tick. Fish are interpolated by
    /// it, so that they move smoothly.
    pub lag: f32,
    /// When this frame's time for ticks runs out. The frame's first tick sets it.
    deadline: Option<Instant>,
    /// Time spent so far on a tick that is not finished.
    unfinished: Duration,
    has_dropped_a_tick: bool,
}

/// Runs one tick that is due. A tick that does not fit in the frame is dropped and never made up
/// for, so the simulation slows down instead of falling behind.
fn run_due_tick(world: &mut World) {
    if !world.resource::<Playback>().is_paused && !try_tick(world) {
        world.resource_mut::<Pace>().has_dropped_a_tick = true;
    }
}

/// Continues an unfinished tick, even if no new one is due. While paused, it runs the single steps
/// that the player has asked for.
fn resume_or_step(world: &mut World) {
    let playback = *world.resource::<Playback>();
    if !playback.is_paused {
        world.resource_mut::<Playback>().steps = 0;
        if world.resource::<NeighbourPass>().is_under_way() {
            try_tick(world);
        }
    } else if playback.steps > 0 && try_tick(world) {
        // The requests that follow a tick may have cancelled the steps.
        let mut playback = world.resource_mut::<Playback>();
        playback.steps = playback.steps.saturating_sub(1);
    }
}

/// Fast-forwards, with all of the frame's time for ticks. It does so while the player asks for it,
/// until the scene's `view.run_up` tick, or until the tick that a link asks for.
fn run_up(world: &mut World) {
    let is_hurrying = |world: &World| {
        let playback = world.resource::<Playback>();
        let run_up = world.resource::<Settings>().view.run_up.into();
        !playback.is_paused
            && !playback.is_replaying()
            && (playback.is_fast_forwarding()
                || playback.last_tick.is_some()
                || world.resource::<Clock>().tick < run_up)
    };
    let is_endless = world.resource::<Playback>().is_fast_forwarding();
    for _ in 0..if is_endless { FAST_FORWARD_TICKS } else { u64::MAX } {
        if !(is_hurrying(world) && try_tick(world)) {
            break;
        }
    }
}

/// Works on a tick if the frame has time left, and says whether it finished.
fn try_tick(world: &mut World) -> bool {
    let tick = world.resource::<Clock>().tick;
    let mut playback = world.resource_mut::<Playback>();
    if playback.last_tick.take_if(|last| tick >= *last).is_some() {
        playback.is_paused = true;
        return false;
    }
    let frame = world.resource::<Time<Real>>().delta();
    let budget = if world.resource::<Playback>().is_fast_forwarding() {
        let [least, most] = FAST_FORWARD_BUDGET;
        (frame * 4 / 5).clamp(least, most)
    } else {
        (frame / 2).clamp(MIN_BUDGET, MAX_BUDGET)
    };
    let start = world.resource::<Storage>().now();
    let deadline = *world.resource_mut::<Pace>().deadline.get_or_insert(start + budget);
    if start >= deadline {
        return false;
    }
    if let Some(replay) = world.resource::<Playback>().replay {
        let has_played = replay::play_tick(world, replay);
        let cost = world.resource::<Storage>().now() - start;
        world.resource_mut::<Statistics>().count_tick(cost);
        return has_played;
    }
    if !world.resource::<NeighbourPass>().is_under_way() {
        world.resource_mut::<Pace>().unfinished = Duration::ZERO;
    }
    let is_finished = world
        .resource_scope(|world, mut history: Mut<History>| history.run_tick(world, Some(deadline)));
    let spent = world.resource::<Storage>().now() - start;
    let mut pace = world.resource_mut::<Pace>();
    pace.unfinished += spent;
    if is_finished {
        let cost = std::mem::take(&mut pace.unfinished);
        world.resource_mut::<Statistics>().count_tick(cost);
        world.trigger(Ticked);
        // The observers' commands are applied now, or they would run in the middle of later work.
        world.flush();
        requests::apply_unless_ticking(world);
    }
    is_finished
}

fn end_frame(
    mut pace: ResMut<Pace>,
    mut statistics: ResMut<Statistics>,
    playback: Res<Playback>,
    real: Res<Time<Real>>,
    fixed: Res<Time<Fixed>>,
) {
    // When ticks come late, interpolating between them would only make the fish shake.
    let keeps_up = !pace.has_dropped_a_tick
        && pace.unfinished.is_zero()
        && !playback.is_paused
        && !playback.is_fast_forwarding();
    pace.lag = if keeps_up { 1.0 - fixed.overstep_fraction() } else { 0.0 };
    pace.deadline = None;
    pace.has_dropped_a_tick = false;

    let speed = if playback.is_paused { 0.0 } else { playback.speed };
    let ticks_due = real.delta().div_duration_f32(fixed.timestep()) * speed;
    statistics.count_frame(real.delta(), ticks_due, pace.unfinished);
}
