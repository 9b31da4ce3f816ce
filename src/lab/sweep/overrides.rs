//! Checks a sweep's `--set` and `--vary` against its scene, and opens the scene of a run.
//!
//! `shoal run` refuses an override that its world would ignore. The runs of a sweep differ, though:
//! with `--vary flock.model=boids,vicsek`, only half of them use a rule's weight. So a sweep
//! refuses an override that no run uses, and warns of one that only some do.

use std::collections::{BTreeSet, HashSet};

use super::Axis;
use super::varied_key::{VariedKey, is_window_key};
use crate::save::SceneSource;
use crate::scene::{
    self, EntryKey, ReadFile, Scene, SceneError, Warning, parameter_key, read_bytes,
};

/// An override that a scene would ignore, with the message that says why.
type Idle = (String, SceneError);

/// Opens the scene of one run. Overrides that the scene would ignore are returned with it, and any
/// other mistake is an error.
pub(crate) fn open_run(
    source: &SceneSource,
    files: ReadFile,
    overrides: &[String],
) -> Result<(Scene, Vec<Idle>), SceneError> {
    let mut scene = source.open_through(files, overrides)?;
    let idle = scene.take_idle_overrides(overrides);
    let scene = scene.obeying(overrides)?;
    // Mistakes in a save's own settings are let through, because a stored world must open.
    Ok((if scene.is_save() { scene } else { scene.without_errors()? }, idle))
}

/// Refuses a key that is given twice over, or that is only for the window.
pub(super) fn check_keys(
    overrides: &[String],
    axes: &[Axis],
    has_seed: bool,
) -> Result<(), SceneError> {
    let varied: Vec<_> = axes.iter().flat_map(|axis| &axis.keys).map(|key| &key.name).collect();
    for (nth, name) in varied.iter().enumerate() {
        if varied[..nth].contains(name) {
            return Err(SceneError::new(format!("`{name}` is varied twice")));
        }
    }
    for key in overrides.iter().flat_map(|text| keys_in(text)) {
        let clash = if varied.contains(&&key) {
            "is both set and varied"
        } else if key == "seed" && has_seed {
            "is set, but --seed would replace it"
        } else if is_window_key(&key) {
            "is for the window, and changes nothing in a sweep"
        } else {
            continue;
        };
        return Err(SceneError::new(format!("`{key}` {clash}")));
    }
    Ok(())
}

/// The settings, or the parameter or the key of an entry, that a `KEY=VALUE` gives.
fn keys_in(text: &str) -> Vec<String> {
    let (key, _) = text.split_once('=').unwrap_or_default();
    match EntryKey::parse(key).map(|entry| entry.to_string()).or_else(|| parameter_key(key)) {
        Some(key) => vec![key],
        None => scene::settings_in(text).iter().map(|setting| setting.key.into()).collect(),
    }
}

/// Opens the scene of every run that might be refused, so that no run fails after others have been
/// done. Returns the warnings of those scenes.
pub(super) fn check_runs(
    source: &SceneSource,
    shared: &[String],
    axes: &[Axis],
) -> Result<Vec<String>, SceneError> {
    // The scene's reader calls every override a `--set`, so its messages are reworded for the keys
    // that the user gave to `--vary`.
    let as_typed = |error: &SceneError| {
        let names = axes.iter().flat_map(|axis| &axis.keys).map(|key| &key.name);
        names.fold(error.to_string(), |message, name| {
            message.replace(&format!("--set {name}="), &format!("--vary {name}="))
        })
    };
    let mut warnings = Vec::new();
    let mut used = HashSet::new();
    let mut idle_somewhere: Vec<Idle> = Vec::new();
    for own in doubtful_combinations(axes) {
        let overrides = [shared, &own].concat();
        let (scene, idle) = open_run(source, &read_bytes, &overrides)
            .map_err(|error| SceneError::new(as_typed(&error)))?;
        used.extend(overrides.into_iter().filter(|text| idle.iter().all(|(own, _)| own != text)));
        idle_somewhere.extend(idle);
        let of_scene = scene.warnings.iter().filter(|warning| **warning != Warning::SameNoise);
        warnings.extend(of_scene.map(ToString::to_string));
    }
    if let Some((_, cause)) = idle_somewhere.iter().find(|(text, _)| !used.contains(text)) {
        return Err(SceneError::new(as_typed(cause)));
    }
    let mut keys_warned_of = HashSet::new();
    idle_somewhere.retain(|(text, _)| keys_warned_of.insert(keys_in(text)));
    warnings
        .extend(idle_somewhere.iter().map(|(_, why)| format!("in some runs, {}", as_typed(why))));
    let mut given = HashSet::new();
    warnings.retain(|warning| given.insert(warning.clone()));
    Ok(warnings)
}

/// Overrides for every combination of the values that may clash with the rest of the scene.
fn doubtful_combinations(axes: &[Axis]) -> Vec<Vec<String>> {
    axes.iter().fold(vec![Vec::new()], |so_far, axis| {
        let steps: BTreeSet<_> = axis.keys.iter().flat_map(VariedKey::doubtful_steps).collect();
        let with_step = |step| {
            so_far.iter().map(move |it| it.iter().cloned().chain(axis.overrides(step)).collect())
        };
        steps.into_iter().flat_map(with_step).collect()
    })
}
