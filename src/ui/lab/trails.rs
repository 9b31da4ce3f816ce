//! Where the fish have been.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, Mesh, Painter};

use crate::flock::{FishId, Position};
use crate::sim::Clock;
use crate::ui::Controls;
use crate::ui::camera::Lens;

/// More trails than this are a fog.
const MOST_FISH: usize = 600;
const POINTS: usize = 30;
const TICKS_APART: u64 = 2;

/// The last places of the oldest fish, earliest first.
#[derive(Default)]
pub(in crate::ui) struct Trails(BTreeMap<FishId, VecDeque<Vec2>>);

impl Trails {
    /// Called after each tick.
    pub(in crate::ui) fn record(world: &mut World) {
        let mut earlier = std::mem::take(&mut world.resource_mut::<Controls>().trails.0);
        if !world.resource::<Controls>().settings.view.trails {
            return;
        }
        if world.resource::<Clock>().tick.is_multiple_of(TICKS_APART) {
            let mut query = world.query::<(&FishId, &Position)>();
            let mut fish: Vec<_> =
                query.iter(world).map(|(&id, position)| (id, position.0)).collect();
            if fish.len() > MOST_FISH {
                fish.select_nth_unstable_by_key(MOST_FISH, |&(id, _)| id);
            }
            let extend = |(id, place)| {
                let mut trail = earlier.remove(&id).unwrap_or_default();
                trail.drain(..trail.len().saturating_sub(POINTS - 1));
                trail.push_back(place);
                (id, trail)
            };
            earlier = fish.into_iter().take(MOST_FISH).map(extend).collect();
        }
        world.resource_mut::<Controls>().trails.0 = earlier;
    }

    pub(in crate::ui) fn paint(&self, painter: &Painter, lens: Lens) {
        let mut mesh = Mesh::default();
        for trail in self.0.values() {
            for (age, (&from, &to)) in trail.iter().zip(trail.iter().skip(1)).rev().enumerate() {
                // A step across half the world has gone round its edge.
                if (to - from).abs().cmpgt(lens.region.size / 2.0).any() {
                    continue;
                }
                let [from, to] = [from, to].map(|place| lens.to_screen(place));
                let aside: egui::Vec2 = (to - from).normalized().rot90() * 0.7;
                let fade = Color32::from_rgb(170, 220, 255)
                    .gamma_multiply(0.45 * (1.0 - age as f32 / POINTS as f32));
                let first = mesh.vertices.len() as u32;
                for corner in [from - aside, from + aside, to - aside, to + aside] {
                    mesh.colored_vertex(corner, fade);
                }
                mesh.add_triangle(first, first + 1, first + 2);
                mesh.add_triangle(first + 1, first + 2, first + 3);
            }
        }
        painter.add(mesh);
    }
}
