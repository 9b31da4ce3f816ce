//! Bindings to the JavaScript functions in `web/src/host.js`.

use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    /// The page's whole URL, with its query and its fragment.
    pub(crate) fn address() -> String;
    /// The page's URL without its query and its fragment.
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
    /// Tells the page that the first frame has run, so that it can hide the loading screen.
    pub(crate) fn begin();
    /// Tells the page that the program has stopped for good, and why.
    pub(crate) fn stop(cause: &str);
    /// Opens the browser's file picker. `accept` is the HTML attribute that filters file types.
    pub(super) fn pick(accept: &str, is_import: bool);
    /// The full Japanese font, or `None` until it has arrived. The first call starts the download.
    pub(super) fn font() -> Option<Vec<u8>>;
    /// Has a screen reader say a text.
    pub(super) fn announce(text: &str);
    #[wasm_bindgen(js_name = nextNews)]
    fn next_news_json() -> Option<String>;
}

/// An event that the page's JavaScript has queued for the program since the last frame.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(super) enum News {
    /// A file was picked or dropped.
    Chosen {
        name: String,
        is_import: bool,
    },
    /// A picked or dropped file could not be read, or is too large.
    Refused {
        cause: String,
    },
    /// The fragment of the page's URL has changed.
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
    /// Writing to the browser's database works again after an error.
    Stored,
    NotFilmed {
        cause: String,
    },
    /// The Japanese font has arrived.
    Font,
    NoFont {
        cause: String,
    },
    /// What the visitor has asked of the browser or the system.
    Wishes {
        less_motion: bool,
        text_scale: f32,
    },
}

pub(super) fn next_news() -> Option<News> {
    serde_json::from_str(&next_news_json()?).ok()
}
