//! What every room draws with: the egui pass, the theme, the language, notices, dialogs and shared widgets.

mod dialog;
mod icons;
mod notices;
mod pass;
pub(crate) mod setting_widgets;
pub(crate) mod theme;
mod window;
mod words;

use bevy::prelude::*;

pub(crate) use dialog::{Dialog, OpenDialog, accept_or_cancel, modal};
pub(crate) use icons::icon_named;
pub(crate) use icons::used::regular as icon;
pub(crate) use notices::{Notices, report};
pub(crate) use pass::{InterfacePass, RootUi, Stage, show_widget};
pub(crate) use window::{Appearance, Drawer, shows_panels, side_panel};
#[cfg(test)]
pub(crate) use words::SystemLanguage;
pub(crate) use words::{Words, chosen_language};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((pass::plugin, window::plugin, words::plugin, notices::plugin, dialog::plugin));
}
