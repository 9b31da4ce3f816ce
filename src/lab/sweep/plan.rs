//! Lists the runs of a sweep, builds the scene of each, and runs it to get its row.

use std::sync::{Arc, Mutex};

use super::overrides::{check_keys, check_runs, open_run};
use super::setup::setup_of;
use super::varied_key::VariedKey;
use super::{Axis, MAX_RUNS};
use crate::algorithms::lock;
use crate::api::simulation::Simulation;
use crate::lab::{Protocol, RunResult};
use crate::save::SceneSource;
use crate::scene::{Scene, SceneError, Switches, Warning, read_bytes};

/// Every run of a sweep, numbered with the first key changing slowest and the seed fastest.
pub(crate) struct Plan {
    source: SceneSource,
    overrides: Vec<String>,
    pub axes: Vec<Axis>,
    first_seed: u64,
    pub repeats: u64,
    pub protocol: Protocol,
    /// The names of the measures in a row.
    pub results: Vec<String>,
    /// The scene with the sweep's `--set` applied, before any key is varied.
    pub scene: Scene,
    /// The warnings to show before the first run.
    pub warnings: Vec<String>,
    /// A hash of all that the runs share, so that rows of another sweep are never taken for these.
    pub(super) setup: String,
    /// A cache of the last scene that was read, with its overrides. Repeats of a run share it,
    /// since reading a scene costs as much as a short run.
    last_read: Mutex<Option<(Vec<String>, Arc<Scene>)>>,
}

impl Plan {
    /// Checks the whole sweep, so that no run fails after others have been done.
    pub(crate) fn new(
        source: SceneSource,
        overrides: Vec<String>,
        axes: Vec<Axis>,
        seed: Option<u64>,
        repeats: u64,
        mut protocol: Protocol,
    ) -> Result<Self, SceneError> {
        let runs = axes.iter().try_fold(repeats, |runs, axis| runs.checked_mul(axis.len() as u64));
        if runs.is_none_or(|runs| runs > MAX_RUNS) {
            return Err(SceneError::new(format!("a sweep has at most {MAX_RUNS} runs")));
        }
        check_keys(&overrides, &axes, seed.is_some())?;
        let keys = axes.iter().flat_map(|axis| &axis.keys);
        protocol.varied = Switches::among(keys.map(|key| key.name.as_str()));
        // No run uses this scene without the varied keys, so an override that it would ignore is
        // not an error here.
        let mut scene = source.open_through(&read_bytes, &overrides)?;
        if let Some(seed) = seed {
            scene.choose_seed(seed);
        }
        for key in axes.iter().flat_map(|axis| &axis.keys) {
            check_effect(&key.name, &scene)?;
        }
        let mut warnings = check_runs(&source, &overrides, &axes)?;
        // This warning is given only if the user chose no seed. Every run is given a seed of its
        // own, so only this scene can show that.
        if scene.warnings.contains(&Warning::SameNoise) {
            warnings.push(Warning::SameNoise.to_string());
        }
        warnings.extend(protocol.warning(&scene));
        let first_seed = scene.settings.seed;
        protocol.observer(&scene, scene.first_tick())?;
        let results = protocol.result_columns(&scene)?.names;
        let setup = setup_of(&scene, &protocol);
        Ok(Self {
            source,
            overrides,
            axes,
            first_seed,
            repeats,
            protocol,
            results,
            scene,
            warnings,
            setup,
            last_read: Mutex::default(),
        })
    }

    /// The tick at which every run ends, unless `--until` ends it sooner.
    pub(crate) fn last_tick(&self) -> u64 {
        self.scene.first_tick().saturating_add(self.protocol.ticks)
    }

    pub(crate) fn runs(&self) -> u64 {
        self.axes.iter().map(|axis| axis.len() as u64).product::<u64>() * self.repeats
    }

    /// For each axis, the index of the step that a run is at.
    pub(crate) fn value_indices(&self, run: u64) -> Vec<usize> {
        let mut rest = (run / self.repeats) as usize;
        let mut indices = vec![0; self.axes.len()];
        for (index, axis) in indices.iter_mut().zip(&self.axes).rev() {
            *index = rest % axis.len();
            rest /= axis.len();
        }
        indices
    }

    /// All varied keys, in the order of their columns.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &VariedKey> {
        self.axes.iter().flat_map(|axis| &axis.keys)
    }

    /// The overrides of the run with this label: those of the whole sweep, and then its own values.
    pub(crate) fn overrides_of(&self, label: &str) -> Vec<String> {
        let own = self.keys().zip(label.split(','));
        let own = own.map(|(key, value)| format!("{}={value}", key.name));
        self.overrides.iter().cloned().chain(own).collect()
    }

    /// The seed of a run. Every combination of values is run with the same seeds.
    pub(crate) fn seed(&self, run: u64) -> u64 {
        self.first_seed.wrapping_add(run % self.repeats)
    }

    /// A run's label, which identifies it and starts its row: its varied values and its seed, as
    /// fields of CSV.
    pub(crate) fn label(&self, run: u64) -> String {
        let steps = self.axes.iter().zip(self.value_indices(run));
        let values = steps.map(|(axis, index)| axis.label(index) + ",");
        values.chain([self.seed(run).to_string()]).collect()
    }

    /// The columns that every version's table of this sweep starts with.
    pub(super) fn leading_columns(&self) -> Vec<&str> {
        self.keys().map(|key| key.name.as_str()).chain(["seed", "checksum"]).collect()
    }

    /// The names of the fields of a run's label and of its result.
    pub(super) fn column_names(&self) -> Vec<String> {
        self.leading_columns().into_iter().map(Into::into).chain(self.results.clone()).collect()
    }

    #[cfg(any(test, fuzzing))]
    pub(crate) fn scene_of(&self, run: u64) -> Result<Scene, SceneError> {
        self.scene_labelled(&self.label(run))
    }

    /// The scene of the run with this label. The label may come from a stored table, and need not
    /// be one of this plan's runs.
    pub(crate) fn scene_labelled(&self, label: &str) -> Result<Scene, SceneError> {
        let seed = label.rsplit(',').next().and_then(|seed| seed.parse().ok());
        let seed = seed.ok_or_else(|| SceneError::new(format!("the run {label} has no seed")))?;
        let overrides = self.overrides_of(label);
        let last_read = || lock(&self.last_read);
        let cached = match &*last_read() {
            Some((read, scene)) if *read == overrides => Some(Arc::clone(scene)),
            _ => None,
        };
        let shared = match cached {
            Some(scene) => scene,
            None => {
                let (scene, _) = open_run(&self.source, &read_bytes, &overrides)?;
                let scene = Arc::new(scene);
                *last_read() = Some((overrides, Arc::clone(&scene)));
                scene
            }
        };
        let mut scene = Arc::unwrap_or_clone(shared);
        scene.choose_seed(seed);
        Ok(scene)
    }

    /// Does the run with this label exactly as `shoal run` would.
    pub(crate) fn run(
        &self,
        label: &str,
        prepare: impl FnOnce(&mut Simulation),
        after_tick: impl Fn(u64),
    ) -> Result<RunResult, SceneError> {
        let report = |tick| {
            after_tick(tick);
            Ok::<_, SceneError>(())
        };
        self.protocol.run(&self.scene_labelled(label)?, prepare, report)
    }
}

/// Refuses a key whose every value would give the same row.
fn check_effect(key: &str, scene: &Scene) -> Result<(), SceneError> {
    let cause = if scene.is_save() && key.ends_with(".share") {
        "a save's fish have their species already"
    } else if !scene.is_save() && scene.timetable.sets(key, 0) {
        "an event or a ramp sets it at tick 0"
    } else {
        return Ok(());
    };
    Err(SceneError::new(format!("varying `{key}` would change nothing, because {cause}")))
}
