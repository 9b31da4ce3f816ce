//! The top bar: the scene, the menus, playback and the running figures.

use bevy_egui::egui::{Align, Button, Layout, Panel, RichText, Slider, Ui};
use egui_phosphor::regular as icon;

use super::shortcuts::Action;
use super::{Controls, Readout, menus, picker, theme};

/// Below this width the figures take a row of their own.
const ONE_ROW: f32 = 1010.0;
/// Below this width the playback buttons are icons alone.
const ROOM_FOR_WORDS: f32 = 1240.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    let width = ui.available_width();
    Panel::top("top bar").frame(theme::panel_frame()).resizable(false).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(
                RichText::new(format!("{} Shoal", icon::FISH)).size(17.0).color(theme::ACCENT),
            );
            picker::show(ui, controls);
            menus::show(ui, controls, readout);
            for ((action, symbol, help), steps) in [
                (Action::Undo, icon::ARROW_U_UP_LEFT, "Undo"),
                (Action::Redo, icon::ARROW_U_UP_RIGHT, "Redo"),
            ]
            .into_iter()
            .zip(readout.undo_steps)
            {
                ui.add_enabled_ui(steps > 0, |ui| {
                    action.button(ui, controls, Button::new(symbol), help)
                });
            }
            ui.separator();
            playback(ui, controls, width >= ROOM_FOR_WORDS);
            if width >= ONE_ROW {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    figures(ui, controls, readout)
                });
            }
        });
        if width < ONE_ROW {
            figures(ui, controls, readout);
        }
    });
}

fn playback(ui: &mut Ui, controls: &mut Controls, has_words: bool) {
    let button = |symbol: &str, word| {
        Button::new(if has_words { format!("{symbol} {word}") } else { symbol.into() })
    };
    let play =
        if controls.paused { button(icon::PLAY, "Play   ") } else { button(icon::PAUSE, "Pause") };
    Action::PlayOrPause.button(ui, controls, play.selected(controls.paused), "Stop or start time");
    Action::Step.button(ui, controls, button(icon::SKIP_FORWARD, "Step"), "Advance by one tick");
    Action::Reset.button(
        ui,
        controls,
        button(icon::SKIP_BACK, "Reset"),
        "Start again, keeping your settings",
    );
    ui.label(if has_words { "Speed" } else { icon::GAUGE });
    ui.spacing_mut().slider_width = if has_words { 80.0 } else { 50.0 };
    let speed =
        Slider::new(&mut controls.speed, 0.1..=10.0).logarithmic(true).max_decimals(1).suffix("×");
    ui.add(speed).on_hover_text("How fast time passes. Results do not depend on it.");
    let back = Button::new(icon::ARROW_COUNTER_CLOCKWISE).frame(false);
    if ui.add_visible(controls.speed != 1.0, back).on_hover_text("Back to 1×").clicked() {
        controls.speed = 1.0;
    }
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
