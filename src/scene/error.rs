//! The error for a refused scene, and the helpers that word its message.

use crate::text::abridged;

/// What is wrong with a scene and where, as one line of text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{remedy}")]
pub struct SceneError {
    cause: String,
    /// What to do about it. It is empty, or starts with a semicolon.
    remedy: String,
}

impl SceneError {
    pub(crate) fn new(message: impl AsRef<str>) -> Self {
        // Messages quote the user's text, which must not break the line or drive the terminal.
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        Self { cause: message.as_ref().chars().map(printable).collect(), remedy: String::new() }
    }

    pub(crate) fn unreadable(path: &std::path::Path, why: impl std::fmt::Display) -> Self {
        Self::new(format!("cannot read {}: {why}", path.display()))
    }

    pub(super) fn followed_by(self, advice: &str) -> Self {
        Self { cause: self.cause + advice, ..self }
    }

    /// Adds the name of the entry that the error is in, as in "(in material `goo`)".
    pub(super) fn within(self, kind: &str, name: &str) -> Self {
        self.followed_by(&format!(" (in {kind} `{name}`)"))
    }

    pub(crate) fn with_remedy(self, remedy: Option<&str>) -> Self {
        Self { remedy: remedy.map(|remedy| format!("; {remedy}")).unwrap_or_default(), ..self }
    }

    /// Drops advice on the flags of a command, which is of no use in the window.
    pub(crate) fn without_flags(self) -> Self {
        if self.remedy.contains("--") { self.with_remedy(None) } else { self }
    }
}

/// The candidate that is spelt most like `word`.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> &'a str {
    let word = abridged(word).to_lowercase();
    let similarity = |candidate: &str| {
        strsim::jaro_winkler(&word, candidate)
            + strsim::normalized_damerau_levenshtein(&word, candidate)
    };
    candidates
        .into_iter()
        .max_by(|a, b| similarity(a).total_cmp(&similarity(b)))
        .unwrap_or_default()
}

/// The known dotted key that a user most likely meant.
pub(super) fn nearest_key<'a>(
    key: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> &'a str {
    // The right name under the wrong table is the likeliest mistake.
    let misplaced = known
        .clone()
        .into_iter()
        .filter(|known| known.rsplit('.').next() == key.rsplit('.').next());
    match nearest(key, misplaced) {
        "" => nearest(key, known),
        found => found,
    }
}

/// Advice for TOML that fails to parse at `offset`, if the cause is a common mistake.
pub(super) fn advice_for(toml: &str, offset: usize) -> Option<&'static str> {
    let (before, after) = toml.split_at_checked(offset)?;
    let is_digit = |c: char| c.is_ascii_digit();
    if toml.starts_with("{\\rtf") {
        Some("this is rich text; save it as plain text")
    } else if after.starts_with(['“', '”', '„', '‘', '’']) {
        Some("use straight quotes, \", not curly ones")
    } else if after.starts_with(|c| matches!(c, '\u{3000}' | '！'..='～')) {
        Some("use plain digits, signs and spaces, not full-width ones")
    } else if before.ends_with(is_digit) && after.strip_prefix(',')?.starts_with(is_digit) {
        Some("write decimals with a point, as in 0.5")
    } else {
        None
    }
}

/// The end of a message about a name that may be garbled: one short word is too little for a
/// file's encoding to be detected with certainty.
pub(super) fn encoding_advice(name: &str) -> &'static str {
    if name.is_ascii() { "" } else { "; if that is not what you wrote, save the file as UTF-8" }
}
