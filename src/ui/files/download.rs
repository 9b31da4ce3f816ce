//! Names the files that the web page writes. A page has no save dialog, so each is a download.

use bevy::prelude::*;
use bevy_egui::egui::{Context, TextEdit};

use super::browse::{Browse, FileChosen, FilePurpose};
use super::names::{WorldName, file_safe};
use super::shelf::MAX_NAME_LETTERS;
use crate::ui::shell::{Dialog, Localise, OpenDialog, accept_or_cancel, modal};
use crate::ui::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(name_download);
}

/// Starts a download under the suggested name. Only "Save as" asks the player for a name first.
fn name_download(
    browse: On<Browse>,
    name: WorldName,
    storage: Res<Storage>,
    mut dialog: ResMut<OpenDialog>,
    mut commands: Commands,
) {
    let purpose = browse.0;
    if !purpose.writes() {
        return;
    }
    let name = suggested(&name, purpose, &storage);
    if purpose == FilePurpose::Save {
        dialog.open(NameForm { name: name.trim_end_matches(".shoal").into() });
    } else {
        commands.trigger(FileChosen { purpose, path: name.into() });
    }
}

/// Suggests a file name that is not taken. The page remembers the saves that it has written or
/// opened, so two worlds never get the same name.
pub(super) fn suggested(name: &WorldName, purpose: FilePurpose, storage: &Storage) -> String {
    name.for_file(purpose, |name| storage.files().exists(name.as_ref()))
}

struct NameForm {
    name: String,
}

impl Dialog for NameForm {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            let heading = ui.heading(ui.say("browse-save"));
            let field = TextEdit::singleline(&mut self.name).char_limit(MAX_NAME_LETTERS);
            let field = ui.add(field).labelled_by(heading.id);
            // Requesting the focus again would interrupt what an input method is composing.
            if !field.has_focus() {
                field.request_focus();
            }
            let stem = file_safe(self.name.trim().trim_end_matches(".shoal"));
            if accept_or_cancel(ui, "action-save", !stem.is_empty()) {
                let path = format!("{stem}.shoal").into();
                world.trigger(FileChosen { purpose: FilePurpose::Save, path });
            }
        })
    }
}
