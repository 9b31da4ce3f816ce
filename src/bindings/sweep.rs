//! Cuts a sweep into runs that carry all they need, so that any machine can do one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::scene_error;
use crate::algorithms::Workers;
use crate::lab::sweep::{Axis, Plan, SweepTable, open_run};
use crate::lab::{Protocol, RunResult};
use crate::save::SceneSource;
use crate::scene::read_bytes;
use crate::text::table::MAX_MEGABYTES;
use crate::{SceneError, Simulation};

/// The arguments of `shoal sweep`.
#[derive(Deserialize)]
struct Request {
    scene: PathBuf,
    overrides: Vec<String>,
    vary: Vec<String>,
    seed: Option<u64>,
    repeats: u64,
    protocol: Protocol,
}

/// What all the runs of a sweep share.
#[derive(Serialize, Deserialize)]
struct Kit {
    source: SceneSource,
    /// The pictures and tables that the scene names.
    files: BTreeMap<PathBuf, Vec<u8>>,
    protocol: Protocol,
}

/// A sweep whose arguments have been checked, so that its runs can be handed out.
pub struct Sweep {
    plan: Plan,
    kit: Vec<u8>,
}

/// One run's own overrides and seed.
pub type Run = (Vec<String>, u64);

impl Sweep {
    /// Takes the arguments of `shoal sweep` as JSON.
    pub fn new(request: &str) -> Result<Self, SceneError> {
        let Request { scene, overrides, vary, seed, repeats, protocol } =
            serde_json::from_str(request).map_err(scene_error)?;
        let axes = vary.iter().map(|text| Axis::parse(text)).collect::<Result<_, _>>()?;
        let source = SceneSource::read(&scene)?;
        let plan = Plan::new(source.clone(), overrides, axes, seed, repeats, protocol.clone())?;
        let file = |path: &PathBuf| Ok((path.clone(), read_bytes(path, MAX_MEGABYTES)?));
        let files = plan.scene.inputs.iter().map(file).collect::<Result<_, SceneError>>()?;
        let kit = postcard::to_stdvec(&Kit { source, files, protocol }).map_err(scene_error)?;
        Ok(Self { plan, kit })
    }

    /// The serialised scene, files and protocol that every call of [`Self::run`] needs.
    pub fn kit(&self) -> &[u8] {
        &self.kit
    }

    /// The overrides and the seed of every run, in the order of the table's rows.
    pub fn runs(&self) -> Vec<Run> {
        (0..self.plan.runs())
            .map(|run| (self.plan.overrides_of(&self.plan.label(run)), self.plan.seed(run)))
            .collect()
    }

    /// The warnings to show before the first run.
    pub fn warnings(&self) -> Vec<String> {
        self.plan.warnings.clone()
    }

    /// Does one run on the calling thread, unless `after_tick` fails first. It reads no file.
    ///
    /// Returns the run's fields of the table, its warnings, and its time course as CSV if that is kept.
    pub fn run<E: From<SceneError>>(
        kit: &[u8],
        (overrides, seed): Run,
        mut after_tick: impl FnMut() -> Result<(), E>,
    ) -> Result<(String, Vec<String>, String), E> {
        let Kit { source, files, protocol } = postcard::from_bytes(kit).map_err(scene_error)?;
        let file = |path: &Path, _| {
            let missing = || SceneError::unreadable(path, "it was not sent with the sweep");
            files.get(path).cloned().ok_or_else(missing)
        };
        let (mut scene, _) = open_run(&source, &file, &overrides)?;
        scene.choose_seed(seed);
        let prepare = |it: &mut Simulation| it.world.insert_resource(Workers::ALONE);
        let RunResult { fields, course, warnings } =
            protocol.run(&scene, prepare, |_| after_tick())?;
        let header = protocol.every.map(|_| protocol.course_columns(&scene).header());
        Ok((fields, warnings, header.unwrap_or_default() + &course))
    }

    /// The table that `shoal sweep` writes, and the warnings that its rows together give rise to.
    ///
    /// `results` has the fields of the runs in their order, and `None` for one that is not
    /// finished.
    pub fn table(&self, results: &[Option<String>]) -> (String, Vec<String>) {
        let mut table = SweepTable::new(&self.plan);
        for (run, fields) in (0..).zip(results) {
            if let Some(fields) = fields {
                table.add(&self.plan.label(run), fields);
            }
        }
        (table.to_csv(), table.warnings())
    }
}
