//! Links: addresses of the page that hold a world, or say where to find one. `docs/saves.md` has the layout.

mod address;
mod lines;
mod packing;
#[cfg(test)]
mod tests;

use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::snapshot::starting_world;
use crate::fluid::Currents;
use crate::save::snapshot::Snapshot;
use crate::save::{self, Parts};
use crate::scene::{BuiltIn, SETTINGS, Scene, SceneError, Setting, Settings};
use crate::tick::Checksum;
pub(crate) use address::{Address, LOCAL_PAGE, PAGE, is_link};

/// The most characters in a link that the window offers. A longer one opens too, but mail and chat
/// programs cut it.
pub(crate) const LONGEST_OFFERED: usize = 32_000;
/// What error messages call a link, in place of a file's name.
const NAME: &str = "the link";

/// What an address's fragment holds. Links are stored, so variants and fields keep their order,
/// and a new variant needs a new version.
#[derive(Debug, Serialize, Deserialize)]
enum Link {
    /// A built-in scene by name, with some settings changed. It opens that scene as the running
    /// version has it.
    BuiltIn { name: String, changes: Vec<Change> },
    /// The contents of a save.
    World { name: String, format: u32, text: Vec<lines::Piece>, sections: Vec<u8> },
}

/// A setting that differs from the scene's.
#[derive(Debug, Serialize, Deserialize)]
struct Change {
    code: [u8; 2],
    /// The setting's value, written as `--set` takes it.
    value: String,
}

/// A hash of a setting's key in two bytes, where the key itself would take about twenty.
fn code_of(setting: &Setting) -> [u8; 2] {
    (xxh3_64(setting.key.as_bytes()) as u16).to_le_bytes()
}

/// The fragment of an address (what follows its `#`) that resumes the world from this snapshot.
pub(crate) fn to_moment(snapshot: &Snapshot) -> Result<String, SceneError> {
    let mut sections = Vec::new();
    save::write_sections(snapshot, &mut sections).map_err(refusal)?;
    // A path would tell strangers about the sender's folders.
    let name = Path::new(&snapshot.loaded.name).file_stem().unwrap_or_default();
    packing::pack(&Link::World {
        name: name.to_string_lossy().into(),
        format: save::VERSION,
        text: lines::shorten(&snapshot.to_scene().to_standalone_toml()),
        sections,
    })
}

/// Whether a link to this moment would be much shorter, and short enough to send, once the
/// world's currents had been [rounded](Currents::round).
pub(crate) fn is_worth_rounding(snapshot: &Snapshot) -> bool {
    /// A world that takes more memory is slow to pack, and its cells alone all but fill a link.
    const MAX_STATE_BYTES: usize = 4 << 20;
    const MIN_CHARACTERS_SAVED: usize = 4000;
    let Some(exact) = snapshot.state.get::<Currents>() else { return false };
    if snapshot.state.bytes() > MAX_STATE_BYTES {
        return false;
    }
    let mut rounded = exact.clone();
    rounded.round();
    let fragments = [to_moment(snapshot), packing::pack(exact), packing::pack(&rounded)];
    let [Ok(whole), Ok(exact), Ok(rounded)] = fragments else { return false };
    let saved = exact.len().saturating_sub(rounded.len());
    saved >= MIN_CHARACTERS_SAVED && whole.len() <= LONGEST_OFFERED + saved
}

/// The fragment that opens a scene at its start.
pub(crate) fn to_start(scene: &Scene) -> Result<String, SceneError> {
    match as_built_in(scene) {
        Some(link) => packing::pack(&link),
        None => to_moment(&Snapshot::capture(&mut starting_world(scene), None)),
    }
}

/// `None` unless a built-in scene's name and some settings give exactly this scene.
fn as_built_in(scene: &Scene) -> Option<Link> {
    let original = BuiltIn::named(&scene.name).ok()?.read().ok()?.settings;
    // The tool in the sender's hand is not worth its characters.
    let scene = scene.with_settings(Settings { tools: original.tools, ..scene.settings });
    let changes = SETTINGS.iter().filter_map(|setting| {
        let value = setting.show(scene.settings);
        (value != setting.show(original)).then(|| Change { code: code_of(setting), value })
    });
    let link = Link::BuiltIn { name: scene.name.clone(), changes: changes.collect() };
    let identity =
        |scene: &Scene| (scene.to_standalone_toml(), Checksum::of(&starting_world(scene)));
    (identity(&link.open(&[]).ok()?) == identity(&scene)).then_some(link)
}

impl Link {
    fn open(&self, overrides: &[String]) -> Result<Scene, SceneError> {
        match self {
            Self::BuiltIn { name, changes } => {
                let mut all =
                    changes.iter().map(Change::to_override).collect::<Result<Vec<_>, _>>()?;
                all.extend_from_slice(overrides);
                open_built_in(name, &all)
            }
            &Self::World { format, .. } if format > save::VERSION => Err(from_newer_release()),
            Self::World { name, format, text, sections } => {
                let toml = &lines::restore(text)?;
                let parts = Parts { version: *format, toml, state: &sections[..] };
                let name = crate::text::abridged(name);
                Ok(Scene { name, ..parts.open(NAME, overrides)? })
            }
        }
    }
}

impl Change {
    fn to_override(&self) -> Result<String, SceneError> {
        let setting = SETTINGS.iter().find(|setting| code_of(setting) == self.code);
        Ok(format!("{}={}", setting.ok_or_else(from_newer_release)?.key, self.value))
    }
}

/// A link may come from anyone, so it reads no file.
fn open_built_in(name: &str, overrides: &[String]) -> Result<Scene, SceneError> {
    let built_in = BuiltIn::named(name)?;
    let no_files = |_: &Path, _: u64| Err(SceneError::new("a link cannot name a file"));
    Scene::read_through(&no_files, built_in.name, built_in.toml, overrides)
}

fn refusal(why: impl std::fmt::Display) -> SceneError {
    SceneError::unreadable(NAME.as_ref(), why)
}

fn from_newer_release() -> SceneError {
    refusal("a newer Shoal made it")
}

fn damaged() -> SceneError {
    refusal("it is damaged or cut short; ask for it again, or for the file")
}
