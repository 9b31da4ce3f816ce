//! The dialogs: files, the world's size, a stamp's name and the list of shortcuts.

use std::path::PathBuf;

use bevy::math::UVec2;
use bevy_egui::egui::{self, Align2, Button, DragValue, Grid, Key, Modal, RichText, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::files::Errand;
use super::shortcuts::{SHORTCUTS, chord_name};
use super::{Controls, Readout, theme};
use crate::edit::Edit;
use crate::scene::{BuiltIn, MAX_SIDE, Scene};

/// What the pointer does, which no table of keys binds.
const POINTER: [(&str, &str); 5] = [
    ("Right button", "Erase"),
    ("Wheel", "Size of the tool"),
    ("Ctrl+wheel, pinch", "Zoom at the pointer"),
    ("Shift+wheel", "Pan"),
    ("Middle button", "Pan"),
];

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FileUse {
    Open,
    Picture,
    Save,
    Scene,
    Screenshot,
    Gif,
    Measures,
}

impl FileUse {
    fn writes(self) -> bool {
        !matches!(self, Self::Open | Self::Picture)
    }

    /// The dialog's title, and the extensions that it shows.
    pub(super) fn wording(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Open => ("Open a world or a scene", &["shoal", "toml", "SHOAL", "TOML"]),
            Self::Picture => ("Import a picture", &["png", "jpg", "jpeg", "PNG", "JPG", "JPEG"]),
            Self::Save => ("Save the world", &["shoal"]),
            Self::Scene => ("Export as a scene", &["toml"]),
            Self::Screenshot => ("Save a screenshot", &["png"]),
            Self::Gif => ("Record a GIF to", &["gif"]),
            Self::Measures => ("Export the measures", &["csv"]),
        }
    }
}

pub(super) enum Dialog {
    File(FileUse, Box<FileDialog>),
    Size(SizeForm),
    Stamp(String),
    Help,
}

pub(super) struct SizeForm {
    size: UVec2,
    is_new: bool,
    may_crop: bool,
}

impl SizeForm {
    pub(super) fn new(controls: &Controls, is_new: bool) -> Self {
        Self { size: controls.settings.size(), is_new, may_crop: false }
    }
}

impl Dialog {
    pub(super) fn file(purpose: FileUse, controls: &Controls) -> Self {
        let (title, extensions) = purpose.wording();
        let last_folder = controls
            .preferences
            .recent
            .first()
            .and_then(|path| path.parent())
            .filter(|folder| folder.is_dir());
        let mut dialog = FileDialog::new()
            .title(title)
            .anchor(Align2::CENTER_CENTER, [0.0, 0.0])
            .default_size([680.0, 400.0])
            .show_devices(cfg!(windows));
        dialog = dialog.initial_directory(
            last_folder
                .map(PathBuf::from)
                .or_else(|| std::env::current_dir().ok())
                .unwrap_or_default(),
        );
        let kind = extensions[..extensions.len().min(2)].join(", ");
        if !purpose.writes() {
            dialog = dialog
                .add_file_filter_extensions(&kind, extensions.to_vec())
                .default_file_filter(&kind);
            dialog.pick_file();
        } else {
            let name = format!("{}.{}", controls.title(), extensions[0]);
            dialog = dialog
                .add_save_extension(&kind, extensions[0])
                .default_save_extension(&kind)
                .default_file_name(&name);
            dialog.save_file();
        }
        Self::File(purpose, Box::new(dialog))
    }

    /// Whether the dialog needs to know how far the world's contents reach.
    pub(super) fn is_resizing(&self) -> bool {
        matches!(self, Self::Size(form) if !form.is_new)
    }
}

pub(super) fn show(ui: &Ui, controls: &mut Controls, readout: &Readout) {
    let dropped = ui.input(|input| {
        input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect::<Vec<_>>()
    });
    controls.errands.extend(dropped.into_iter().map(|path| Errand::File(FileUse::Open, path)));
    let Some(mut dialog) = controls.dialog.take() else { return };
    let modal = |contents: &mut dyn FnMut(&mut Ui)| {
        Modal::new("dialog".into()).show(ui.ctx(), contents).should_close()
    };
    let is_done = match &mut dialog {
        Dialog::File(purpose, browser) => {
            browser.update(ui.ctx());
            browser
                .take_picked()
                .into_iter()
                .for_each(|path| take_path(*purpose, path, browser, controls));
            !matches!(browser.state(), DialogState::Open)
                || ui.input(|input| input.key_pressed(Key::Escape))
        }
        Dialog::Size(form) => modal(&mut |ui| size(ui, form, controls, readout)),
        Dialog::Stamp(name) => modal(&mut |ui| stamp(ui, name, controls)),
        Dialog::Help => modal(&mut help),
    };
    controls.dialog = (!is_done).then_some(dialog);
}

/// A new file gets its extension if the name lacks it.
fn take_path(
    purpose: FileUse,
    mut path: PathBuf,
    browser: &mut FileDialog,
    controls: &mut Controls,
) {
    let extension = purpose.wording().1[0];
    if purpose.writes() && !path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    {
        path.add_extension(extension);
        if let Some(name) = path.file_name().filter(|_| path.exists()) {
            // The dialog has not seen this name, and so has not asked about replacing it.
            browser.config_mut().default_file_name = name.to_string_lossy().into();
            controls.notices.tell(format!("{} exists already.", name.display()));
            return browser.save_file();
        }
    }
    controls.errands.push(Errand::File(purpose, path));
}

/// The row that ends a form. Returns whether it was accepted.
fn accept_or_cancel(ui: &mut Ui, accept: &str, is_valid: bool) -> bool {
    ui.add_space(6.0);
    let (accepted, cancelled) = ui
        .horizontal(|ui| {
            (
                ui.add_enabled(is_valid, Button::new(accept).selected(is_valid)).clicked(),
                ui.button("Cancel").clicked(),
            )
        })
        .inner;
    let accepted = accepted || (is_valid && ui.input(|input| input.key_pressed(Key::Enter)));
    if accepted || cancelled {
        ui.close();
    }
    accepted
}

fn size(ui: &mut Ui, form: &mut SizeForm, controls: &mut Controls, readout: &Readout) {
    ui.heading(if form.is_new { "New world" } else { "Resize the world" });
    let most = readout.largest_side.unwrap_or(MAX_SIDE).min(MAX_SIDE);
    ui.horizontal(|ui| {
        for (label, side) in ["Width", "Height"].into_iter().zip(form.size.as_mut()) {
            let label = ui.label(label);
            ui.add(DragValue::new(side).range(1..=most)).labelled_by(label.id);
        }
        ui.label("cells");
    });
    let would_crop = !form.is_new && form.size.cmplt(readout.contents).any();
    if would_crop {
        let text =
            format!("The contents need {} × {} cells.", readout.contents.x, readout.contents.y);
        ui.label(RichText::new(text).color(theme::WARNING));
        ui.checkbox(&mut form.may_crop, "Cut off what does not fit");
    } else {
        ui.label(theme::hint(if form.is_new {
            "Undo brings the present world back."
        } else {
            "Everything stays where it is, from the lower left corner."
        }));
    }
    if !accept_or_cancel(
        ui,
        if form.is_new { "Create" } else { "Resize" },
        !would_crop || form.may_crop,
    ) {
        return;
    }
    if !form.is_new {
        if form.size != controls.settings.size() {
            controls.edit(Edit::Resize(form.size));
        }
        return;
    }
    match BuiltIn::named("empty").and_then(BuiltIn::read) {
        Ok(blank) => controls.open(
            Scene {
                description: String::new(),
                ..blank.with_settings(blank.settings.with_size(form.size))
            }
            .into(),
        ),
        Err(error) => controls.notices.fail(error),
    }
}

fn stamp(ui: &mut Ui, name: &mut String, controls: &mut Controls) {
    ui.heading("Keep as a stamp");
    ui.add(egui::TextEdit::singleline(name).hint_text("Its name").char_limit(40)).request_focus();
    let name = name.trim();
    // The name becomes a file's.
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || " -_".contains(c));
    let is_taken =
        controls.shelf.stamps.iter().any(|known| known.to_lowercase() == name.to_lowercase());
    ui.label(theme::hint(if is_taken {
        "There is a stamp of that name already."
    } else {
        "Letters, digits, spaces and dashes."
    }));
    if accept_or_cancel(ui, "Keep", is_plain && !is_taken && !name.is_empty()) {
        controls
            .errands
            .extend(controls.selection.map(|area| Errand::KeepStamp { area, name: name.into() }));
    }
}

fn help(ui: &mut Ui) {
    const COLUMNS: usize = 3;
    let chord = |&(modifiers, key, ..): &(_, _, _, _)| chord_name(ui, modifiers, key);
    let keys = SHORTCUTS
        .chunk_by(|a, b| a.3 == b.3)
        .map(|same| (same.iter().map(chord).collect::<Vec<_>>().join(", "), same[0].3));
    let rows: Vec<_> = keys.chain(POINTER.map(|(input, effect)| (input.into(), effect))).collect();
    ui.heading("Shortcuts");
    let room = ui.ctx().content_rect().size() - egui::vec2(50.0, 130.0);
    ui.set_max_width(room.x.clamp(100.0, 940.0));
    egui::ScrollArea::both().max_height(room.y).min_scrolled_height(room.y).show(ui, |ui| {
        let height = rows.len().div_ceil(COLUMNS);
        Grid::new("shortcuts").striped(true).spacing([8.0, 0.0]).show(ui, |ui| {
            for row in 0..height {
                for (input, effect) in rows.iter().skip(row).step_by(height) {
                    ui.label(RichText::new(input).color(theme::ACCENT));
                    ui.horizontal(|ui| {
                        ui.label(*effect);
                        ui.add_space(20.0);
                    });
                }
                ui.end_row();
            }
        });
    });
    let pressed_again = |event: &_| {
        matches!(event, &egui::Event::Key { key: Key::F1, pressed: true, repeat: false, .. })
    };
    if ui.button("Close").clicked() || ui.input(|input| input.events.iter().any(pressed_again)) {
        ui.close();
    }
}
