//! Text that people read and write: the window's translations, the encodings of files, and the
//! tables of fish that trackers and spreadsheets save.

mod encoding;
pub(crate) mod table;
mod translation;

pub(crate) use encoding::decode;
pub(crate) use translation::{JAPANESE_FONT, Language, Phrase, add_english, phrase};

/// Cuts a user's text down to a length that an error message can quote.
pub(crate) fn abridged(text: &str) -> String {
    const MAX_CHARS: usize = 48;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
