//! The strip under the world: the timeline, or the progress of an export.

use bevy_egui::egui::{self, ProgressBar, Slider, SliderClamping, Ui};
use egui_phosphor::regular as icon;

use super::files::Errand;
use super::{Controls, Readout, theme};
use crate::edit::Request;

const ROOM_FOR_WORDS: f32 = 190.0;

pub(super) fn show(ui: &mut Ui, controls: &mut Controls, readout: &Readout) {
    if let Some(export) = &controls.export {
        let (text, can_stop) = (export.text.clone(), export.is_capturing);
        ui.add(
            ProgressBar::new(export.done)
                .desired_width((ui.available_width() - ROOM_FOR_WORDS).max(20.0))
                .text(text),
        );
        if can_stop && ui.button("Stop and save").clicked() {
            controls.errands.push(Errand::StopRecording);
        }
        if ui.button("Cancel").clicked() {
            controls.errands.push(Errand::CancelExport);
        }
        return;
    }
    let span = readout.timeline.clone().unwrap_or(readout.tick..=readout.tick);
    let seconds = |ticks: u64| ticks as f32 / controls.settings.world.ticks_per_second;
    let text = match span.end().saturating_sub(readout.tick) {
        0 if span.start() == span.end() => "Nothing to go back to yet".into(),
        0 => format!("Drag back up to {:.0} s", seconds(span.end() - span.start())),
        ago => format!("{:.1} s ago; play from here", seconds(ago)),
    };
    ui.label(format!("{} Rewind", icon::CLOCK_COUNTER_CLOCKWISE));
    ui.spacing_mut().slider_width = (ui.available_width() - ROOM_FOR_WORDS + 40.0).max(20.0);
    let mut tick = readout.tick;
    let slider =
        Slider::new(&mut tick, (*span.start()).min(span.end().saturating_sub(1))..=*span.end())
            .show_value(false)
            .smart_aim(false)
            .clamping(SliderClamping::Edits);
    let slider = ui.add_enabled(
        span.start() < span.end(),
        slider.handle_shape(egui::style::HandleShape::Circle),
    );
    ui.ctx().accesskit_node_builder(slider.id, |node| node.set_label("timeline"));
    if tick != readout.tick {
        controls.paused = true;
        controls.requests.retain(|request| !matches!(request, Request::Seek(_)));
        controls.requests.push(Request::Seek(tick));
    }
    ui.add(egui::Label::new(theme::hint(text)).truncate());
}
