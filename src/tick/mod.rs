//! The tick: one schedule that the window and `shoal run` both drive, with its clock, its dice and
//! the register of the state that it changes.

mod clock;
mod dice;
mod state;

use bevy::ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::algorithms::{SimdLevel, Workers};
pub(crate) use clock::{Clock, ClockSection};
pub(crate) use dice::{Dice, Purpose};
pub(crate) use state::{
    AddStateSection, Checksum, Register, RunNotes, SavedIVec2, SavedVec2, Section, State,
};

pub(crate) fn plugin(app: &mut App) {
    let mut tick = serial_schedule(Tick);
    let acting = (
        Phase::Count,
        Phase::Steer,
        Phase::Swim,
        Phase::Stir,
        Phase::Bodies,
        Phase::Fluid,
        Phase::Sand,
        Phase::AfterSand,
        Phase::Habitat,
        Phase::Upkeep,
        Phase::Replay,
        Phase::Timetable,
    );
    tick.configure_sets((Phase::Sense, Act.run_if(not_postponed)).chain())
        .configure_sets(acting.chain().in_set(Act));
    app.add_schedule(tick)
        .add_schedule(serial_schedule(CatchUp))
        .init_resource::<Deadline>()
        .init_resource::<SimdLevel>()
        .init_resource::<Workers>()
        .add_plugins(clock::plugin);
}

/// A schedule that runs its systems one at a time, and refuses any whose order is left open.
///
/// Systems spread their own work over the cores, so a small world pays for no hand-offs.
fn serial_schedule(label: impl ScheduleLabel) -> Schedule {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new()).set_build_settings(
        ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() },
    );
    schedule
}

/// The schedule that advances the world by one tick.
///
/// It panics on its first run if two systems share data and have no order between them, because
/// results would then depend on chance.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tick;

/// The parts of a tick, in the order in which they run.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// Fish look at their neighbours. This changes no state, so it may stop at the [`Deadline`].
    Sense,
    /// The clock advances.
    Count,
    /// Each rule adds its term to the force on a fish.
    Steer,
    /// Fish move.
    Swim,
    /// Fish push the water.
    Stir,
    /// Loose solids move, and push the water too.
    Bodies,
    /// Currents and wind change, and move the cells that they carry.
    Fluid,
    /// Cells move by their own rules, then spouts pour.
    Sand,
    /// The fluid wakes where those rules have disturbed it.
    AfterSand,
    /// Fish and cells act on each other.
    Habitat,
    /// Bodies shed and gain the cells that the tick has changed.
    Upkeep,
    /// A recording overrules what the fish have done.
    Replay,
    /// The scene's events and ramps change settings for the next tick.
    Timetable,
}

/// Every phase that changes the state.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Act;

/// The schedule in which a feature catches up with what was changed between ticks: it updates what it
/// derives from other features' state, and restores what its rules take for granted.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CatchUp;

/// The systems of [`CatchUp`] that only read the cells, and so come after any that write them.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ReadsCells;

/// Changes the world outside a tick. The change finds every feature up to date, and leaves it so.
pub(crate) fn change_between_ticks(world: &mut World, change: impl FnOnce(&mut World)) {
    world.run_schedule(CatchUp);
    change(world);
    world.run_schedule(CatchUp);
}

/// When [`Phase::Sense`] must hand control back.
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
    world.run_schedule(Tick);
    !world.resource::<Deadline>().missed
}

fn not_postponed(deadline: Res<Deadline>) -> bool {
    !deadline.missed
}
