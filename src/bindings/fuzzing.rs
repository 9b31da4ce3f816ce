//! Entry points for the fuzz targets in `fuzz`, one for each reader. Built only for them and for
//! tests.

use crate::Simulation;
use crate::bindings::peers;
use crate::lab::Protocol;
use crate::lab::sweep::{Axis, Plan};
use crate::lab::tracks::{TrackOptions, Tracks};
use crate::save::snapshot::Snapshot;
use crate::save::{self, SceneSource};
use crate::scene::{self, Scene};

/// A scene with more cells or fish than this is read but not run, so that a fuzzer spends its time
/// in the readers.
const MAX_CELLS_RUN: u32 = 20_000;
const MAX_FISH_RUN: u32 = 300;

/// A scene without the built-in tables, which take far longer to read than a fuzzer's input.
const SMALL: &str = "world = { width = 10, height = 10, cells_per_unit = 1 }
species = [{ name = 'tetra' }, { name = 'shark', hunts = true }]
material = [{ name = 's', phase = 'powder' }, { name = 'w', phase = 'liquid' }, { name = 'wall', symbol = '#' }]";

/// Reads bytes as a save file. It also wraps them in a valid header of each format version and
/// reads that, because random bytes would otherwise never get past the checksum.
pub fn read_save(bytes: &[u8]) {
    let sealed = (1..=save::VERSION).map(|version| {
        let mut sealed = Vec::new();
        let _ = save::seal(version, |body| body.write_all(bytes), &mut sealed);
        sealed
    });
    for bytes in sealed.chain([bytes.to_vec()]) {
        SceneSource::Save { name: "fuzz.shoal".into(), bytes }.open(&[]).iter().for_each(exercise);
    }
}

/// Reads bytes as a scene file.
pub fn read_scene(bytes: &[u8]) {
    read_text(&crate::text::decode(bytes), &[]);
}

/// Reads text as a map.
pub fn read_map(map: &str) {
    let toml = format!("{SMALL}\n[[paint]]\nat = [-2, 5]\nmap = {}", toml::Value::from(map));
    Scene::from_standalone_toml("fuzz", &toml, &[]).iter().for_each(exercise);
}

/// Reads bytes as a table of fish, and as tracks.
pub fn read_fish_table(bytes: &[u8]) {
    let file = |_: &std::path::Path, _| Ok(bytes.to_vec());
    if let Ok(tracks) = Tracks::read(&file, &["fuzz.csv".into()], &TrackOptions::default()) {
        assert!(tracks.measures().all(|frame| !frame.polarisation.is_infinite()));
        tracks.into_replay().iter().for_each(exercise);
    }
    if let Ok(mut scene) = Scene::from_standalone_toml("fuzz", SMALL, &[])
        && scene::add_fish_rows("fuzz", &crate::text::decode(bytes), &mut scene).is_ok()
    {
        exercise(&scene);
    }
}

/// Reads each line as a `--set`.
pub fn read_overrides(lines: &str) {
    read_text("flock.count = 20\nspout = [{}]", &lines.lines().map(Into::into).collect::<Vec<_>>());
}

/// Reads each line as a `--vary`. Whatever a sweep accepts, its runs must accept too.
pub fn read_axes(lines: &str) {
    let Ok(axes) = lines.lines().map(Axis::parse).collect() else { return };
    let source =
        SceneSource::Text { name: "fuzz".into(), toml: "fish = [{ position = [1, 1] }]".into() };
    if let Ok(plan) = Plan::new(source, Vec::new(), axes, None, 1, Protocol::of(1)) {
        for run in [0, plan.runs() / 2, plan.runs() - 1] {
            let scene = plan.scene_of(run);
            assert!(scene.is_ok(), "a sweep was accepted and its run {run} was not: {scene:?}");
        }
    }
}

fn read_text(toml: &str, overrides: &[String]) {
    // These keys open other files, and a fuzzer must stay with the bytes that it was given.
    let opens_files = |text: &str| {
        let text = text.to_lowercase();
        ["image", "from", "\\u", "\\x"].iter().any(|key| text.contains(key))
    };
    if !opens_files(toml) && !overrides.iter().any(|text| opens_files(text)) {
        Scene::read("fuzz", toml, overrides).iter().for_each(exercise);
    }
}

/// A scene that was accepted must run, stay finite, and survive being saved.
fn exercise(scene: &Scene) {
    if scene.settings.size().element_product() > MAX_CELLS_RUN
        || scene.starting_fish() > MAX_FISH_RUN
    {
        return;
    }
    let mut simulation = Simulation::new(scene).with_threads(std::num::NonZeroUsize::MIN);
    (0..3).for_each(|_| simulation.tick());
    assert!(peers::fish(&simulation).as_flattened().iter().all(|value| value.is_finite()));
    let mut bytes = Vec::new();
    let _ = save::write(&Snapshot::capture(&mut simulation.world, None), &mut bytes);
    let reopened = SceneSource::Save { name: "fuzz.shoal".into(), bytes }.open(&[]);
    let checksum = reopened.map(|scene| Simulation::new(&scene).checksum());
    assert_eq!(checksum, Ok(simulation.checksum()), "a save must open as the world that it holds");
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Besides the starting points, the seeds hold each input that once broke a reader.
    #[test]
    fn the_fuzzers_seeds_are_refused_or_run() {
        let readers: [(&str, fn(&[u8])); 6] = [
            ("save", read_save),
            ("scene", read_scene),
            ("fish_table", read_fish_table),
            ("map", |bytes| read_map(str::from_utf8(bytes).unwrap())),
            ("set", |bytes| read_overrides(str::from_utf8(bytes).unwrap())),
            ("vary", |bytes| read_axes(str::from_utf8(bytes).unwrap())),
        ];
        for (target, read) in readers {
            let folder = format!("{}/tests/fuzz/seeds/{target}", env!("CARGO_MANIFEST_DIR"));
            for seed in std::fs::read_dir(folder).unwrap() {
                read(&std::fs::read(seed.unwrap().path()).unwrap());
            }
        }
    }
}
