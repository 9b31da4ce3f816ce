//! Tests of moving liquid and air, and the worlds that they share.

mod air_pressure;
mod carrying;
mod energy;
mod experiments;
mod figure;
mod guarantees;
mod open_water;
mod pipes;
mod references;
mod wind;

use bevy::prelude::*;

use super::Currents;
use crate::testing::Tank;

const GRAVITY: f32 = 0.06;

/// A scene with the fluid on. Each of `rects` is a material and `[x, y, width, height]`.
fn scene(size: [i32; 2], rects: &[(&str, [i32; 4])], keys: &str) -> String {
    let [width, height] = size;
    let paint: Vec<_> = rects
        .iter()
        .map(|(material, rect)| format!("{{ material = '{material}', rect = {rect:?} }}"))
        .collect();
    let gravity =
        if keys.contains("gravity") { String::new() } else { format!("sand.gravity = {GRAVITY}") };
    format!(
        "world.width = {width}\nworld.height = {height}\nfluid.enabled = true\n{gravity}\npaint = [{}]\n{keys}",
        paint.join(", ")
    )
}

fn tank(size: [i32; 2], rects: &[(&str, [i32; 4])], keys: &str) -> Tank {
    Tank::as_saved(&scene(size, rects, keys))
}

impl Tank {
    fn currents(&self) -> &Currents {
        self.world.resource()
    }

    fn current_at(&self, x: i32, y: i32) -> Vec2 {
        self.currents().liquid.velocity_at(IVec2::new(x, y).as_vec2())
    }

    /// Runs until nothing moves.
    fn run_to_rest(&mut self, most_ticks: usize) {
        for _ in (0..most_ticks).step_by(50) {
            let is_asleep = self.run(49).is_asleep();
            if is_asleep && self.currents().liquid.is_still() && self.currents().air.is_still() {
                return;
            }
        }
        panic!("still moving after {most_ticks} ticks:\n{}", self.map().join("\n"));
    }

    /// The lowest and the highest level of a liquid's surface, over a range of columns.
    fn levels(&self, material: &str, xs: std::ops::Range<i32>) -> (i32, i32) {
        let places = self.places_of(material);
        let top = |x| places.iter().filter(|at| at.x == x).map(|at| at.y + 1).max().unwrap_or(0);
        (xs.clone().map(top).min().unwrap(), xs.map(top).max().unwrap())
    }
}
