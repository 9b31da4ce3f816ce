//! Runs the tick from the fixed timestep, within a share of each frame.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy::prelude::*;

use super::Controls;
use crate::scene::Settings;
use crate::sim;
use crate::view::Stage;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pace>()
        .add_systems(PreUpdate, follow_controls)
        .add_systems(FixedUpdate, run_due_tick)
        .add_systems(Update, (take_single_step, note_frame).chain());
}

/// Ticks may take this long in a frame, or half of a slower frame, up to the second figure.
const BUDGET: (Duration, Duration) = (Duration::from_millis(12), Duration::from_millis(100));
/// The figures on show are means over this long.
const AVERAGE_OVER: Duration = Duration::from_millis(500);

/// This frame's allowance for ticks, and how the recent ones went.
#[derive(Resource, Default)]
pub(super) struct Pace {
    /// Set by the frame's first tick.
    deadline: Option<Instant>,
    /// Time spent so far on a tick that is not finished.
    unfinished: Duration,
    dropped_a_tick: bool,
    tally: Tally,
    pub figures: Figures,
}

#[derive(Default)]
struct Tally {
    elapsed: Duration,
    frames: u32,
    due: u32,
    ticks: u32,
    ticking: Duration,
}

/// Recent means.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Figures {
    pub frames_per_second: f32,
    pub ms_per_tick: f32,
    /// The share of its pace that the simulation keeps, if that is clearly less than all.
    pub slowed_to: Option<f32>,
}

fn follow_controls(
    controls: Res<Controls>,
    settings: Res<Settings>,
    mut played: ResMut<Time<Virtual>>,
    mut fixed: ResMut<Time<Fixed>>,
) {
    fixed.set_timestep_hz(settings.world.ticks_per_second.into());
    played.set_relative_speed(controls.speed);
    if controls.paused { played.pause() } else { played.unpause() }
}

/// A tick that does not fit in the frame is dropped, not owed: the simulation slows instead.
fn run_due_tick(world: &mut World) {
    if !world.resource::<Controls>().paused {
        let finished = try_tick(world);
        let mut pace = world.resource_mut::<Pace>();
        pace.tally.due += 1;
        pace.dropped_a_tick |= !finished;
    }
}

fn take_single_step(world: &mut World) {
    if world.resource::<Controls>().steps > 0 && try_tick(world) {
        world.resource_mut::<Controls>().steps -= 1;
    }
}

/// Works on a tick if the frame has time left, and says whether it finished.
fn try_tick(world: &mut World) -> bool {
    let budget = (world.resource::<Time<Real>>().delta() / 2).clamp(BUDGET.0, BUDGET.1);
    let start = Instant::now();
    let deadline = *world.resource_mut::<Pace>().deadline.get_or_insert(start + budget);
    if start >= deadline {
        return false;
    }
    let finished = sim::run_tick(world, Some(deadline));
    let pace = world.resource_mut::<Pace>().into_inner();
    pace.unfinished += start.elapsed();
    if finished {
        pace.tally.ticks += 1;
        pace.tally.ticking += std::mem::take(&mut pace.unfinished);
    }
    finished
}

fn note_frame(
    mut pace: ResMut<Pace>,
    mut stage: ResMut<Stage>,
    controls: Res<Controls>,
    real: Res<Time<Real>>,
    fixed: Res<Time<Fixed>>,
) {
    let Pace { deadline, unfinished, dropped_a_tick, tally, figures } = &mut *pace;
    *deadline = None;
    // Between ticks that come late, gliding would only make the fish shake.
    let keeps_pace = !std::mem::take(dropped_a_tick) && unfinished.is_zero() && !controls.paused;
    stage.lag = if keeps_pace { 1.0 - fixed.overstep_fraction() } else { 0.0 };

    tally.frames += 1;
    tally.elapsed += real.delta();
    if tally.elapsed < AVERAGE_OVER {
        return;
    }
    let Tally { elapsed, frames, due, ticks, ticking } = std::mem::take(tally);
    let per_tick =
        ticking.checked_div(ticks).map_or(figures.ms_per_tick, |mean| mean.as_secs_f32() * 1e3);
    let wanted = elapsed.as_secs_f32() * controls.speed / fixed.timestep().as_secs_f32();
    let fell_behind = !controls.paused && due > 0 && (ticks + 2) as f32 * 1.1 < wanted;
    *figures = Figures {
        frames_per_second: frames as f32 / elapsed.as_secs_f32(),
        ms_per_tick: if ticks == 0 {
            per_tick.max(unfinished.as_secs_f32() * 1e3)
        } else {
            per_tick
        },
        slowed_to: fell_behind.then(|| ticks as f32 / wanted),
    };
}
