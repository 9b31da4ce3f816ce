//! Tests of bodies, and the worlds that they share.

mod contact;
mod floating;
mod guarantees;
mod joins;

use bevy::prelude::*;

use super::Bodies;
use super::body::Body;
use super::pieces::bounds_of;
use crate::edit::Edit;
use crate::sand::Ink;
use crate::scene::{Paint, Shape};
use crate::testing::Tank;

fn fixed(material: &str, rect: [i32; 4]) -> String {
    format!("{{ material = '{material}', rect = {rect:?} }}")
}

fn loose(material: &str, rect: [i32; 4]) -> String {
    format!("{{ material = '{material}', rect = {rect:?}, loose = true }}")
}

fn pinned(material: &str, rect: [i32; 4], pin: [i32; 2]) -> String {
    format!("{{ material = '{material}', rect = {rect:?}, loose = true, pin = {pin:?} }}")
}

/// The paint for a loose box that is open at the top, with walls `wall` cells thick.
fn hull(material: &str, [x, y, width, height]: [i32; 4], wall: i32) -> String {
    let inside = [x + wall, y + wall, width - 2 * wall, height - wall];
    format!("{}, {}", loose(material, [x, y, width, height]), fixed("empty", inside))
}

/// A world with bodies and moving water, at the gravity of the built-in scenes.
fn tank([width, height]: [i32; 2], paint: &[String], keys: &str) -> Tank {
    let defaults = ["sand.gravity = 0.06", "fluid.enabled = true"];
    let unset = defaults.into_iter().filter(|line| !keys.contains(&line[..12]));
    Tank::as_saved(&format!(
        "world = {{ width = {width}, height = {height} }}\nbodies.enabled = true\n{}\npaint = [{}]\n{keys}",
        unset.collect::<Vec<_>>().join("\n"),
        paint.join(", ")
    ))
}

impl Tank {
    fn bodies(&self) -> &[Body] {
        &self.world.resource::<Bodies>().list
    }

    fn bounds(&self, material: &str) -> IRect {
        bounds_of(&self.places_of(material))
    }

    fn fill(&mut self, material: &str, [x, y, width, height]: [i32; 4]) {
        let shape = Shape::Rect(IRect::new(x, y, x + width, y + height));
        self.edit(Edit::Paint(
            Paint::Fill { shape, ink: Ink::solid(self.material(material)) }.into(),
        ));
    }

    /// The mean height of the liquid over the world's first 20 columns.
    fn level(&self) -> i32 {
        let wet = self.grid().occupied().filter(|(at, _)| at.x < 20).count();
        (wet as f32 / 20.0).round() as i32
    }

    /// Runs until every body and every cell sleeps.
    fn settle(&mut self, most_ticks: usize) -> &mut Self {
        for _ in (0..most_ticks).step_by(50) {
            if self.run(49).is_asleep() && self.bodies().iter().all(Body::is_asleep) {
                return self;
            }
        }
        panic!("still moving after {most_ticks} ticks:\n{}", self.picture());
    }

    fn picture(&self) -> String {
        self.map().join("\n")
    }
}
