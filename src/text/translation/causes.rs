//! Translates the causes of errors and warnings.
//!
//! Readers word their messages in English, for the command line and for Python as well. The window
//! finds a message's translation by the pattern from which that English was formatted.

use serde::Deserialize;

/// Patterns in English, each with its translation, in the order in which they are tried.
#[derive(Default, Deserialize)]
pub(super) struct Causes {
    pub causes: Vec<(String, String)>,
    /// The same for what the parser of TOML says. These are tried first.
    of_toml: Vec<(String, String)>,
}

impl Causes {
    /// The message in this language. Any part that fits no pattern, such as a file's name or what
    /// the system said, stays as it is.
    pub(super) fn translate(&self, message: &str) -> String {
        // A user's text may nest patterns without end, and no message of Shoal's goes this deep.
        const MAX_DEPTH: usize = 40;
        self.translate_to_depth(message, MAX_DEPTH)
    }

    fn translate_to_depth(&self, message: &str, depth: usize) -> String {
        let patterns = self.of_toml.iter().chain(&self.causes);
        let found = patterns.filter(|_| depth > 0).find_map(|(english, translation)| {
            Some((values_in(message, english)?, translation.as_str()))
        });
        let Some((values, mut rest)) = found else { return message.into() };
        let mut translated = String::new();
        while let Some(start) = rest.find(['{', '<']) {
            let (mark, after) = rest[start..].split_at("{1}".len());
            let value = values[usize::from(mark.as_bytes()[1] - b'1')];
            translated += &rest[..start];
            if mark.starts_with('<') {
                translated += &self.translate_to_depth(value, depth - 1);
            } else {
                translated += value;
            }
            rest = after;
        }
        translated + rest
    }
}

/// What fills each `{}` of a pattern to give this message, if the message fits the pattern.
fn values_in<'a>(message: &'a str, pattern: &str) -> Option<Vec<&'a str>> {
    let Some((before_last, ending)) = pattern.rsplit_once("{}") else {
        return (message == pattern).then(Vec::new);
    };
    let mut words = before_last.split("{}");
    let mut rest = message.strip_prefix(words.next()?)?.strip_suffix(ending)?;
    let mut values = Vec::new();
    for between in words {
        let (value, after) = rest.split_once(between)?;
        values.push(value);
        rest = after;
    }
    values.push(rest);
    Some(values)
}
