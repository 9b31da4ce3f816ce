//! The dialogs that appear when a link would be too long, or would leave out a drawing.

use bevy::prelude::*;
use bevy_egui::egui::{Context, Ui};

use super::copy::{CopyLink, link_to_start};
use crate::save::link;
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::shell::{Dialog, Localise, accept_or_cancel, modal, theme};

const WIDTH: f32 = 300.0;

pub(super) struct TooLong {
    pub characters: usize,
    /// Whether a link to the start would do nearly as well, since nothing has been drawn.
    pub offers_start: bool,
}

impl Dialog for TooLong {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            ui.set_max_width(WIDTH);
            ui.heading(ui.say("form-too-long"));
            let text = phrase("form-too-long-why")
                .with("count", theme::grouped(self.characters as u64))
                .with("limit", theme::grouped(link::LONGEST_OFFERED as u64));
            ui.label(ui.say(text));
            if self.offers_start {
                start_button(ui, "form-too-long-start", world);
            }
            if accept_or_cancel(ui, "form-save-file", true) {
                world.trigger(Action::SaveAs);
                world.flush();
            }
        })
    }
}

/// A dialog that warns that a link to the world's start leaves out what the player has drawn.
pub(super) struct DrawingLeftOut;

impl Dialog for DrawingLeftOut {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| {
            ui.set_max_width(WIDTH);
            ui.heading(ui.say("form-no-drawing"));
            ui.label(ui.say("form-no-drawing-why"));
            start_button(ui, "form-no-drawing-start", world);
            if accept_or_cancel(ui, "form-no-drawing-moment", true) {
                world.trigger(CopyLink::Moment);
            }
        })
    }
}

fn start_button(ui: &mut Ui, label: &'static str, world: &mut World) {
    if ui.button(ui.say(label)).clicked() {
        link_to_start(world);
        ui.close();
    }
}
