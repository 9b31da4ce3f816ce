//! Converts between places on the screen and places in the world.

use bevy::math::{IRect, IVec2, Vec2};
use bevy_egui::egui::{self, Pos2, Rect};

use crate::flock::Region;

/// Where the world lies on the screen, in points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    /// The whole world on the screen, which may reach far beyond it.
    pub rect: Rect,
    /// The part of the window that the panels leave for the world.
    pub space: Rect,
    /// The part of `space` that the world fills.
    pub visible: Rect,
    pub region: Region,
}

impl Viewport {
    pub(crate) fn points_per_unit(&self) -> f32 {
        self.rect.width() / self.region.size.x
    }

    /// Converts a place on the screen to flock units. The result may lie outside the world.
    pub(crate) fn to_world(self, place: Pos2) -> Vec2 {
        let share = (place - self.rect.left_bottom()) / self.rect.size();
        Vec2::new(share.x, -share.y) * self.region.size
    }

    pub(crate) fn to_screen(self, point: Vec2) -> Pos2 {
        let share = point / self.region.size;
        self.rect.left_bottom() + egui::vec2(share.x, -share.y) * self.rect.size()
    }

    /// The rectangle on the screen that an area of cells covers.
    pub(crate) fn area_on_screen(self, area: IRect) -> Rect {
        let [low, high] = [area.min, area.max]
            .map(|corner| self.to_screen(corner.as_vec2() / self.region.cells_per_unit));
        Rect::from_two_pos(low, high)
    }

    /// The cell under a place, which may be outside the world.
    pub(crate) fn cell_under(&self, place: Pos2) -> IVec2 {
        (self.to_world(place) * self.region.cells_per_unit).floor().clamp_length_max(1e5).as_ivec2()
    }

    pub(crate) fn visible_cells(&self) -> bevy::math::Rect {
        let [low, high] = [self.visible.left_bottom(), self.visible.right_top()]
            .map(|place| self.to_world(place) * self.region.cells_per_unit);
        bevy::math::Rect::from_corners(low, high)
    }
}
