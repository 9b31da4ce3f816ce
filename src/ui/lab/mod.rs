//! The lab in the window: live measures, their plots, markings on the world and the lessons.

mod colour_key;
mod comparison;
mod export;
mod lessons;
mod log;
mod markings;
mod measurements;
mod own_world;
mod panel;
mod plots;
mod trails;

use bevy::prelude::*;

use super::shell::{InterfacePass, Stage};
pub(crate) use lessons::{Lessons, StartLesson};
#[cfg(test)]
pub(crate) use measurements::Measurements;

pub(super) fn plugin(app: &mut App) {
    let panels = (lessons::show_bar, panel::show.run_if(panel::is_open));
    let markings = (lessons::paint_comparisons, markings::paint, trails::paint, colour_key::paint);
    app.add_plugins((measurements::plugin, export::plugin, trails::plugin, lessons::plugin))
        .add_systems(
            InterfacePass,
            (panels.chain().in_set(Stage::InnerPanels), markings.chain().in_set(Stage::Markings)),
        );
}
