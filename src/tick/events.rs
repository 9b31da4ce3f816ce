//! What happened in a tick, for whatever wants to hear, log or count it.
//!
//! Events are no part of the state: no tick reads them, and they are in neither a save nor the
//! checksum. Systems that report them have a fixed order, as all systems of a tick do, so the same
//! run always gives the same list.

use bevy::prelude::*;

/// A kind of event, identified by its name. A feature declares its own as constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventKind(pub &'static str);

impl EventKind {
    /// Something has exploded. The amount is the radius of the blast, in cells.
    pub const BLAST: Self = Self("blast");
    /// Falling grains have hit a liquid. The amount is the sum of their speeds, in cells a tick.
    pub const SPLASH: Self = Self("splash");
    /// A body has hit something. The place is its centre, and the amount is how much that has changed its
    /// speed, in cells a tick.
    pub const KNOCK: Self = Self("knock");
    /// An arc or a bolt of lightning has struck. The amount is its length, in cells.
    pub const ARC: Self = Self("arc");
    /// An electric fish has discharged. The amount is its volts.
    pub const DISCHARGE: Self = Self("discharge");
    /// A fish has been born. The amount is 1.
    pub const BIRTH: Self = Self("birth");
    /// A hunter has gone for a fish that it was not chasing yet. The amount is 1.
    pub const ATTACK: Self = Self("attack");
    /// A fish has died, or has left the world. The amount is 1.
    pub const DEATH: Self = Self("death");
}

/// One thing that happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TickEvent {
    /// What happened.
    pub kind: EventKind,
    /// Where it happened, in cells.
    pub at: Vec2,
    /// How much of it there was, in a unit that its kind states.
    pub amount: f32,
    /// The fish that it happened to, for a birth, an attack or a death.
    pub fish: Option<FishEvent>,
}

/// Whom an event happened to, and why.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FishEvent {
    /// The fish's id.
    pub id: u32,
    /// The index of its species.
    pub species: usize,
    /// The cause in one word, such as `eaten` or `starved`.
    pub cause: &'static str,
    /// The id of the parent or of the hunter.
    pub by: Option<u32>,
}

impl TickEvent {
    /// An event that concerns no fish.
    pub fn new(kind: EventKind, at: Vec2, amount: f32) -> Self {
        Self { kind, at, amount, fish: None }
    }

    pub(crate) fn of_fish(kind: EventKind, at: Vec2, fish: FishEvent) -> Self {
        Self { kind, at, amount: 1.0, fish: Some(fish) }
    }
}

/// The events of the tick in progress or, between ticks, of the last one.
///
/// Nothing is recorded until somebody calls [`Self::listen`], so a run that nobody listens to pays
/// nothing.
///
/// A window may run several ticks in a frame, so an app reads them from a system in the tick: one
/// that it [adds](super::AddFeature::add_phase) after [`Phase::Timetable`](super::Phase::Timetable).
#[derive(Resource, Debug, Default)]
pub struct TickEvents {
    has_listener: bool,
    list: Vec<TickEvent>,
}

impl TickEvents {
    /// Records events from now on.
    pub fn listen(&mut self) {
        self.has_listener = true;
    }

    /// Adds the events that `find` gives. It is not called unless somebody listens.
    pub fn report<I: IntoIterator<Item = TickEvent>>(&mut self, find: impl FnOnce() -> I) {
        if self.has_listener {
            self.list.extend(find());
        }
    }

    /// Adds events of fish in the order of their ids, since the order in which fish are stored is no
    /// part of a result.
    pub(crate) fn report_by_id(&mut self, mut events: Vec<TickEvent>) {
        self.report(|| {
            events.sort_by_key(|event| event.fish.map(|fish| (fish.id, fish.by)));
            events
        });
    }

    /// The events in the order in which they were reported.
    pub fn list(&self) -> &[TickEvent] {
        &self.list
    }

    pub(super) fn forget(&mut self) {
        self.list.clear();
    }
}

pub(super) fn forget_last_tick(mut events: ResMut<TickEvents>) {
    events.forget();
}
