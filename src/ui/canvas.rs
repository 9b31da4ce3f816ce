//! The part of the window that shows the world, and what is drawn over it.

use bevy::math::{IVec2, Vec2};
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{
    self, CentralPanel, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui,
};

use super::shortcuts::Action;
use super::{Controls, Readout, captions, overlay, stroke};
use crate::flock::Region;
use crate::scene::Tool;

/// Converts between the screen and the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    /// The world on the screen.
    pub rect: Rect,
    pub region: Region,
}

impl Lens {
    /// The largest picture of the world that fits, on whole pixels.
    fn fit(region: Region, space: Rect, pixels_per_point: f32) -> Self {
        let cells = egui::vec2(region.cells.x as f32, region.cells.y as f32);
        let size = cells * (space.size() / cells).min_elem();
        let rect = Rect::from_center_size(space.center(), size.max(egui::Vec2::splat(2.0)));
        Self { rect: rect.round_to_pixels(pixels_per_point), region }
    }

    pub(super) fn points_per_unit(&self) -> f32 {
        self.rect.width() / self.region.size.x
    }

    /// In flock units; outside the region if the place is outside the picture.
    pub(super) fn to_world(self, place: Pos2) -> Vec2 {
        let share = (place - self.rect.left_bottom()) / self.rect.size();
        Vec2::new(share.x, -share.y) * self.region.size
    }

    pub(super) fn to_screen(self, point: Vec2) -> Pos2 {
        let share = point / self.region.size;
        self.rect.left_bottom() + egui::vec2(share.x, -share.y) * self.rect.size()
    }

    /// The cell under a place, which may be outside the world.
    pub(super) fn cell_under(&self, place: Pos2) -> IVec2 {
        (self.to_world(place) * self.region.cells_per_unit).floor().clamp_length_max(1e5).as_ivec2()
    }
}

/// Returns where the world is to be drawn.
pub(super) fn show(
    ui: &mut Ui,
    controls: &mut Controls,
    readout: &Readout,
    menu_was_open: bool,
) -> Rect {
    let canvas = CentralPanel::no_frame().show(ui, |ui| {
        let (response, painter) = ui.allocate_painter(
            ui.available_size().max(egui::Vec2::ZERO),
            Sense::CLICK | Sense::DRAG,
        );
        let lens = Lens::fit(
            controls.in_force().region(),
            response.rect.shrink(6.0),
            ui.pixels_per_point(),
        );
        // While a slider is dragged across the world, the pointer still belongs to the slider.
        let is_elsewhere = ui.input(|input| input.pointer.any_down()) && !controls.hand.is_down();
        let is_free = response.contains_pointer()
            && !readout.pointer_has_left
            && !menu_was_open
            && !is_elsewhere;
        let hover = ui.input(|input| input.pointer.latest_pos()).filter(|_| is_free);
        let can_start_at = |place| {
            !menu_was_open
                && response.rect.contains(place)
                && ui.ctx().layer_id_at(place).is_none_or(|layer| layer == ui.layer_id())
        };
        stroke::follow(ui, controls, lens, hover, can_start_at);

        painter.rect_stroke(
            lens.rect,
            0.0,
            ui.visuals().widgets.noninteractive.bg_stroke,
            StrokeKind::Outside,
        );
        let painter = painter.with_clip_rect(lens.rect);
        if controls.overlay.shown {
            overlay::paint(&painter, lens, readout);
        }
        controls.hand.over = hover.map(|place| lens.cell_under(place));
        captions::paint(&painter, lens, controls, readout);
        if let Some(place) = hover {
            resize_by_wheel(ui, controls);
            ui.ctx().set_cursor_icon(egui::CursorIcon::Crosshair);
            paint_reach(&painter, lens, controls, place);
        }
        lens.rect
    });
    canvas.inner
}

fn resize_by_wheel(ui: &Ui, controls: &mut Controls) {
    const POINTS_PER_NOTCH: f32 = 40.0;
    let turned = &mut controls.hand.wheel;
    ui.input(|input| {
        for event in &input.events {
            if let egui::Event::MouseWheel { unit, delta, .. } = event {
                *turned += if *unit == egui::MouseWheelUnit::Point {
                    delta.y / POINTS_PER_NOTCH
                } else {
                    delta.y
                };
            }
        }
    });
    let notches = turned.trunc();
    *turned -= notches;
    if notches != 0.0 {
        Action::Resize(notches as i32).perform(controls);
    }
}

/// Outlines what the tool in hand would act on.
fn paint_reach(painter: &Painter, lens: Lens, controls: &Controls, place: Pos2) {
    let (settings, brush) = (controls.in_force(), controls.brush_radius());
    let ink = Color32::from_white_alpha(if controls.hand.is_down() { 200 } else { 120 });
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(70)), Stroke::new(1.2, ink)] {
        painter.add(match settings.tools.selected {
            Tool::Attract | Tool::Repel => Shape::circle_stroke(
                place,
                settings.flock.cursor.radius * lens.points_per_unit(),
                stroke,
            ),
            Tool::AddFish => Shape::circle_stroke(place, brush * lens.points_per_unit(), stroke),
            Tool::Spray | Tool::Erase | Tool::Heat | Tool::Cool => {
                let centre = lens.region.centre_of(lens.cell_under(place));
                let tips = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y]
                    .map(|way| lens.to_screen(centre + way * brush));
                Shape::closed_line(tips.to_vec(), stroke)
            }
        });
    }
}
