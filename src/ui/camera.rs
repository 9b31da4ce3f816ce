//! Which part of the world is on the screen.

use bevy::math::{IRect, IVec2, Vec2};
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Pos2, Rect};

use crate::flock::Region;

/// Zooming stops when a cell is this many points wide.
const LARGEST_CELL: f32 = 64.0;

/// How close the player looks, and where.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    /// 1 fits the whole world.
    pub zoom: f32,
    /// The middle of the view, in shares of the world's width and height.
    pub centre: Vec2,
    /// Whether it keeps the overlay's fish in the middle.
    pub follows: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { zoom: 1.0, centre: Vec2::splat(0.5), follows: false }
    }
}

impl Camera {
    /// Brings itself within bounds, so that the world never leaves the space, and looks.
    pub(super) fn lens(&mut self, region: Region, space: Rect, pixels_per_point: f32) -> Lens {
        let space =
            Rect::from_center_size(space.center(), space.size().max(egui::Vec2::splat(2.0)))
                .round_to_pixels(pixels_per_point);
        let cells = egui::vec2(region.cells.x as f32, region.cells.y as f32);
        let fitting = (space.size() / cells).min_elem();
        self.zoom = self.zoom.min(LARGEST_CELL / fitting).max(1.0);
        let size = (cells * fitting * self.zoom).max(egui::Vec2::splat(2.0));
        let margin = (Vec2::new(space.width() / size.x, space.height() / size.y) / 2.0)
            .min(Vec2::splat(0.5));
        self.centre = self.centre.clamp(margin, 1.0 - margin);
        let corner = space.center() - egui::vec2(self.centre.x, 1.0 - self.centre.y) * size;
        let rect = Rect::from_min_size(corner, size).round_to_pixels(pixels_per_point);
        Lens { rect, visible: rect.intersect(space), space, region }
    }

    /// Zooms so that what is under a place stays there.
    pub(super) fn zoom_at(&mut self, lens: Lens, place: Pos2, factor: f32) {
        let most = LARGEST_CELL * lens.region.cells.x as f32 / lens.rect.width();
        let factor = factor.min(most).max(self.zoom.recip());
        let anchor = lens.to_world(place) / lens.region.size;
        self.centre = anchor + (self.centre - anchor) / factor;
        self.zoom *= factor;
    }

    /// Drags the world by some points.
    pub(super) fn pan(&mut self, lens: Lens, by: egui::Vec2) {
        self.follows = false;
        self.centre -= Vec2::new(by.x / lens.rect.width(), -by.y / lens.rect.height());
    }
}

/// Converts between the screen and the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lens {
    /// The whole world on the screen, which may reach far beyond it.
    pub rect: Rect,
    /// The room that the panels leave, and the part of it that the world fills.
    pub space: Rect,
    pub visible: Rect,
    pub region: Region,
}

impl Lens {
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

    /// Some cells on the screen.
    pub(super) fn area_on_screen(self, area: IRect) -> Rect {
        let [low, high] = [area.min, area.max]
            .map(|corner| self.to_screen(corner.as_vec2() / self.region.cells_per_unit));
        Rect::from_two_pos(low, high)
    }

    /// The cell under a place, which may be outside the world.
    pub(super) fn cell_under(&self, place: Pos2) -> IVec2 {
        (self.to_world(place) * self.region.cells_per_unit).floor().clamp_length_max(1e5).as_ivec2()
    }

    pub(super) fn visible_cells(&self) -> bevy::math::Rect {
        let [low, high] = [self.visible.left_bottom(), self.visible.right_top()]
            .map(|place| self.to_world(place) * self.region.cells_per_unit);
        bevy::math::Rect::from_corners(low, high)
    }
}
