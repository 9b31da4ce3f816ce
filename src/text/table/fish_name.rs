//! What a table calls a fish: `7`, `fish12` or `Nemo`.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Names sort as people count, with `fish2` before `fish10`. `1` and `1.0` are the same fish,
/// and so are two names that differ only in Unicode form.
#[derive(Clone, Debug)]
pub(crate) struct FishName {
    stem: String,
    /// The number at the end of the name, or minus infinity if there is none.
    number: f64,
}

impl FishName {
    pub(super) fn new(text: &str) -> Self {
        let text: String = text.nfkc().collect();
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        Self { stem: stem.into(), number: text[stem.len()..].parse().unwrap_or(f64::NEG_INFINITY) }
    }

    pub(crate) fn numbered(number: f64) -> Self {
        Self { stem: String::new(), number }
    }

    /// Adds the arena to a name, because each arena of a video numbers its fish from the start.
    pub(super) fn in_arena(self, arena: &str) -> Self {
        Self { stem: format!("{arena}\n{}", self.stem), ..self }
    }

    pub(crate) fn to_lowercase(&self) -> Self {
        Self { stem: self.stem.to_lowercase(), number: self.number }
    }
}

impl Ord for FishName {
    fn cmp(&self, other: &Self) -> Ordering {
        self.stem.cmp(&other.stem).then(self.number.total_cmp(&other.number))
    }
}

impl PartialOrd for FishName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for FishName {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for FishName {}
