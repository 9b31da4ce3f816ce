//! The top bar: the scene, playback and the running figures.

use bevy_egui::egui::{self, Align, Layout, Panel, RichText, Slider, Ui};
use egui_phosphor::regular as icon;

use super::shortcuts::Action;
use super::{Controls, Readout, picker, theme};

/// Below this width the figures take a row of their own.
const ONE_ROW: f32 = 1240.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let one_row = ui.available_width() >= ONE_ROW;
    Panel::top("top bar").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(
                RichText::new(format!("{} Shoal", icon::FISH)).size(17.0).color(theme::ACCENT),
            );
            picker::show(ui, controls);
            ui.separator();
            playback(ui, controls);
            if one_row {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    figures(ui, controls, readout)
                });
            }
        });
        if !one_row {
            figures(ui, controls, readout);
        }
    });
}

fn playback(ui: &mut Ui, controls: &mut Controls) {
    let (symbol, word) =
        if controls.paused { (icon::PLAY, "Play  ") } else { (icon::PAUSE, "Pause") };
    Action::PlayOrPause.button(
        ui,
        controls,
        format!("{symbol} {word}"),
        controls.paused,
        "Stop or start time",
    );
    Action::Step.button(
        ui,
        controls,
        format!("{} Step", icon::SKIP_FORWARD),
        false,
        "Advance by one tick",
    );
    Action::Reset.button(
        ui,
        controls,
        format!("{} Reset", icon::SKIP_BACK),
        false,
        "Start again, keeping your settings",
    );
    ui.label("Speed");
    ui.spacing_mut().slider_width = 64.0;
    let speed =
        Slider::new(&mut controls.speed, 0.1..=10.0).logarithmic(true).max_decimals(1).suffix("×");
    ui.add(speed).on_hover_text("How fast time passes. Results do not depend on it.");
    let back = egui::Button::new(icon::ARROW_COUNTER_CLOCKWISE).frame(false);
    if ui.add_visible(controls.speed != 1.0, back).on_hover_text("Back to 1×").clicked() {
        controls.speed = 1.0;
    }
    let help = "Show the search grid, and one fish's radii and forces";
    Action::ToggleOverlay.button(
        ui,
        controls,
        format!("{} Overlay", icon::GRID_FOUR),
        controls.overlay.shown,
        help,
    );
    let (lit, help) = (controls.settings.view.heat, "Colour cells by their temperature");
    Action::ToggleHeatView.button(
        ui,
        controls,
        format!("{} Heat view", icon::THERMOMETER),
        lit,
        help,
    );
    let lit = controls.shows_settings;
    Action::ToggleSettings.button(
        ui,
        controls,
        format!("{} Settings", icon::SLIDERS),
        lit,
        "Show or hide the side panel",
    );
}

fn figures(ui: &mut Ui, controls: &Controls, readout: &Readout) {
    let seconds = readout.tick as f64 / f64::from(controls.settings.world.ticks_per_second);
    let figures = readout.figures;
    let text = format!(
        "{seconds:.1} s · tick {} · {:.0} fps · {:.2} ms/tick",
        theme::grouped(readout.tick),
        figures.frames_per_second,
        figures.ms_per_tick,
    );
    ui.label(RichText::new(text).font(theme::FIGURES).weak())
        .on_hover_text("Simulated time, ticks run, frames a second, and the cost of one tick");
}
