//! Shows the browser's file picker when the player asks to open or import a file.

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
        // Opening has no filter, because a scene may need files of other types, and because a phone
        // greys out any extension that it does not know.
        let is_import = purpose == FilePurpose::ImportPicture;
        host::pick(if is_import { "image/png,image/jpeg" } else { "" }, is_import);
    }
}

/// Drops the recent files of earlier visits, because a page cannot open those again.
fn forget_earlier_files(storage: Res<Storage>, mut recent: ResMut<RecentFiles>) {
    recent.paths.retain(|path| storage.files().exists(path));
}
