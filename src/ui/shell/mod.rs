//! What every other module of the interface draws with: the egui pass, the theme, the language,
//! notices, dialogs and shared widgets.

#[cfg(not(target_family = "wasm"))]
pub(super) mod desktop_wishes;
mod dialog;
mod focus;
mod icons;
mod language;
mod notices;
mod pass;
mod screen_reader;
pub(crate) mod setting_widgets;
pub(crate) mod theme;
mod window;
mod wishes;

use bevy::prelude::*;

pub(crate) use dialog::{Dialog, OpenDialog, accept_or_cancel, modal};
pub(crate) use focus::{Named, ShowFocus, id_of_world};
pub(crate) use icons::icon_named;
pub(crate) use icons::used::regular as icon;
#[cfg(target_family = "wasm")]
pub(crate) use language::LacksFont;
#[cfg(test)]
pub(crate) use language::SystemLanguage;
pub(crate) use language::{Localise, chosen_language};
pub(crate) use notices::{Notices, report};
pub(crate) use pass::{InterfacePass, RootUi, Stage, show_widget};
pub(crate) use window::{Appearance, Drawer, shows_panels, side_panel};
pub(crate) use wishes::SystemWishes;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        pass::plugin,
        window::plugin,
        language::plugin,
        notices::plugin,
        dialog::plugin,
        focus::plugin,
        screen_reader::plugin,
        wishes::plugin,
    ));
}
