//! Reads what an address asks for: in its query, which a person can write, and in its fragment.

use super::{open_built_in, packing, refusal};
use crate::scene::{DEFAULT_SCENE, Scene, SceneError};
use crate::text::Language;

/// The page that a desktop's links lead to. A release is built with the published one.
pub(crate) const PAGE: &str = match option_env!("SHOAL_PAGE") {
    Some(page) => page,
    None => LOCAL_PAGE,
};
pub(crate) const LOCAL_PAGE: &str = "http://localhost:8000/";
const MAX_CHARACTERS: usize = 4_000_000;

/// Whether a text is meant as a link, and not as a scene's name or a path.
pub(crate) fn is_link(text: &str) -> bool {
    let scheme = text.trim_start_matches(is_wrapping).split_once("://").unwrap_or_default().0;
    ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known))
}

/// Whether this is one of the characters that mail and chat programs put round a link.
fn is_wrapping(character: char) -> bool {
    character.is_whitespace() || "<>".contains(character)
}

/// What an address of the page asks for. Unknown keys in its query are ignored, since many sites
/// add their own to a link.
#[derive(Debug, Default)]
pub(crate) struct Address {
    scene: Option<String>,
    overrides: Vec<String>,
    fragment: String,
    ticks: Option<String>,
    pub language: Option<Language>,
    pub is_embedded: bool,
}

impl Address {
    pub(crate) fn read(text: &str) -> Self {
        let text = text.trim_matches(is_wrapping);
        let (page, fragment) = text.split_once('#').unwrap_or((text, ""));
        // Mail breaks a long line, and a sentence ends in a full stop.
        let fragment = fragment.trim_end_matches(['.', ',', ')']).split_whitespace().collect();
        let mut address = Self { fragment, ..Self::default() };
        let query = page.split_once('?').unwrap_or_default().1;
        for (key, value) in form_urlencoded::parse(query.as_bytes()) {
            match key.to_lowercase().as_str() {
                "scene" => address.scene = Some(value.into()),
                "set" => address.overrides.push(value.into()),
                "seed" => address.overrides.push(format!("seed={value}")),
                "ticks" => address.ticks = Some(value.into()),
                "lang" => address.language = Language::of_tag(&value),
                "embed" => address.is_embedded = !matches!(&*value, "0" | "false"),
                _ => {}
            }
        }
        address
    }

    /// Whether it asks for anything but the page as it first opens.
    pub(crate) fn names_a_world(&self) -> bool {
        self.scene.is_some() || !self.fragment.is_empty() || !self.overrides.is_empty()
    }

    /// The tick to run to and pause at.
    #[cfg(any(test, target_family = "wasm"))]
    pub(crate) fn last_tick(&self) -> Result<Option<u64>, SceneError> {
        let read = |text: &str| {
            text.parse().map_err(|_| refusal("`ticks` must be a whole number, 0 or more"))
        };
        self.ticks.as_deref().map(read).transpose()
    }

    /// The scene that it asks for. A fragment holds a whole world, so with one the query's scene
    /// and settings do not count.
    pub(crate) fn open(&self, overrides: &[String]) -> Result<Scene, SceneError> {
        if self.fragment.len() > MAX_CHARACTERS {
            return Err(refusal(format!("it passes the limit of {MAX_CHARACTERS} characters")));
        }
        if !self.fragment.is_empty() {
            return packing::unpack(&self.fragment)?.open(overrides);
        }
        let name = self.scene.as_deref().unwrap_or(DEFAULT_SCENE);
        open_built_in(name, &[&self.overrides, overrides].concat())
    }

    /// As [`Self::open`], for a link that a person has handed over. It may be of some other site.
    pub(crate) fn open_given(text: &str, overrides: &[String]) -> Result<Scene, SceneError> {
        let address = Self::read(text);
        if !address.names_a_world() {
            return Err(refusal("it names no scene and holds no world"));
        }
        address.open(overrides)
    }
}
