//! Computes a sweep's `setup` column: a hash that tells its rows from those of any other sweep.
//!
//! It compares only rows of one version. Another version may hash the same scene differently, and
//! no hash can see that the code of a rule has changed, so its rows are checked by running them.

use xxhash_rust::xxh3::xxh3_64;

use crate::api::simulation::Simulation;
use crate::lab::Protocol;
use crate::scene::{Scene, Settings, ViewSettings};

/// A hash of all that decides a run's results, but for the varied keys and the seed.
pub(super) fn setup_of(scene: &Scene, protocol: &Protocol) -> String {
    let usual = Settings::default();
    let settings = Settings {
        // The seed is in each row, so that more repeats can be added to the same table.
        seed: 0,
        tools: usual.tools,
        view: ViewSettings { group_radius: scene.settings.view.group_radius, ..usual.view },
        ..scene.settings
    };
    let scene =
        Scene { settings, description: String::new(), hint: String::new(), ..scene.clone() };
    // The checksum of the starting state covers the paint and the fish, also those that come from
    // other files.
    let start = Simulation::new(&scene).checksum();
    // What a varied key does depends on the sums that use it, and on the paint that has its name.
    let sums = scene.parameters.as_ref().map(|it| values_in(&it.text)).unwrap_or_default();
    let rules = scene.to_standalone_toml() + &scene.paint_toml();
    let text = format!("{} {start} {rules}{sums}", protocol.describe());
    hash_of(&text)
}

/// A scene file without its comments, its layout and its words for the player.
fn values_in(text: &str) -> String {
    let Ok(mut table) = text.parse::<toml::Table>() else { return text.into() };
    table.retain(|key, _| !["description", "hint"].contains(&key));
    table.to_string()
}

/// A hash of a text, in the form of a `setup`.
pub(super) fn hash_of(text: &str) -> String {
    format!("s{:016x}", xxh3_64(text.as_bytes()))
}

/// Whether a text has the form of a whole `setup`, in any version.
pub(super) fn is_setup(text: &str) -> bool {
    text.strip_prefix('s').is_some_and(is_hash)
}

/// Whether a text is 64 bits in hexadecimal, as a checksum is.
pub(super) fn is_hash(text: &str) -> bool {
    text.len() == 16 && u64::from_str_radix(text, 16).is_ok()
}
