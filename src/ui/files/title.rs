//! Puts the world's name in the window's title, with a dot while it has unsaved changes.

use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::current::CurrentFile;
use super::names::WorldName;
use crate::edit::History;
use crate::ui::session::Baseline;
use crate::ui::shell::{InterfacePass, Localise, RootUi, Stage};

/// This is not part of `InterfacePlugin`, so that an app which embeds Shoal keeps its own title.
pub(crate) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, set_title.in_set(Stage::Commit));
}

fn set_title(
    root: Res<RootUi>,
    file: Res<CurrentFile>,
    name: WorldName,
    baseline: Res<Baseline>,
    history: Res<History>,
    mut window: Single<&mut Window, With<PrimaryWindow>>,
) {
    let name = match file.0.as_deref().and_then(|path| path.file_name()) {
        Some(name) => name.display().to_string(),
        None => name.in_language(root.language()),
    };
    let mark = if baseline.has_unsaved_changes(&history) { "• " } else { "" };
    let title = format!("{mark}{name} - Shoal");
    if window.title != title {
        window.title = title;
    }
}
