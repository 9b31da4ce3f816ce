//! Takes one column's heading apart: `X#wcentroid (cm)`, `x2`, `fish1_y` or `time [ms]`.

use super::{Role, folded};

/// The characters that may separate the words of a heading.
pub(super) const WORD_SEPARATORS: [char; 5] = ['_', '.', '-', ' ', '#'];
/// Labels that may follow their quantity with no separator, as in `xmin`.
const LABELS_WITHOUT_SEPARATOR: [&str; 2] = ["min", "max"];

/// A column's heading, in lower case.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    /// The whole heading, with its unit.
    pub text: String,
    /// The heading without its unit.
    pub name: String,
    /// The unit in brackets at its end. Empty if it has none.
    pub unit: String,
    /// The fish that a row of individuals above the header names for this column.
    pub fish: Option<String>,
    /// Whether a row of body parts above the header gave this column its label.
    pub is_of_body_part: bool,
}

impl Heading {
    pub(super) fn new(field: &str) -> Self {
        // NumPy puts a `#` before a header.
        let text = folded(field.trim().trim_start_matches('#'));
        let with_unit = text.strip_suffix([')', ']']).and_then(|rest| rest.rsplit_once(['(', '[']));
        let (name, unit) = with_unit.unwrap_or((&text, ""));
        let (name, unit) = (name.trim().into(), unit.trim().into());
        Self { name, unit, text, fish: None, is_of_body_part: false }
    }

    /// Whether its name is this word, whatever joins its parts and whatever follows a `#`.
    pub(super) fn is(&self, word: &str) -> bool {
        let name = self.name.split('#').next().unwrap_or_default();
        name.split(WORD_SEPARATORS).eq(word.split('_'))
    }

    pub(super) fn is_usual_for(&self, role: Role) -> bool {
        role.usual_names().iter().any(|name| self.is(name))
    }

    /// What else its name holds, if it is that of a quantity such as `x`: `2` for `x2`, `head` for
    /// `head_x`, and nothing for `x`.
    pub(super) fn label_of(&self, quantity: &str) -> Option<&str> {
        let after = self.name.strip_prefix(quantity).and_then(|rest| {
            let needs_no_separator = rest.chars().all(|c| c.is_ascii_digit())
                || LABELS_WITHOUT_SEPARATOR.contains(&rest);
            if needs_no_separator { Some(rest) } else { rest.strip_prefix(WORD_SEPARATORS) }
        });
        let label =
            after.or_else(|| self.name.strip_suffix(quantity)?.strip_suffix(WORD_SEPARATORS))?;
        Some(label.trim_matches(WORD_SEPARATORS))
    }

    /// The unit of a column of time in seconds, if this heading gives one.
    pub(super) fn seconds_per_unit(&self) -> Option<f64> {
        match self.unit.as_str() {
            "s" | "sec" | "seconds" => Some(1.0),
            "ms" | "msec" => Some(1e-3),
            "us" | "\u{3bc}s" => Some(1e-6),
            "min" => Some(60.0),
            "h" | "hours" => Some(3600.0),
            _ if self.is("time_ms") || self.is("timestamp_ms") => Some(1e-3),
            _ => (self.is("seconds") || self.is("time_s")).then_some(1.0),
        }
    }
}
