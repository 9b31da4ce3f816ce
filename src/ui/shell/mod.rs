//! What every other module of the interface draws with: the egui pass, the theme, the language,
//! notices, dialogs and shared widgets.

mod dialog;
mod icons;
mod language;
mod notices;
mod pass;
pub(crate) mod setting_widgets;
pub(crate) mod theme;
mod window;

use bevy::prelude::*;

pub(crate) use dialog::{Dialog, OpenDialog, accept_or_cancel, modal};
pub(crate) use icons::icon_named;
pub(crate) use icons::used::regular as icon;
#[cfg(test)]
pub(crate) use language::SystemLanguage;
pub(crate) use language::{Localise, chosen_language};
pub(crate) use notices::{Notices, report};
pub(crate) use pass::{InterfacePass, RootUi, Stage, show_widget};
pub(crate) use window::{Appearance, Drawer, shows_panels, side_panel};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        pass::plugin,
        window::plugin,
        language::plugin,
        notices::plugin,
        dialog::plugin,
    ));
}
