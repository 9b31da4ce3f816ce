//! The camera, which decides what part of the world is on the screen.

use bevy::prelude::{App, On, Res, ResMut, Resource, Vec2};
use bevy_egui::egui::emath::GuiRounding;
use bevy_egui::egui::{self, Pos2, Rect};

use super::viewport::Viewport;
use crate::edit::LoadedScene;
use crate::flock::Region;
use crate::scene::{Scene, Settings};
use crate::tick::Clock;
use crate::ui::input::Action;
use crate::ui::playback::{Ticked, WorldReplaced};

/// Zooming stops when a cell is this many points wide.
const LARGEST_CELL: f32 = 64.0;
/// A space for the world that is less than this many points high is taken for a phone's.
const LOW_SPACE: f32 = 360.0;
/// How far an arrow key pans, as a share of the view.
const PAN_STEP: f32 = 0.12;
const ZOOM_STEP: f32 = 1.4;
/// Starting to follow a fish zooms in at least this far.
const FOLLOWING_ZOOM: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    let camera = Camera::opening(&app.world().resource::<LoadedScene>().0);
    app.insert_resource(camera)
        .add_observer(on_action)
        .add_observer(look_at_new_world)
        .add_observer(follow_timetable);
}

/// The zoom and the position of the player's view.
#[derive(Resource, Clone, Copy, Debug)]
pub(crate) struct Camera {
    /// The magnification, where 1 fits the whole world into the canvas.
    pub zoom: f32,
    /// The middle of the view, as fractions of the world's width and height.
    pub centre: Vec2,
    /// Whether the camera keeps `target` in the middle of the view.
    pub follows: bool,
    /// Where the inspected fish is, in flock units.
    pub target: Option<Vec2>,
    /// The zoom that the scene opened with. While this is set, `zoom` is adapted to the window's
    /// shape in each pass. It is cleared once the player or the scene zooms.
    opening_zoom: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            zoom: 1.0,
            centre: Vec2::splat(0.5),
            follows: false,
            target: None,
            opening_zoom: None,
        }
    }
}

impl Camera {
    fn opening(scene: &Scene) -> Self {
        let view = scene.settings.view;
        Self {
            zoom: view.zoom,
            centre: view
                .centre
                .map_or(Vec2::splat(0.5), |cell| cell / scene.settings.size().as_vec2()),
            // A challenge is not zoomed to fill the window, since that could hide a goal.
            opening_zoom: scene.challenge.is_none().then_some(view.zoom),
            ..Self::default()
        }
    }

    /// Works out where the world lies within `space` on the screen. It first clamps the zoom and
    /// the centre, so that the world cannot leave that space.
    pub(crate) fn viewport(
        &mut self,
        region: Region,
        space: Rect,
        pixels_per_point: f32,
    ) -> Viewport {
        let space =
            Rect::from_center_size(space.center(), space.size().max(egui::Vec2::splat(2.0)))
                .round_to_pixels(pixels_per_point);
        let cells = egui::vec2(region.cells.x as f32, region.cells.y as f32);
        let fitting = (space.size() / cells).min_elem();
        if let Some(zoom) = self.opening_zoom {
            // Fitted whole, a wide world would be a thin strip across an upright window, and would leave
            // much of a phone black that is held sideways.
            let is_odd_shape = space.aspect_ratio() < 1.0
                || (space.aspect_ratio() > 2.0 && space.height() < LOW_SPACE);
            let filling = (space.size() / cells).max_elem() / fitting;
            self.zoom =
                if is_odd_shape && cells.x > 1.3 * cells.y { zoom.max(filling) } else { zoom };
        }
        self.zoom = self.zoom.min(LARGEST_CELL / fitting).max(1.0);
        let size = (cells * fitting * self.zoom).max(egui::Vec2::splat(2.0));
        let margin = (Vec2::new(space.width() / size.x, space.height() / size.y) / 2.0)
            .min(Vec2::splat(0.5));
        self.centre = self.centre.clamp(margin, 1.0 - margin);
        let corner = space.center() - egui::vec2(self.centre.x, 1.0 - self.centre.y) * size;
        let rect = Rect::from_min_size(corner, size).round_to_pixels(pixels_per_point);
        Viewport { rect, visible: rect.intersect(space), space, region }
    }

    /// Zooms by `factor`, keeping the part of the world that is under `place` where it is.
    pub(crate) fn zoom_at(&mut self, viewport: Viewport, place: Pos2, factor: f32) {
        let most = LARGEST_CELL * viewport.region.cells.x as f32 / viewport.rect.width();
        let factor = factor.min(most).max(self.zoom.recip());
        let anchor = viewport.to_world(place) / viewport.region.size;
        self.centre = anchor + (self.centre - anchor) / factor;
        self.zoom *= factor;
        self.opening_zoom = None;
    }

    /// Moves the world on the screen by a distance in points, and stops following a fish.
    pub(crate) fn pan(&mut self, viewport: Viewport, by: egui::Vec2) {
        self.follows = false;
        self.centre -= Vec2::new(by.x / viewport.rect.width(), -by.y / viewport.rect.height());
    }
}

fn on_action(action: On<Action>, mut camera: ResMut<Camera>) {
    if matches!(*action, Action::Zoom(_) | Action::Follow) {
        camera.opening_zoom = None;
    }
    match *action {
        Action::Zoom(notches) => camera.zoom *= ZOOM_STEP.powi(notches),
        Action::Pan(direction) => {
            let step = direction.as_vec2() * PAN_STEP / camera.zoom;
            camera.centre += step;
            camera.follows = false;
        }
        Action::Fit => *camera = Camera::default(),
        Action::Follow if camera.follows => camera.follows = false,
        Action::Follow => {
            camera.follows = true;
            camera.zoom = camera.zoom.max(FOLLOWING_ZOOM);
        }
        _ => {}
    }
}

fn look_at_new_world(
    replaced: On<WorldReplaced>,
    scene: Res<LoadedScene>,
    mut camera: ResMut<Camera>,
) {
    if replaced.is_other_scene {
        *camera = Camera::opening(&scene.0);
    } else if replaced.is_other_size {
        *camera = Camera::default();
    }
}

/// Moves the camera when one of the scene's events or ramps sets the view in this tick.
fn follow_timetable(
    _: On<Ticked>,
    scene: Res<LoadedScene>,
    settings: Res<Settings>,
    clock: Res<Clock>,
    mut camera: ResMut<Camera>,
) {
    let is_due = |key| scene.0.timetable.sets(key, clock.tick);
    if is_due("view.zoom") {
        camera.zoom = settings.view.zoom;
        camera.opening_zoom = None;
    }
    if let Some(cell) = settings.view.centre.filter(|_| is_due("view.centre")) {
        camera.centre = cell / settings.size().as_vec2();
    }
}
