//! Makes the scene that plays tracks back. Its flock units are those of the tracks.

use std::sync::Arc;

use bevy::prelude::*;

use super::Tracks;
use crate::flock::{Recording, Replay};
use crate::scene::{Scene, SceneError};

/// The number of cells along the longer side of the world.
const CELLS: f32 = 400.0;
/// The margin round the tracks, and the length of a fish, as shares of the tracks' longer side.
const MARGIN: f32 = 0.05;
const FISH_LENGTH: f32 = 0.035;
/// The sizes of tracks that can be shown. Outside this range, `world.cells_per_unit` would pass its
/// limits or the world would have too few cells.
const EXTENTS: std::ops::RangeInclusive<f32> = 0.01..=30_000.0;
const USUAL_FPS: f64 = 30.0;

impl Tracks {
    pub(crate) fn into_replay(mut self) -> Result<Scene, SceneError> {
        let fish = &self.recording.fish;
        let bounds =
            fish.iter().fold(Rect::EMPTY, |bounds, fish| bounds.union_point(fish.position));
        let extent = Some(bounds.size().max_element()).filter(|&it| it > 0.0).unwrap_or(1.0);
        if !EXTENTS.contains(&extent) {
            return Err(SceneError::new(format!(
                "{}: the tracks are {extent} across, and the window shows {} to {}; change their \
                 unit with `shoal play --scale`",
                self.scene.name,
                EXTENTS.start(),
                EXTENTS.end()
            )));
        }
        let bounds = bounds.inflate(extent * MARGIN);
        self.recording.origin = bounds.min;

        let cells_per_unit = (CELLS / bounds.size().max_element()).min(1e4);
        let cells = (bounds.size() * cells_per_unit).ceil();
        let fps = self.seconds_per_frame.map_or(USUAL_FPS, f64::recip);
        let toml = format!(
            "world = {{ width = {}, height = {}, cells_per_unit = {cells_per_unit:e}, ticks_per_second = {} }}
            lab = {{ panel = true, group_radius = {:e} }}
            view = {{ backdrop = 'sea', trails = true, fish_length = {:e} }}
            tools.selected = 'move'
            [flock]
            boundary = 'reflect'
            dt = {:e}
            max_speed = {:e}
            separation = {{ radius = 0, weight = 0 }}
            alignment = {{ radius = 0, weight = 0 }}
            cohesion = {{ radius = 0, weight = 0 }}",
            cells.x,
            cells.y,
            fps.clamp(1.0, 1000.0),
            self.recording.group_radius.min(1e6),
            (extent * FISH_LENGTH).min(100.0),
            self.seconds_per_frame.unwrap_or(1.0).min(1000.0),
            top_colour_speed(&self.recording).min(1e6),
        );
        let scene = Scene::read(&self.scene.name, &toml, &[])?;
        Ok(Scene {
            replay: Replay(Some((Arc::new(self.recording), scene.settings.region()))),
            species_table: self.scene.species_table,
            inputs: self.scene.inputs,
            hint: self.account,
            ..scene
        })
    }
}

/// The speed at the top of the colour scale. It is the 95th percentile, because the very highest
/// speeds are a tracker's errors.
fn top_colour_speed(recording: &Recording) -> f32 {
    let speeds = recording.fish.iter().map(|fish| fish.velocity.length());
    let mut speeds: Vec<_> = speeds.filter(|speed| !speed.is_nan()).collect();
    if speeds.is_empty() {
        return 0.0;
    }
    let rank = speeds.len() * 19 / 20;
    *speeds.select_nth_unstable_by(rank, f32::total_cmp).1
}
