//! What `shoal run` prints, and the page's `shoal.summary()` returns.

use std::borrow::Borrow;

use serde::Serialize;

use crate::algorithms::{SimdLevel, Workers};
use crate::lab::{Averages, Observer};
use crate::save::snapshot::LoadedScene;
use crate::{Measures, Simulation};

/// The fields of the JSON summary. Users' scripts rely on their names.
#[derive(Serialize)]
pub(crate) struct Summary {
    version: &'static str,
    /// JSON has no NaN, so an undefined measure is written as `null`.
    #[serde(flatten)]
    measures: Measures,
    /// The means and standard deviations, which are present only if ticks were averaged.
    #[serde(flatten)]
    averages: Option<serde_json::Map<String, serde_json::Value>>,
    /// The tick at which `--until` held, or `null`. It is present only with that flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    reached_at: Option<Option<u64>>,
    checksum: String,
    ms_per_tick: f64,
    threads: usize,
    simd: &'static str,
    /// Whether every goal is met. It is present only if the scene is a challenge.
    #[serde(skip_serializing_if = "Option::is_none")]
    goals_met: Option<bool>,
}

impl Summary {
    /// Summarises a simulation. If the simulation is passed by value, it is freed before the
    /// measuring starts, because measuring takes about as much memory again.
    pub(crate) fn of(
        simulation: impl Borrow<Simulation>,
        observer: &Observer,
        ms_per_tick: f64,
    ) -> Self {
        let world = &simulation.borrow().world;
        let challenge = world.resource::<LoadedScene>().0.challenge.as_ref();
        let workers = *world.resource::<Workers>();
        let unmeasured = Self {
            version: env!("CARGO_PKG_VERSION"),
            measures: Measures::default(),
            averages: observer.averages().map(Averages::to_json),
            reached_at: observer.reached_at(),
            checksum: format!("{:016x}", simulation.borrow().checksum()),
            ms_per_tick,
            threads: workers.threads(),
            simd: world.resource::<SimdLevel>().name(),
            goals_met: challenge.map(|challenge| challenge.is_met(world)),
        };
        let sample = observer.sample(world);
        drop(simulation);
        Self { measures: sample.measure(workers).0, ..unmeasured }
    }
}
