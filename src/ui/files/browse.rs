//! The events by which the player is asked for a file, and chooses one.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

/// An event that asks the player to choose a file.
#[derive(Event)]
pub(crate) struct Browse(pub FilePurpose);

/// The player has chosen a file. The module that handles `purpose` observes this event.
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
    /// Writing one of the worlds on the shelf to a file.
    Download,
    ExportScene,
    Screenshot,
    Gif,
    /// A GIF of the last ten seconds.
    GifOfPast,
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
            Self::Gif | Self::GifOfPast => "browse-gif",
            Self::ExportMeasures => "browse-measures",
        }
    }

    /// The file extensions for this purpose. A new file gets the first of them.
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
            Self::Gif | Self::GifOfPast => &["gif"],
            Self::ExportMeasures => &["csv"],
        }
    }

    /// Whether a path has one of the extensions for this purpose.
    pub(crate) fn suits(self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.extensions().iter().any(|known| extension.eq_ignore_ascii_case(known))
    }
}
