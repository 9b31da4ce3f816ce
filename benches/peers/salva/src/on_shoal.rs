//! The dam break in Shoal.

use std::num::NonZeroUsize;

use shoal::{Scene, Simulation};

use crate::Outcome;
use crate::dam::{COLUMN, Contender, GRAVITY, Run, TANK};

pub fn run() -> Outcome<Run> {
    let scene = Scene::from_toml(&format!(
        "world = {{ width = {}, height = {} }}
        sand.gravity = {GRAVITY}
        fluid.enabled = true
        paint = [{{ material = 'water', rect = [0, 0, {}, {}] }}]",
        TANK[0], TANK[1], COLUMN[0], COLUMN[1]
    ))?;
    Ok(Run::of(Simulation::new(&scene).with_threads(NonZeroUsize::try_from(2)?)))
}

impl Contender for Simulation {
    fn step(&mut self) -> f32 {
        self.tick();
        1.0
    }

    fn water(&self) -> Vec<[f32; 2]> {
        let liquid = self.cells().iter().filter(|(_, cell)| cell.is_liquid);
        liquid.map(|(at, _)| (at.as_vec2() + 0.5).to_array()).collect()
    }
}
