//! The name of the current world, and the file name to suggest for it.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::browse::FilePurpose;
use super::current::CurrentFile;
use super::shelf::{Download, ShelfName};
use crate::edit::LoadedScene;
use crate::text::Language;

#[derive(SystemParam)]
pub(crate) struct WorldName<'w> {
    file: Res<'w, CurrentFile>,
    on_shelf: Res<'w, ShelfName>,
    scene: Res<'w, LoadedScene>,
    download: Option<Res<'w, Download>>,
}

impl WorldName<'_> {
    /// The world's name: that of its file, or else its name on the shelf, or else its scene's.
    pub(crate) fn in_language(&self, language: Language) -> String {
        match (&self.file.0, &self.on_shelf.0) {
            (Some(_), _) => self.file.title(&self.scene.0),
            (None, Some(name)) => name.clone(),
            (None, None) => language.translate(&self.file.title(&self.scene.0)),
        }
    }

    /// Suggests a file name with an extension. It avoids the names of existing files, except that a
    /// world's own save may be replaced.
    pub(crate) fn for_file(&self, purpose: FilePurpose, exists: impl Fn(&str) -> bool) -> String {
        let own = self.in_language(Language::English);
        let stem = file_safe(&match (purpose, &self.download) {
            (FilePurpose::Download, Some(download)) => download.name.clone(),
            // The suffix keeps this apart from the world's file of tracks, which is a CSV too.
            (FilePurpose::ExportMeasures, _) => format!("{own}-measures"),
            _ => own,
        });
        let with_extension = |stem: &str| format!("{stem}.{}", purpose.extensions()[0]);
        let is_own_file = purpose == FilePurpose::Save && self.file.0.is_some();
        with_extension(&first_free(&stem, |stem| !is_own_file && exists(&with_extension(stem))))
    }
}

/// Returns `name` if it is not taken. Otherwise it is numbered, with the lowest number from 2 up
/// that is free.
pub(super) fn first_free(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    if !is_taken(name) {
        return name.into();
    }
    // Only a small number at the end is a counter. A larger one, such as a year, is part of the
    // name.
    let is_count = |word: &str| word.parse::<u8>().is_ok();
    let stem = name.rsplit_once(' ').filter(|(_, last)| is_count(last)).map_or(name, |it| it.0);
    (2_u64..).map(|nth| format!("{stem} {nth}")).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Replaces each character that some operating system forbids in a file name.
pub(crate) fn file_safe(name: &str) -> String {
    name.replace(|letter: char| letter.is_control() || r#"/\:*?"<>|"#.contains(letter), "-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taken_name_gets_the_next_free_number() {
        let taken = ["reef", "reef 2", "tank 2026"];
        let free = |name| first_free(name, |name| taken.contains(&name));
        assert_eq!(
            ["cave", "reef", "reef 2", "tank 2026"].map(free),
            ["cave", "reef 3", "reef 3", "tank 2026 2"]
        );
    }

    #[test]
    fn a_worlds_name_cannot_lead_a_file_out_of_its_folder() {
        assert_eq!(file_safe("../a\\b: 珊瑚?\n"), "..-a-b- 珊瑚--");
    }
}
