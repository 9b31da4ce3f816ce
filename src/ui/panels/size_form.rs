//! The form that asks for a new size for this world.

use bevy::prelude::*;
use bevy_egui::egui::{Context, DragValue, RichText, Ui};

use crate::edit::Edit;
use crate::flock::{Position, Region};
use crate::sand::Grid;
use crate::scene::MAX_SIDE;
use crate::scene::devices::Devices;
use crate::text::phrase;
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Dialog, Localise, accept_or_cancel, modal, theme};

pub(super) struct SizeForm {
    size: UVec2,
    may_crop: bool,
}

impl SizeForm {
    pub(super) fn resize(size: UVec2) -> Self {
        Self { size, may_crop: false }
    }

    fn show_resize(&mut self, ui: &mut Ui, world: &mut World) {
        ui.heading(ui.say("form-resize-title"));
        size_fields(ui, &mut self.size);
        let size_now = world.resource::<PlayerSettings>().size();
        // Measuring the contents takes a pass over every cell, and only shrinking can cut them.
        let needed =
            if self.size.cmplt(size_now).any() { contents_size(world) } else { UVec2::ZERO };
        let would_crop = self.size.cmplt(needed).any();
        if would_crop {
            let text =
                ui.say(phrase("form-needs").with("width", needed.x).with("height", needed.y));
            ui.label(RichText::new(text).color(theme::WARNING));
            ui.checkbox(&mut self.may_crop, ui.say("form-crop"));
        } else {
            ui.label(theme::hint(ui.say("form-anchor")));
        }
        if accept_or_cancel(ui, "form-resize", !would_crop || self.may_crop)
            && self.size != size_now
        {
            world.resource_mut::<Requests>().edit(Edit::Resize(self.size));
        }
    }
}

pub(super) fn size_fields(ui: &mut Ui, size: &mut UVec2) {
    ui.horizontal(|ui| {
        for (label, side) in ["form-width", "form-height"].into_iter().zip(size.as_mut()) {
            let label = ui.label(ui.say(label));
            ui.add(DragValue::new(side).range(1..=MAX_SIDE)).labelled_by(label.id);
        }
        ui.label(ui.say("form-cells"));
    });
}

impl Dialog for SizeForm {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| self.show_resize(ui, world))
    }
}

/// The smallest world size that holds every cell, fish and device.
fn contents_size(world: &mut World) -> UVec2 {
    let region = *world.resource::<Region>();
    let mut positions = world.query::<&Position>();
    let fish = positions.iter(world).map(|position| region.cell_at(position.0));
    let devices = world.resource::<Devices>().iter().filter(|it| !it.kind().is_instrument);
    let devices = devices.map(|it| it.area().max.min(region.cells) - 1);
    let cells = world.resource::<Grid>().occupied().map(|(at, _)| at);
    (fish.chain(devices).chain(cells).fold(IVec2::NEG_ONE, IVec2::max) + 1).as_uvec2()
}
