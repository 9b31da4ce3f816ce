//! The languages of the window, read from `assets/languages`.
//!
//! The interface names each of its texts by an id. What a scene file says is English there, because
//! it is saved with the world, so it is looked up by that English. A user's own text stays as it is.

mod causes;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use serde::{Deserialize, Serialize};

use causes::Causes;

/// M PLUS 1, for the kana and kanji that egui's own fonts lack.
#[cfg(not(target_family = "wasm"))]
pub(crate) static JAPANESE_FONT: &[u8] = include_bytes!("../../../assets/fonts/Mplus1-Regular.otf");
/// Only the glyphs that name the language. The page fetches the whole font once it needs more.
#[cfg(target_family = "wasm")]
pub(crate) static JAPANESE_FONT: &[u8] = include_bytes!("../../../assets/fonts/Mplus1-Menu.otf");

static TRANSLATIONS: LazyLock<[Translation; Language::ALL.len()]> =
    LazyLock::new(|| Language::ALL.map(Translation::read));

/// The texts that features bring with them, by id. They stand in where a language lacks that id.
static ADDED_ENGLISH: OnceLock<HashMap<String, &str>> = OnceLock::new();

/// Takes the texts of all features at once.
pub(crate) fn add_english(texts: Vec<(String, &'static str)>) {
    ADDED_ENGLISH.get_or_init(|| texts.into_iter().collect());
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "ja")]
    Japanese,
}

/// Joins the Fluent files in one language's folder into one text.
macro_rules! interface_texts {
    ($code:literal) => {
        concat!(
            include_str!(concat!("../../../assets/languages/", $code, "/interface.ftl")),
            include_str!(concat!("../../../assets/languages/", $code, "/lab.ftl")),
            include_str!(concat!("../../../assets/languages/", $code, "/settings.ftl")),
            include_str!(concat!("../../../assets/languages/", $code, "/sharing.ftl")),
        )
    };
}

/// The embedded files of one language.
struct Files {
    code: &'static str,
    /// The interface's texts by id, in Fluent's syntax.
    interface: &'static str,
    /// TOML that translates the English names and descriptions in the built-in scenes and tables.
    contents: &'static str,
    /// TOML that translates the causes of errors and warnings.
    causes: &'static str,
}

impl Language {
    pub(crate) const ALL: [Self; 2] = [Self::English, Self::Japanese];

    fn files(self) -> Files {
        match self {
            Self::English => {
                Files { code: "en", interface: interface_texts!("en"), contents: "", causes: "" }
            }
            Self::Japanese => Files {
                code: "ja",
                interface: interface_texts!("ja"),
                contents: include_str!("../../../assets/languages/ja.toml"),
                causes: include_str!("../../../assets/languages/ja/causes.toml"),
            },
        }
    }

    /// The language of a tag such as `ja-JP`, if Shoal has it.
    pub(crate) fn of_tag(tag: &str) -> Option<Self> {
        let code = tag.split(['-', '_']).next()?;
        Self::ALL.into_iter().find(|language| language.files().code.eq_ignore_ascii_case(code))
    }

    /// A text of the interface in this language, with its values filled in. A value named `cause`
    /// is a message in English, and is translated too.
    pub(crate) fn say(self, phrase: impl Into<Phrase>) -> String {
        let Phrase { id, values } = phrase.into();
        let Translation { interface: bundle, causes, .. } = &TRANSLATIONS[self as usize];
        let pattern = bundle.get_message(&id).and_then(|message| message.value());
        let Some(pattern) = pattern else {
            let added = ADDED_ENGLISH.get().and_then(|texts| texts.get(&*id));
            debug_assert!(added.is_some(), "{self:?} has no text `{id}`");
            return added.copied().unwrap_or(&id).into();
        };
        let values: FluentArgs = values
            .into_iter()
            .map(|(name, value)| {
                (name, if name == "cause" { causes.translate(&value) } else { value })
            })
            .collect();
        bundle.format_pattern(pattern, Some(&values), &mut Vec::new()).into()
    }

    /// A name or a description from a scene file. Only the built-in ones have translations.
    pub(crate) fn translate(self, english: &str) -> String {
        TRANSLATIONS[self as usize].contents.get(english).map_or(english, String::as_str).into()
    }
}

struct Translation {
    interface: FluentBundle<FluentResource>,
    contents: HashMap<String, String>,
    causes: Causes,
}

impl Translation {
    /// Parses a language's files. A text with a syntax error is left out, which makes the tests
    /// fail.
    fn read(language: Language) -> Self {
        let files = language.files();
        let texts =
            FluentResource::try_new(files.interface.into()).unwrap_or_else(|(read, _)| read);
        let mut interface = FluentBundle::new_concurrent(files.code.parse().into_iter().collect());
        // egui would draw the marks that isolate a value's direction as boxes.
        interface.set_use_isolating(false);
        interface.add_resource_overriding(texts);
        Self {
            interface,
            contents: toml::from_str(files.contents).unwrap_or_default(),
            causes: toml::from_str(files.causes).unwrap_or_default(),
        }
    }
}

/// The id of a text, and the values that go into it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phrase {
    pub id: Cow<'static, str>,
    values: Vec<(&'static str, String)>,
}

pub(crate) fn phrase(id: impl Into<Cow<'static, str>>) -> Phrase {
    Phrase { id: id.into(), values: Vec::new() }
}

impl Phrase {
    pub(crate) fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.values.push((name, value.to_string()));
        self
    }
}

impl From<&'static str> for Phrase {
    fn from(id: &'static str) -> Self {
        phrase(id)
    }
}

impl From<String> for Phrase {
    fn from(id: String) -> Self {
        phrase(id)
    }
}
