//! The lab in the window: live measures and probes, their plots, the sliders of parameters, markings on
//! the world and the lessons.

mod colour_key;
mod comparison;
mod export;
mod lessons;
mod life_plots;
mod log;
mod markings;
mod measurements;
mod own_world;
mod panel;
mod parameters;
mod plot_key;
mod plots;
mod probes;
mod trails;

use bevy::prelude::*;

use super::canvas::is_not_capturing;
use super::shell::{InterfacePass, Stage, shows_panels};
pub(crate) use lessons::{ActiveLesson, Lessons, StartLesson};
#[cfg(test)]
pub(crate) use {measurements::Measurements, probes::EarlierRuns};

pub(super) fn plugin(app: &mut App) {
    let panels = (
        lessons::show_bar,
        panel::show.run_if(panel::is_open),
        parameters::show_bar.run_if(shows_panels),
    );
    let markings = (lessons::paint_comparisons, markings::paint, trails::paint, colour_key::paint);
    let markings = (markings.chain(), probes::paint.run_if(is_not_capturing));
    app.add_plugins((
        measurements::plugin,
        export::plugin,
        trails::plugin,
        lessons::plugin,
        probes::plugin,
    ))
    .init_resource::<life_plots::ChosenLifePlots>()
    .add_systems(
        InterfacePass,
        (panels.chain().in_set(Stage::InnerPanels), markings.chain().in_set(Stage::Markings)),
    );
}
