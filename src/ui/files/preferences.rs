//! What the window remembers between sessions.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::ui::pen::Pen;

const MOST_RECENT: usize = 8;

/// `preferences.toml`. Keys that it lacks keep their defaults, and unknown ones are ignored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::ui) struct Preferences {
    /// On top of the display's own scale.
    pub interface_scale: f32,
    pub shows_settings: bool,
    pub is_full_screen: bool,
    pub has_seen_hint: bool,
    /// The latest first.
    pub recent: Vec<PathBuf>,
    pub pen: Pen,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            interface_scale: 1.0,
            shows_settings: true,
            is_full_screen: false,
            has_seen_hint: false,
            recent: Vec::new(),
            pen: Pen::default(),
        }
    }
}

impl Preferences {
    pub(super) fn path(folder: &Path) -> PathBuf {
        folder.join("preferences.toml")
    }

    /// A file that cannot be read gives the defaults: nothing in it is worth stopping for.
    pub(super) fn read(folder: &Path) -> Self {
        let read = std::fs::read_to_string(Self::path(folder))
            .ok()
            .and_then(|text| toml::from_str::<Self>(&text).ok());
        read.filter(|read| (0.5..=4.0).contains(&read.interface_scale)).unwrap_or_default()
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(toml::to_string(self).map_err(io::Error::other)?.as_bytes())
    }

    pub(super) fn remember(&mut self, path: &Path) {
        // TOML holds only Unicode.
        if path.to_str().is_some() {
            self.recent.retain(|known| known != path);
            self.recent.insert(0, path.into());
            self.recent.truncate(MOST_RECENT);
        }
    }
}
