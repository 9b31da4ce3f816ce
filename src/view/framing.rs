//! Which part of the world a picture shows, and where each place falls among its pixels.

use bevy::prelude::*;

use crate::scene::Settings;

/// Maps between the world and a picture. A *place* is a position in the world, in cells. A *point*
/// is a position in the picture, in pixels from its lower left corner, with y up.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Framing {
    /// The place at the picture's lower left corner.
    corner: Vec2,
    pub pixels_per_cell: f32,
    /// The picture's width and height, in pixels.
    pub size: IVec2,
}

impl Framing {
    /// The whole world, with this many pixels along its longer side.
    pub(crate) fn whole(settings: &Settings, longest_side: u32) -> Self {
        let cells = settings.size().as_vec2();
        let pixels_per_cell = longest_side as f32 / cells.max_element();
        let size = (cells * pixels_per_cell).round().as_ivec2().max(IVec2::ONE);
        Self { corner: Vec2::ZERO, pixels_per_cell, size }
    }

    /// The part of the world that `view.zoom` and `view.centre` choose, in a picture of the same
    /// size as [`Self::whole`] gives. As in the window, the view stops at the world's edges.
    pub(crate) fn as_viewed(settings: &Settings, longest_side: u32) -> Self {
        let whole = Self::whole(settings, longest_side);
        let cells = settings.size().as_vec2();
        let seen = cells / settings.view.zoom;
        let centre = settings.view.centre.unwrap_or(cells / 2.0);
        Self {
            corner: (centre - seen / 2.0).min(cells - seen).max(Vec2::ZERO),
            pixels_per_cell: whole.pixels_per_cell * settings.view.zoom,
            size: whole.size,
        }
    }

    /// The part of the world that it shows.
    pub(crate) fn cells(&self) -> Rect {
        Rect::from_corners(self.corner, self.corner + self.size.as_vec2() / self.pixels_per_cell)
    }

    /// The place in the middle of a pixel.
    pub(crate) fn place_of(&self, pixel: IVec2) -> Vec2 {
        self.corner + (pixel.as_vec2() + 0.5) / self.pixels_per_cell
    }

    pub(crate) fn point_of(&self, place: Vec2) -> Vec2 {
        (place - self.corner) * self.pixels_per_cell
    }

    /// The pixel that a place falls in, if any. The far edges belong to the last pixels.
    pub(crate) fn pixel_of(&self, place: Vec2) -> Option<IVec2> {
        let point = self.point_of(place);
        // Rounding may put a place on the far edge a hair beyond it.
        let is_inside =
            point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size.as_vec2() + 0.5).all();
        is_inside.then(|| point.as_ivec2().min(self.size - 1))
    }

    /// Where a pixel is in a list of them that has the top row first.
    pub(crate) fn index_of(&self, pixel: IVec2) -> usize {
        (self.size.y - 1 - pixel.y) as usize * self.size.x as usize + pixel.x as usize
    }

    /// The pixels in the box between two points, with those that it only touches.
    pub(crate) fn pixels_between(
        &self,
        low: Vec2,
        high: Vec2,
    ) -> impl Iterator<Item = IVec2> + use<> {
        let low = low.floor().as_ivec2().max(IVec2::ZERO);
        let high = high.floor().as_ivec2().min(self.size - 1);
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }
}
