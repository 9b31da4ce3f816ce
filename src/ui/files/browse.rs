//! The events by which the player is asked for a file, and chooses one.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

/// Asks the player for a file.
#[derive(Event)]
pub(crate) struct Browse(pub FilePurpose);

/// Whichever room serves the purpose observes this.
#[derive(Event)]
pub(crate) struct FileChosen {
    pub purpose: FilePurpose,
    pub path: PathBuf,
}

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilePurpose {
    Open,
    ImportPicture,
    Save,
    /// A copy of a world on the shelf.
    Download,
    ExportScene,
    Screenshot,
    Gif,
    ExportMeasures,
}

impl FilePurpose {
    pub(crate) fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::ImportPicture)
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Open => "browse-open",
            Self::ImportPicture => "browse-import",
            Self::Save | Self::Download => "browse-save",
            Self::ExportScene => "browse-export",
            Self::Screenshot => "browse-screenshot",
            Self::Gif => "browse-gif",
            Self::ExportMeasures => "browse-measures",
        }
    }

    /// A new file gets the first.
    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Open => &[
                "shoal", "toml", "csv", "tsv", "txt", "npy", "npz", "SHOAL", "TOML", "CSV", "TSV",
                "TXT",
            ],
            Self::ImportPicture => &["png", "jpg", "jpeg", "PNG", "JPG", "JPEG"],
            Self::Save | Self::Download => &["shoal"],
            Self::ExportScene => &["toml"],
            Self::Screenshot => &["png"],
            Self::Gif => &["gif"],
            Self::ExportMeasures => &["csv"],
        }
    }

    /// Whether a path has one of its extensions.
    pub(crate) fn suits(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
