//! The functions of `web/src/host.js`.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// The whole address.
    pub(crate) fn address() -> String;
    /// The address without its query and its fragment.
    pub(super) fn page() -> String;
    #[wasm_bindgen(js_name = showAddress)]
    pub(super) fn show_address(address: &str);
    /// Puts a link into the address bar and, if the browser allows it, on the clipboard.
    pub(super) fn share(link: &str);
    /// Puts text on the clipboard.
    #[wasm_bindgen(js_name = copyText)]
    pub(super) fn copy_text(text: &str);
    #[wasm_bindgen(js_name = isFullScreen)]
    pub(super) fn is_full_screen() -> bool;
    /// Asks the browser to fill the screen with the page, or to stop. It may refuse.
    #[wasm_bindgen(js_name = setFullScreen)]
    pub(super) fn set_full_screen(is_wanted: bool);
    #[wasm_bindgen(js_name = dropFragment)]
    pub(super) fn drop_fragment();
    /// The first frame has run.
    pub(crate) fn begin();
    /// There will be no more frames.
    pub(crate) fn stop(cause: &str);
    /// Opens the browser's file picker. `accept` is the attribute of a file input.
    pub(super) fn pick(accept: &str, is_import: bool);
    /// The whole Japanese font, once it has come. The first call asks for it.
    pub(super) fn font() -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = nextNews)]
    fn next_news_json() -> Option<String>;
}

/// What has happened in the browser since the last frame.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum News {
    /// A file was picked or dropped.
    Chosen {
        name: String,
        is_import: bool,
    },
    /// Such a file could not be taken.
    Refused {
        cause: String,
    },
    /// The address has another fragment.
    Moved,
    Typed {
        text: String,
        is_draft: bool,
    },
    Copied,
    NotCopied,
    NotStored {
        cause: String,
    },
    /// Storing works again.
    Stored,
    NoFont {
        cause: String,
    },
}

pub(super) fn next_news() -> Option<News> {
    serde_json::from_str(&next_news_json()?).ok()
}
