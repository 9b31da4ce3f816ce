//! Inspect: one fish's neighbours, the forces on it and its life so far, and the search grid.

mod forces;
mod inspector;
mod life_story;
mod overlay;
mod search_grid;

use bevy::prelude::*;

use super::canvas::is_not_capturing;
use super::shell::{InterfacePass, Stage};
pub(crate) use forces::names_of_rules;
#[cfg(test)]
pub(crate) use forces::shown_forces;
pub(crate) use inspector::{Inspector, explains_a_fish};

pub(super) fn plugin(app: &mut App) {
    let overlays =
        (search_grid::paint, overlay::paint, overlay::mark_followed.run_if(is_not_capturing));
    app.add_plugins(inspector::plugin)
        .add_systems(InterfacePass, overlays.chain().in_set(Stage::Inspect));
}
