//! Reads one `--vary` argument of a sweep: keys that move together, and the values that they take.

use std::collections::HashSet;

use super::varied_key::VariedKey;
use crate::scene::SceneError;
use crate::text::abridged;

/// One dimension of a sweep.
#[derive(Clone, Debug)]
pub(crate) struct Axis {
    /// The keys that move together. There is at least one, and all have the same number of values.
    pub keys: Vec<VariedKey>,
}

impl Axis {
    /// Parses `KEY=VALUES`, `KEY+KEY=VALUES` or `KEY=VALUES+KEY=VALUES`.
    pub(crate) fn parse(text: &str) -> Result<Self, SceneError> {
        let name = format!("--vary {}", abridged(text));
        let error_for = |why: &str| SceneError::new(format!("{name}: {why}"));
        let mut keys = Vec::new();
        let mut shared_values = None;
        for part in parts(text).into_iter().rev() {
            let given = part.split_once('=').or(shared_values.map(|values| (part, values)));
            let (key, values) = given.ok_or_else(|| {
                error_for("write it as KEY=FROM:TO:STEPS or KEY=A,B,C, such as flock.noise=0:90:10")
            })?;
            shared_values = Some(values);
            keys.insert(0, VariedKey::parse(&name, key, values)?);
        }
        let axis = Self { keys };
        if let Some(odd) = axis.keys.iter().find(|key| key.values.len() != axis.len()) {
            return Err(error_for(&format!(
                "keys that move together need as many values, but `{}` has {} and `{}` has {}",
                axis.keys[0].name,
                axis.len(),
                odd.name,
                odd.values.len()
            )));
        }
        let mut seen = HashSet::new();
        let mut steps = (0..axis.len()).map(|index| axis.label(index));
        match steps.find(|label| !seen.insert(label.clone())) {
            Some(twice) => Err(error_for(&format!(
                "it gives the value {twice} twice{}",
                if axis.keys[0].is_whole() { " (counts are rounded)" } else { "" }
            ))),
            None => Ok(axis),
        }
    }

    /// How many steps it has.
    pub(crate) fn len(&self) -> usize {
        self.keys[0].values.len()
    }

    /// The values of one step, as fields of CSV.
    pub(super) fn label(&self, index: usize) -> String {
        self.keys.iter().map(|key| key.values[index].as_str()).collect::<Vec<_>>().join(",")
    }

    /// The `KEY=VALUE` overrides of one step.
    pub(super) fn overrides(&self, index: usize) -> impl Iterator<Item = String> {
        self.keys.iter().map(move |key| format!("{}={}", key.name, key.values[index]))
    }
}

/// Splits the text at each `+` that comes before a key, and so not at the `+` in `1e+3`.
fn parts(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (plus, _) in text.match_indices('+') {
        let rest = text[plus + 1..].trim_start();
        if rest.starts_with(char::is_alphabetic) && rest.contains('=') {
            parts.push(&text[start..plus]);
            start = plus + 1;
        }
    }
    parts.push(&text[start..]);
    parts
}
