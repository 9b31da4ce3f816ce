//! Answers a request to open a file, by the browser's picker.

use bevy::prelude::*;

use super::host;
use crate::ui::files::{Browse, FilePurpose, RecentFiles};
use crate::ui::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(browse).add_systems(PreStartup, forget_earlier_files);
}

fn browse(browse: On<Browse>) {
    let purpose = browse.0;
    if !purpose.writes() {
        // A scene may name other files, and a phone greys out any extension that it does not know.
        let is_import = purpose == FilePurpose::ImportPicture;
        host::pick(if is_import { "image/png,image/jpeg" } else { "" }, is_import);
    }
}

/// A page cannot reach the files of an earlier visit.
fn forget_earlier_files(storage: Res<Storage>, mut recent: ResMut<RecentFiles>) {
    recent.paths.retain(|path| storage.files().exists(path));
}
