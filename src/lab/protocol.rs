//! How long a run lasts and how it is measured: the same for `shoal run`, a sweep and Python.

use bevy::prelude::World;

use super::metrics::csv_fields;
use super::{Averages, Columns, Measures, Sample, take_warning, warnings_at_start};
use crate::Simulation;
use crate::flock::SpeciesId;
use crate::scene::{Scene, SceneError, find_species};
use crate::tick::Clock;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Protocol {
    pub ticks: u64,
    /// The first tick of the averages, by the world's clock.
    pub average_from: Option<u64>,
    /// The name of the one species to measure.
    pub species: Option<String>,
}

/// What one run of a sweep gives.
pub(crate) struct RunResult {
    /// The checksum and the measures, as fields of CSV.
    pub fields: String,
    pub warnings: Vec<String>,
}

impl Protocol {
    /// A protocol that measures all fish, once, after this many ticks.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn of(ticks: u64) -> Self {
        Self { ticks, average_from: None, species: None }
    }

    /// Checks the protocol against a scene, and makes the observer for a run that starts at
    /// `first_tick`.
    pub(crate) fn observer(&self, scene: &Scene, first_tick: u64) -> Result<Observer, SceneError> {
        let last_tick = first_tick.saturating_add(self.ticks);
        if let Some(from) = self.average_from.filter(|&from| from > last_tick) {
            return Err(SceneError::new(format!(
                "the average would start at tick {from}, but the run ends at tick {last_tick}"
            )));
        }
        let species = self.species.as_ref().map(|name| find_species(name, &scene.species_table));
        let averages = |from| (from, Averages::new(Columns::of(scene), &scene.species_table));
        Ok(Observer {
            species: species.transpose().map_err(SceneError::new)?,
            averages: self.average_from.map(averages),
        })
    }

    /// A warning if the average is to start before the tick at which a save resumes.
    pub(crate) fn warning(&self, scene: &Scene) -> Option<String> {
        let first_tick = scene.first_tick();
        let starts_earlier = self.average_from.is_some_and(|from| from < first_tick);
        starts_earlier
            .then(|| format!("this save is at tick {first_tick}, so the average starts there"))
    }

    /// The names of the fields that [`Self::run`] returns, after the checksum.
    pub(crate) fn column_names(&self, scene: &Scene) -> Vec<String> {
        let columns = Columns::of(scene);
        if self.average_from.is_some() { Averages::names(&columns) } else { columns.names() }
    }

    /// Runs a scene to its end, unless `after_tick` fails first.
    pub(crate) fn run<E: From<SceneError>>(
        &self,
        scene: &Scene,
        prepare: impl FnOnce(&mut Simulation),
        mut after_tick: impl FnMut(u64) -> Result<(), E>,
    ) -> Result<RunResult, E> {
        let mut observer = self.observer(scene, scene.first_tick())?;
        let mut simulation = Simulation::new(scene);
        prepare(&mut simulation);
        let mut warnings: Vec<_> = scene.warnings.iter().map(ToString::to_string).collect();
        warnings.extend(warnings_at_start(scene, &mut simulation.world));
        observer.observe(&simulation.world);
        for tick in 1..=self.ticks {
            simulation.tick();
            observer.observe(&simulation.world);
            after_tick(tick)?;
        }
        let measures = match observer.averages() {
            Some(averages) => csv_fields(averages.values()),
            None => csv_fields(Columns::of(scene).values(&observer.measures(&simulation.world))),
        };
        warnings.extend(take_warning(&mut simulation.world));
        Ok(RunResult { fields: format!("{:016x},{measures}", simulation.checksum()), warnings })
    }

    /// The protocol as text. It goes into a sweep's `setup` hash, so different protocols must give
    /// different texts.
    pub(crate) fn describe(&self) -> String {
        let averaged = self.average_from.map(|tick| format!(" averaged from {tick}"));
        let species = self.species.as_ref().map(|it| format!(" of {}", it.trim().to_lowercase()));
        [self.ticks.to_string()].into_iter().chain(averaged).chain(species).collect()
    }
}

/// Measures one run. The default measures all fish, and averages nothing.
#[derive(Default)]
pub(crate) struct Observer {
    species: Option<SpeciesId>,
    /// The first tick to average, and the averages so far. `None` if the run is not averaged.
    averages: Option<(u64, Averages)>,
}

impl Observer {
    /// Adds the present tick to the averages, and returns its measures if it did. Call it before
    /// the first tick and after each one.
    pub(crate) fn observe(&mut self, world: &World) -> Option<Measures> {
        let tick = world.resource::<Clock>().tick;
        let (_, averages) = self.averages.as_mut().filter(|(from, _)| tick >= *from)?;
        let sample = Sample::take(world, self.species);
        let (measures, _) = sample.measure(*world.resource());
        averages.add(&measures, &sample.fish);
        Some(measures)
    }

    pub(crate) fn measures(&self, world: &World) -> Measures {
        self.sample(world).measure(*world.resource()).0
    }

    pub(crate) fn sample(&self, world: &World) -> Sample {
        Sample::take(world, self.species)
    }

    pub(crate) fn averages(&self) -> Option<&Averages> {
        self.averages.as_ref().map(|(_, averages)| averages)
    }
}
