//! The buttons that act on the selection or the paste. They replace the materials on the bar.

use bevy::prelude::*;
use bevy_egui::egui::Ui;

use super::tiles;
use crate::ui::input::{Action, ActionButtons};
use crate::ui::shell::icon;
use crate::ui::tools::{Clipboard, Selection};

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    selection: Res<Selection>,
    clipboard: Res<Clipboard>,
    mut actions: ActionButtons,
) {
    let width = ui.max_rect().width() / 6.0;
    let mut button = |action, symbol, name, is_enabled| {
        ui.add_enabled_ui(is_enabled, |ui| {
            actions.answer(tiles::icon(ui, width, symbol, name, false), action)
        });
    };
    let has_selection = selection.0.is_some();
    if clipboard.is_pasting {
        button(Action::Rotate, icon::ARROW_CLOCKWISE, "button-rotate", true);
        button(Action::Mirror, icon::FLIP_HORIZONTAL, "button-mirror", true);
        button(Action::Cancel, icon::CHECK, "button-done", true);
    } else {
        button(Action::Copy, icon::COPY, "action-copy", has_selection);
        button(Action::Cut, icon::SCISSORS, "action-cut", has_selection);
        button(Action::Paste, icon::CLIPBOARD, "action-paste", clipboard.clip.is_some());
        button(Action::Delete, icon::TRASH, "button-delete", has_selection);
        button(Action::SetLoose, icon::LOCK_OPEN, "button-loosen", has_selection);
        button(Action::Fix, icon::LOCK, "button-fix", has_selection);
    }
}
