//! The tick: one schedule that the window and `shoal run` both drive, with its clock and its dice.
//!
//! Features register their phases, their state, their settings and their tools here, through
//! [`AddFeature`], and report here what happens in a tick.

mod clock;
mod declarations;
mod dice;
mod events;
mod registration;
mod state;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::algorithms::{SimdLevel, Workers, keep_helpers_ready_for};
pub use clock::Clock;
pub(crate) use clock::ClockSection;
pub(crate) use declarations::{Declarations, DeclaredKey, Limits, StoredValue};
pub use declarations::{FeatureEdit, FeatureTool, Key, Rules, Value};
pub use dice::{Dice, Purpose};
pub use events::{EventKind, FishEvent, TickEvent, TickEvents};
pub use registration::AddFeature;
pub(crate) use registration::add_phase_to;
pub use state::{Checksum, Section};
pub(crate) use state::{Register, RunNotes, SavedIVec2, SavedVec2, State};

pub(crate) fn plugin(app: &mut App) {
    // The schedules are edited and not replaced, since an app may have added systems to them already.
    app.edit_schedule(Tick, |tick| {
        make_serial(tick);
        tick.configure_sets(Act.after(Phase::Sense).run_if(not_postponed));
        for &[earlier, later] in Phase::ALL.array_windows() {
            tick.configure_sets(later.after(earlier).in_set(Act));
        }
        tick.add_systems(events::forget_last_tick.in_set(Phase::Count));
    });
    app.edit_schedule(CatchUp, make_serial)
        .init_resource::<Deadline>()
        .init_resource::<TickEvents>()
        .init_resource::<SimdLevel>()
        .init_resource::<Workers>()
        .add_plugins(clock::plugin);
}

/// Makes a schedule run its systems one at a time, and refuse any whose order is left open.
///
/// Systems spread their own work over the cores, so a small world pays for no hand-offs.
fn make_serial(schedule: &mut Schedule) {
    schedule.set_executor(SingleThreadedExecutor::new()).set_build_settings(
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() },
    );
}

/// The schedule that advances the world by one tick.
///
/// It panics on its first run if two systems share data and have no order between them, because
/// results would then depend on chance.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The main parts of a tick, in the order in which they run.
///
/// A feature puts a phase of its own between two of them with [`AddFeature::add_phase`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Phase {
    /// Fish look at their neighbours. This changes no state, so a window may spread it over frames.
    Sense,
    /// The clock advances.
    Count,
    /// Each rule adds its term to the force on a fish.
    Steer,
    /// Fish move.
    Swim,
    /// Loose solids move, and push the water too.
    Bodies,
    /// Currents and wind change, and move the cells that they carry.
    Fluid,
    /// Cells move by their own rules, then spouts pour.
    Sand,
    /// Fish and cells act on each other.
    Habitat,
    /// Bodies shed and gain the cells that the tick has changed.
    Upkeep,
    /// If tracks are being played back, the recorded positions replace those of the fish.
    Replay,
    /// The scene's events and ramps change settings for the next tick.
    Timetable,
}

impl Phase {
    pub(crate) const ALL: [Self; 11] = [
        Self::Sense,
        Self::Count,
        Self::Steer,
        Self::Swim,
        Self::Bodies,
        Self::Fluid,
        Self::Sand,
        Self::Habitat,
        Self::Upkeep,
        Self::Replay,
        Self::Timetable,
    ];

    fn next(self) -> Option<Self> {
        Self::ALL.into_iter().skip_while(|&phase| phase != self).nth(1)
    }
}

/// The set of every phase that changes the state, which is all but [`Phase::Sense`], with those
/// that features add. It is skipped while sensing is unfinished.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Act;

/// The schedule that runs before and after each change between ticks. In it a feature updates what
/// it derives from other features' state, and restores the invariants that its rules rely on.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct CatchUp;

/// The systems of [`CatchUp`] that only read the cells, and so come after any that write them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadsCells;

/// Changes the world outside a tick. The change finds every feature up to date, and leaves it so.
pub(crate) fn change_between_ticks(world: &mut World, change: impl FnOnce(&mut World)) {
    world.run_schedule(CatchUp);
    change(world);
    world.run_schedule(CatchUp);
}

/// The time at which [`Phase::Sense`] must stop and return, even if it has not finished.
///
/// The cost of sensing grows with the square of the crowding and has no upper bound. Stopping at a
/// deadline and going on in the next run keeps a window responsive without changing any result.
#[derive(Resource, Debug, Default)]
pub(crate) struct Deadline {
    at: Option<Instant>,
    missed: bool,
}

impl Deadline {
    pub(crate) fn has_passed(&self) -> bool {
        self.at.is_some_and(|at| Instant::now() >= at)
    }

    /// Skips the rest of this run of the schedule.
    pub(crate) fn postpone_tick(&mut self) {
        self.missed = true;
    }
}

/// Runs a tick. Returns false if the deadline came first; the next call then goes on with it.
pub(crate) fn run_tick(world: &mut World, deadline: Option<Instant>) -> bool {
    *world.resource_mut::<Deadline>() = Deadline { at: deadline, missed: false };
    match deadline {
        // A tick with a deadline is a window's, whose drawing needs the same threads meanwhile.
        Some(_) => world.run_schedule(Tick),
        None => keep_helpers_ready_for(|| world.run_schedule(Tick)),
    }
    !world.resource::<Deadline>().missed
}

fn not_postponed(deadline: Res<Deadline>) -> bool {
    !deadline.missed
}
