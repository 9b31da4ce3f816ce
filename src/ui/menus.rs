//! The File, Edit, View and Lab menus.

use bevy_egui::egui::containers::menu::MenuButton;
use bevy_egui::egui::{self, Button, TextureOptions, Ui, vec2};

use super::dialogs::{Dialog, FileUse, SizeForm};
use super::files::Errand;
use super::lab::lessons;
use super::shortcuts::{Action, whole_world};
use super::{Controls, Readout, theme};
use crate::edit::Edit;
use crate::lab::Lesson;

const SCALES: [f32; 7] = [0.75, 1.0, 1.25, 1.5, 2.0, 2.5, 3.0];

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let title = |name| MenuButton::from_button(Button::new(name).frame_when_inactive(false));
    title("File").ui(ui, |ui| file(ui, controls));
    title("Edit").ui(ui, |ui| edit(ui, controls, readout));
    title("View").ui(ui, |ui| view(ui, controls, readout));
    title("Lab").ui(ui, |ui| lab(ui, controls));
}

fn lab(ui: &mut Ui, controls: &mut Controls) {
    Action::ToggleLab.item(ui, controls, true, controls.settings.view.lab);
    ui.separator();
    for lesson in Lesson::all() {
        if ui.button(format!("Lesson: {}", lesson.title)).clicked() {
            lessons::go_to(controls, lesson, 0);
        }
    }
}

fn file(ui: &mut Ui, controls: &mut Controls) {
    if ui.button("New world…").clicked() {
        controls.dialog = Some(Dialog::Size(SizeForm::new(controls, true)));
    }
    Action::Browse(FileUse::Open).item(ui, controls, true, false);
    ui.add_enabled_ui(!controls.preferences.recent.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| recent(ui, controls))
    });
    let last_session = controls.notices.last_session.clone();
    if ui.add_enabled(last_session.is_some(), Button::new("Restore the last session")).clicked() {
        last_session.into_iter().for_each(|scene| controls.open(scene));
    }
    ui.menu_button("Autosaves", |ui| autosaves(ui, controls));
    Action::Save.item(ui, controls, true, false);
    Action::Browse(FileUse::Save).item(ui, controls, true, false);
    ui.separator();
    for (purpose, name) in
        [(FileUse::Picture, "Import a picture…"), (FileUse::Scene, "Export as a scene…")]
    {
        if ui.button(name).clicked() {
            Action::Browse(purpose).perform(controls);
        }
    }
    for purpose in [FileUse::Screenshot, FileUse::Gif] {
        Action::Browse(purpose).item(ui, controls, controls.export.is_none(), false);
    }
    ui.separator();
    Action::Quit.item(ui, controls, true, false);
}

fn autosaves(ui: &mut Ui, controls: &mut Controls) {
    ui.label(theme::hint("Earlier worlds, and those of other windows"));
    for (age, path) in controls.shelf.autosaves() {
        let button = ui.button(format!("Saved {} ago", indicatif::HumanDuration(age)));
        if button.on_hover_text(path.display().to_string()).clicked() {
            controls.errands.push(Errand::Restore(path));
        }
    }
}

fn recent(ui: &mut Ui, controls: &mut Controls) {
    for path in controls.preferences.recent.clone() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let button = match controls.shelf.thumbnails.get_mut(&path) {
            Some((image, texture)) => {
                let texture = texture.get_or_insert_with(|| {
                    ui.ctx().load_texture(
                        "thumbnail",
                        theme::colour_image(image),
                        TextureOptions::LINEAR,
                    )
                });
                Button::new((egui::Image::new(&*texture).fit_to_exact_size(vec2(96.0, 54.0)), name))
            }
            None => Button::new(name),
        };
        if ui.add(button).on_hover_text(path.display().to_string()).clicked() {
            controls.errands.push(Errand::File(FileUse::Open, path));
        }
    }
}

fn edit(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    for (action, steps) in [Action::Undo, Action::Redo].into_iter().zip(readout.undo_steps) {
        action.item(ui, controls, steps > 0, false);
    }
    ui.separator();
    let has_selection = controls.selection.is_some();
    Action::SelectAll.item(ui, controls, true, false);
    for action in [Action::Cut, Action::Copy, Action::Delete] {
        action.item(ui, controls, has_selection, false);
    }
    Action::Paste.item(ui, controls, controls.clipboard.is_some(), false);
    stamp_items(ui, controls);
    ui.separator();
    if ui.button("Resize the world…").clicked() {
        controls.dialog = Some(Dialog::Size(SizeForm::new(controls, false)));
    }
    if ui.button("Clear the world").clicked() {
        controls.edit(Edit::Clear(whole_world(controls)));
    }
}

/// The button that keeps the selection as a stamp, and the menu of stamps.
pub(super) fn stamp_items(ui: &mut Ui, controls: &mut Controls) {
    if ui.add_enabled(controls.selection.is_some(), Button::new("Keep as a stamp…")).clicked() {
        controls.dialog = Some(Dialog::Stamp(String::new()));
    }
    ui.menu_button("Stamps", |ui| stamps(ui, controls));
}

fn stamps(ui: &mut Ui, controls: &mut Controls) {
    if controls.shelf.stamps.is_empty() {
        ui.label(theme::hint("Select something and keep it as a stamp."));
    }
    for name in &controls.shelf.stamps {
        ui.horizontal(|ui| {
            if ui.add(Button::new(name).right_text("").min_size(vec2(140.0, 0.0))).clicked() {
                controls.errands.push(Errand::UseStamp(name.clone()));
            }
            ui.menu_button(egui_phosphor::regular::TRASH, |ui| {
                if ui.button(format!("Delete \"{name}\" for good")).clicked() {
                    controls.errands.push(Errand::DeleteStamp(name.clone()));
                }
            });
        });
    }
}

fn view(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    for action in [Action::Zoom(1), Action::Zoom(-1), Action::Fit] {
        action.item(ui, controls, true, false);
    }
    Action::Follow.item(ui, controls, readout.fish > 0, controls.camera.follows);
    ui.separator();
    for (action, is_on) in [
        (Action::ToggleOverlay, controls.settings.view.search_grid),
        (Action::ToggleHeatView, controls.settings.view.heat),
        (Action::ToggleSettings, controls.preferences.shows_settings),
        (Action::TogglePanels, false),
        (Action::ToggleFullScreen, controls.preferences.is_full_screen),
    ] {
        action.item(ui, controls, true, is_on);
    }
    ui.menu_button("Interface scale", |ui| {
        for scale in SCALES {
            ui.radio_value(
                &mut controls.preferences.interface_scale,
                scale,
                format!("{:.0}%", scale * 100.0),
            );
        }
    });
    ui.separator();
    Action::Help.item(ui, controls, true, false);
}
