//! The part of the window that shows the world, and what is drawn over it.

use bevy_egui::egui::{
    self, CentralPanel, Event, MouseWheelUnit, PointerButton, Pos2, Sense, StrokeKind, Ui,
};

use super::camera::Lens;
use super::lab::{lessons, markings};
use super::shortcuts::Action;
use super::{Controls, Readout, captions, gesture, overlay, preview};

/// How far a trackpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;
const ZOOM_PER_NOTCH: f32 = 1.2;

/// While it `is_covered` by a menu or a dialog, the pointer does nothing to the world.
pub(super) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    readout: &Readout,
    is_covered: bool,
) -> Lens {
    let canvas = CentralPanel::no_frame().show(ui, |ui| {
        let (response, painter) = ui.allocate_painter(
            ui.available_size().max(egui::Vec2::ZERO),
            Sense::CLICK | Sense::DRAG,
        );
        let column =
            controls.tour.as_ref().map_or(response.rect, |tour| tour.first_column(response.rect));
        let (region, space) = (
            controls.in_force().region(),
            column.shrink(if controls.shows_panels { 6.0 } else { 0.0 }),
        );
        // While a slider is dragged across the world, the pointer still belongs to the slider.
        let is_elsewhere = ui.input(|input| input.pointer.any_down()) && !controls.hand.is_down();
        let is_free = response.contains_pointer()
            && !readout.pointer_has_left
            && !is_covered
            && !is_elsewhere;
        let hover = ui.input(|input| input.pointer.latest_pos()).filter(|_| is_free);

        let lens = controls.camera.lens(region, space, ui.pixels_per_point());
        if let Some(place) = hover {
            turn_wheel(ui, controls, lens, place);
        }
        if response.dragged_by(PointerButton::Middle) {
            controls.camera.pan(lens, response.drag_delta());
        }
        if let Some(fish) = readout.inspected.as_ref().filter(|_| controls.camera.follows) {
            controls.camera.centre = fish.place / region.size;
        }
        let lens = controls.camera.lens(region, space, ui.pixels_per_point());

        if is_covered {
            controls.hand.drop_stroke();
        }
        let can_start_at = |place| {
            !is_covered
                && column.contains(place)
                && ui.ctx().layer_id_at(place).is_none_or(|layer| layer == ui.layer_id())
        };
        gesture::follow(ui, controls, readout, lens, hover, can_start_at);
        controls.hand.over = hover.map(|place| lens.cell_under(place));

        painter.rect_stroke(
            lens.visible,
            0.0,
            ui.visuals().widgets.noninteractive.bg_stroke,
            StrokeKind::Outside,
        );
        let painter = painter.with_clip_rect(lens.visible);
        lessons::paint_companions(ui, controls, readout, lens, column.width());
        markings::paint(&painter, lens, controls, readout);
        overlay::paint(&painter, lens, controls, readout);
        if !controls.is_filming() {
            preview::paint(&painter, lens, controls, readout, hover);
            captions::paint(&painter, lens, controls, readout);
        }
        if hover.is_some() {
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
        }
        lens
    });
    canvas.inner
}

/// The wheel sizes the tool. With Ctrl or Cmd it zooms, as a pinch does, and with Shift it pans.
fn turn_wheel(ui: &Ui, controls: &mut Controls, lens: Lens, place: Pos2) {
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Zoom(factor) => controls.camera.zoom_at(lens, place, factor),
            Event::MouseWheel { unit, delta, modifiers, .. } => {
                // A free-spinning wheel can report dozens of lines at once.
                let notches =
                    if unit == MouseWheelUnit::Point { delta / POINTS_PER_NOTCH } else { delta }
                        .clamp(-egui::Vec2::splat(3.0), egui::Vec2::splat(3.0));
                if modifiers.command || modifiers.ctrl {
                    controls.camera.zoom_at(lens, place, ZOOM_PER_NOTCH.powf(notches.y));
                } else if modifiers.shift {
                    controls.camera.pan(lens, notches * POINTS_PER_NOTCH);
                } else {
                    controls.hand.wheel += notches.y;
                }
            }
            _ => {}
        }
    }
    let notches = controls.hand.wheel.trunc();
    controls.hand.wheel -= notches;
    if notches != 0.0 {
        Action::Resize(notches as i32).perform(controls);
    }
}
