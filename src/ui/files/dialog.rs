//! Lets the player choose a file on a desktop: in a dialog, or by dropping it on the window.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Context, Key};
use egui_file_dialog::{DialogState, FileDialog};

use super::browse::{Browse, FileChosen, FilePurpose};
use super::dialog_labels;
use super::names::WorldName;
use super::recent::RecentFiles;
use crate::text::phrase;
use crate::ui::shell::{Dialog, InterfacePass, Localise, Notices, OpenDialog, RootUi, Stage};
use crate::ui::storage::Storage;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(open_dialog)
        .add_systems(InterfacePass, take_dropped_files.in_set(Stage::Input));
}

fn take_dropped_files(root: Res<RootUi>, mut commands: Commands) {
    for file in root.input(|input| input.raw.dropped_files.clone()) {
        commands.trigger(FileChosen { purpose: FilePurpose::Open, path: file.path().into() });
    }
}

fn open_dialog(
    browse: On<Browse>,
    storage: Res<Storage>,
    recent: Res<RecentFiles>,
    name: WorldName,
    mut open: ResMut<OpenDialog>,
) {
    let purpose = browse.0;
    let files = storage.files();
    let last_folder = recent.paths.first().and_then(|path| path.parent());
    let folder: PathBuf = match last_folder.filter(|folder| files.is_folder(folder)) {
        Some(folder) => folder.into(),
        None => files.resolve(".".as_ref()),
    };
    let suggested = name.for_file(purpose, |name| files.exists(&folder.join(name)));
    let mut dialog = FileDialog::new()
        .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
        .default_size([680.0, 400.0])
        .show_devices(cfg!(windows))
        .initial_directory(folder);
    let extensions = purpose.extensions();
    let kind = extensions[..extensions.len().min(2)].join(", ");
    if purpose.writes() {
        dialog = dialog
            .add_save_extension(&kind, extensions[0])
            .default_save_extension(&kind)
            .default_file_name(&suggested);
        dialog.save_file();
    } else {
        dialog = dialog
            .add_file_filter_extensions(&kind, extensions.to_vec())
            .default_file_filter(&kind);
        dialog.pick_file();
    }
    open.open(FilePicker { purpose, dialog });
}

struct FilePicker {
    purpose: FilePurpose,
    dialog: FileDialog,
}

impl Dialog for FilePicker {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        let room = context.content_rect().size() - egui::vec2(24.0, 60.0);
        let config = self.dialog.config_mut();
        config.title = Some(context.say(self.purpose.title()));
        config.labels = dialog_labels::labels(context.language());
        config.max_size = Some(room);
        config.min_size = config.min_size.min(room);
        let is_wide = room.x > 560.0;
        config.show_left_panel = is_wide;
        config.show_search = is_wide;
        config.show_back_button = is_wide;
        config.show_forward_button = is_wide;
        self.dialog.update(context);
        if let Some(path) = self.dialog.take_picked() {
            self.accept(path, world);
        }
        matches!(self.dialog.state(), DialogState::Open)
            && !context.input(|input| input.key_pressed(Key::Escape))
    }
}

impl FilePicker {
    /// Passes the chosen path on. A file to be written first gets its extension if it lacks one.
    fn accept(&mut self, mut path: PathBuf, world: &mut World) {
        let purpose = self.purpose;
        if purpose.writes() && !purpose.suits(&path) {
            path.add_extension(purpose.extensions()[0]);
            if world.resource::<Storage>().files().exists(&path) {
                // The dialog has not seen this name, and so has not asked about replacing it.
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                world.resource_mut::<Notices>().tell(phrase("news-exists").with("file", &name));
                self.dialog.config_mut().default_file_name = name.into();
                return self.dialog.save_file();
            }
        }
        world.trigger(FileChosen { purpose, path });
    }
}
