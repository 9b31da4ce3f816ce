//! Turns a `KEY=VALUE`, as `--set` takes it, into a line of TOML.

use std::fmt;

use super::name::normalise;
use super::node::{Document, Node, Origin};
use super::{ReadFile, SceneError, Setting, Settings, keys, read_bytes};
use crate::flock::Species;
use crate::sand::Material;
use crate::text::abridged;

/// A key of one species or material, such as `species.shark.count`.
pub(crate) struct EntryKey {
    list: String,
    name: String,
    key: String,
}

impl EntryKey {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (list, rest) = text.split_once('.')?;
        let (name, key) = rest.split_once('.')?;
        let [list, name, key] = [list, name, key].map(normalise);
        let name = name.trim_matches(['"', '\'']).into();
        ["species", "material"].contains(&list.as_str()).then_some(Self { list, name, key })
    }

    /// The species whose looks or behaviour it changes. `None` for a key of a material, and for
    /// `count` and `share`.
    pub(crate) fn changed_species(&self) -> Option<&str> {
        let is_number_of_fish = ["count", "share"].contains(&self.key.as_str());
        (self.list == "species" && !is_number_of_fish).then_some(&self.name)
    }

    /// Whether it takes whole numbers only.
    pub(crate) fn is_whole(&self) -> bool {
        match self.list.as_str() {
            "species" => keys::is_whole::<Species>(&self.key),
            _ => keys::is_whole::<Material>(&self.key),
        }
    }
}

impl fmt::Display for EntryKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}.{}", self.list, self.name, self.key)
    }
}

impl Setting {
    /// Gives this setting a value that is written as for `--set`. An error starts with `name`.
    pub(crate) fn parse(
        &self,
        name: &str,
        value: &str,
        settings: &mut Settings,
    ) -> Result<(), SceneError> {
        let line = Override::new(&format!("\"{}\"={value}", self.key))?;
        let document = Document { name, ..line.document(&read_bytes) };
        let root = document.parse()?;
        Node::root(&document, &root)
            .entries()?
            .iter()
            .try_for_each(|node| self.read(node, settings))
    }
}

/// A `KEY=VALUE` from the command line, as a line of TOML.
pub(super) struct Override {
    name: String,
    toml: String,
    /// Whether it changes one key of a species or a material that is there already.
    pub is_amendment: bool,
}

impl Override {
    /// What messages call the override with this text.
    pub(super) fn name_of(text: &str) -> String {
        format!("--set {}", abridged(text))
    }

    pub(super) fn new(text: &str) -> Result<Self, SceneError> {
        let name = Self::name_of(text);
        let (key, value) =
            text.split_once('=').filter(|(key, _)| !key.trim().is_empty()).ok_or_else(|| {
                SceneError::new(format!("{name}: write it as KEY=VALUE, such as flock.count=500"))
            })?;
        // Quotes and brackets are awkward in a shell, so `wrap` is taken as `"wrap"`, and `5,5` as
        // `[5,5]`.
        let spellings = [value.trim().to_owned(), format!("[{value}]")];
        let is_toml = |spelling: &String| {
            !value.trim().is_empty() && toml::de::DeValue::parse(spelling).is_ok()
        };
        let value = spellings
            .into_iter()
            .find(is_toml)
            .unwrap_or_else(|| toml::Value::from(value).to_string());
        let amended = EntryKey::parse(key);
        let toml = match &amended {
            Some(EntryKey { list, name, key }) => {
                format!(
                    "{list} = {{ name = {}, {key} = {value} }}",
                    toml::Value::from(name.as_str())
                )
            }
            None => format!("{key} = {value}"),
        };
        Ok(Self { name, toml, is_amendment: amended.is_some() })
    }

    pub(super) fn document<'a>(&'a self, files: ReadFile<'a>) -> Document<'a> {
        Document { name: &self.name, text: &self.toml, origin: Origin::Override(files) }
    }
}
