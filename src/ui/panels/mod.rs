//! The bars, the menus, the settings and the forms.
//!
//! `layout` says where each goes. The rest are widgets: systems that draw into the `Ui` that they
//! are given, wherever that is.

mod bar;
mod clipboard_buttons;
mod crowd_advice;
mod drawer;
mod errors;
mod layout;
mod material_card;
mod materials;
mod menus;
mod my_worlds;
mod new_world;
mod parts;
mod picker;
mod previews;
mod probe_options;
mod rule_sliders;
mod settings;
mod size_form;
mod stamps;
mod status;
mod tiles;
mod time_row;
mod tool_options;
mod tools;
mod top_bar;

use bevy::prelude::*;

use super::shell::{InterfacePass, Stage};
#[cfg(test)]
pub(crate) use previews::Previews;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<crowd_advice::CrowdAdvice>()
        .add_systems(InterfacePass, crowd_advice::watch.in_set(Stage::Prepare));
    app.add_plugins((
        layout::plugin,
        errors::plugin,
        previews::plugin,
        materials::plugin,
        my_worlds::plugin,
    ));
}
