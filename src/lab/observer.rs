//! Watches one run tick by tick: takes its averages, and sees when it is to end.

use std::sync::OnceLock;

use bevy::prelude::World;

use super::metrics::PROBE;
use super::requested::Requested;
use super::until::Until;
use super::{Averages, Columns, Measures, Sample, Selection};
use crate::flock::SpeciesId;
use crate::scene::SceneError;
use crate::scene::devices::Devices;
use crate::tick::Clock;

/// The default measures all fish, and averages nothing.
#[derive(Default)]
pub(crate) struct Observer {
    pub(super) species: Option<SpeciesId>,
    pub(super) requested: Requested,
    /// The first tick to average, and the averages so far. `None` if the run is not averaged.
    pub(super) averages: Option<(u64, Averages)>,
    pub(super) ending: Option<Ending>,
    /// The measures of the tick that was last observed. They cost as much as several ticks, so they
    /// are taken only if something needs them, and only once.
    pub(super) latest: OnceLock<Measures>,
}

/// The condition that ends a run, and the tick at which it has held.
pub(super) struct Ending {
    until: Until,
    columns: Columns,
    /// The index of the condition's measure among the columns.
    column: usize,
    reached_at: Option<u64>,
}

impl Ending {
    pub(super) fn new(until: Until, columns: Columns) -> Result<Self, SceneError> {
        let names = columns.names();
        let column = names.iter().position(|name| *name == until.measure).ok_or_else(|| {
            SceneError::new(format!("--until {}", Selection::unknown(&until.measure, &names)))
        })?;
        Ok(Self { until, columns, column, reached_at: None })
    }
}

impl Observer {
    /// Takes in the present tick, and returns its number. Call it before the first tick and after
    /// each one.
    pub(crate) fn observe(&mut self, world: &World) -> u64 {
        let tick = world.resource::<Clock>().tick;
        self.latest = OnceLock::new();
        if self.is_averaging(tick) {
            let sample = self.sample(world);
            let measures = self.latest.get_or_init(|| sample.measure(*world.resource()).0);
            self.averages.iter_mut().for_each(|(_, averages)| averages.add(measures, &sample.fish));
        }
        if self.ending.as_ref().is_some_and(|ending| self.holds(ending, world)) {
            self.ending.iter_mut().for_each(|ending| ending.reached_at = Some(tick));
        }
        tick
    }

    fn holds(&self, Ending { until, columns, column, .. }: &Ending, world: &World) -> bool {
        // A probe is read alone, which is far quicker than taking all measures.
        let name = until.measure.strip_prefix(PROBE);
        let value = match world.resource::<Devices>().probes().find(|(own, _)| Some(*own) == name) {
            Some((_, probe)) => Some(probe.value(world)),
            None => columns.values(self.measures(world)).nth(*column),
        };
        value.is_some_and(|value| until.holds_for(value))
    }

    pub(crate) fn is_averaging(&self, tick: u64) -> bool {
        self.averages.as_ref().is_some_and(|(from, _)| tick >= *from)
    }

    /// Whether the condition that ends the run has held.
    pub(crate) fn has_ended(&self) -> bool {
        self.reached_at().flatten().is_some()
    }

    /// For a run with such a condition, the tick at which that held, if it has.
    pub(crate) fn reached_at(&self) -> Option<Option<u64>> {
        self.ending.as_ref().map(|ending| ending.reached_at)
    }

    /// The measures of the tick that was last observed. The world must not have changed since.
    pub(crate) fn measures(&self, world: &World) -> &Measures {
        self.latest.get_or_init(|| self.sample(world).measure(*world.resource()).0)
    }

    pub(crate) fn sample(&self, world: &World) -> Sample {
        Sample::take(world, self.species).with(self.requested)
    }

    pub(crate) fn averages(&self) -> Option<&Averages> {
        self.averages.as_ref().map(|(_, averages)| averages)
    }
}
