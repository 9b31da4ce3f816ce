//! Plays the last seconds again, exactly as they were, so that they can be recorded after they have happened.

use bevy::prelude::*;

use super::requests;
use super::transport::Playback;
use crate::edit::History;
use crate::scene::Settings;
use crate::tick::Clock;

const SECONDS: f32 = 10.0;

/// Triggered after each tick of a replay, in place of `Ticked`.
#[derive(Event)]
pub(crate) struct Replayed;

/// A replay that is under way, and what to go back to after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Replay {
    last_tick: u64,
    was_paused: bool,
    speed: f32,
}

impl Replay {
    pub(super) fn returning_to(self, playback: &Playback) -> Self {
        Self { was_paused: playback.is_paused, speed: playback.speed, ..self }
    }
}

/// Goes back ten seconds, or as far as the timeline reaches, and plays on to the present tick. The rest of the
/// interface is not told that the world is replaced, since it will be as it was before any request reaches it.
pub(crate) fn start_replay(world: &mut World) {
    requests::apply_requests(world);
    let last_tick = world.resource::<Clock>().tick;
    let ticks = SECONDS * world.resource::<Settings>().world.ticks_per_second;
    world.resource_scope(|world, mut history: Mut<History>| {
        history.start_replay(world, last_tick.saturating_sub(ticks as u64));
    });
    let mut playback = world.resource_mut::<Playback>();
    let replay = Replay { last_tick, was_paused: playback.is_paused, speed: playback.speed };
    *playback = Playback {
        is_paused: false,
        speed: 1.0,
        wants_fast_forward: false,
        replay: Some(replay),
        ..*playback
    };
}

/// Plays one tick of the replay, and returns whether it has more.
pub(super) fn play_tick(world: &mut World, replay: Replay) -> bool {
    if world.resource::<Clock>().tick >= replay.last_tick {
        end_replay(world);
        return false;
    }
    world.resource_scope(|world, history: Mut<History>| history.replay_tick(world));
    world.trigger(Replayed);
    world.flush();
    true
}

/// Puts the world back as it was before the replay, if one is under way.
pub(crate) fn end_replay(world: &mut World) {
    let mut playback = world.resource_mut::<Playback>();
    let Some(Replay { was_paused, speed, .. }) = playback.replay.take() else { return };
    playback.is_paused |= was_paused;
    playback.speed = speed;
    world.resource_scope(|world, mut history: Mut<History>| history.end_replay(world));
}
