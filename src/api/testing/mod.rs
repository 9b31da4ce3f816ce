//! A world for tests to set up, run and look at.

#[path = "../../../examples/rain/clouds.rs"]
pub(crate) mod clouds;
mod placement;

use std::{env, process, thread};

use bevy::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::edit::{Edit, Snapshot};
use crate::flock::{self, FishState};
use crate::lab::tables;
use crate::sand::{Brush, Grid, Ink, MaterialId, Materials, Tip};
use crate::save::{self, SceneSource};
use crate::scene::read_bytes;
use crate::{Scene, Simulation};
pub(crate) use placement::{Placement, Sketch, in_each_placement};

pub(crate) fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

/// Runs a test with the feature of `examples/rain` installed. Features belong to the whole process,
/// so the test starts itself again, alone.
pub(crate) fn with_rain(test: impl FnOnce()) {
    const IS_ALONE: &str = "SHOAL_TEST_IS_ALONE";
    if env::var_os(IS_ALONE).is_some() {
        crate::feature::install(&[clouds::plugin]).unwrap();
        return test();
    }
    let mut command = process::Command::new(env::current_exe().unwrap());
    command.args(["--exact", thread::current().name().unwrap()]).env(IS_ALONE, "1");
    let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
    assert!(report.contains(" 1 passed"), "{report}");
}

#[derive(Deref, DerefMut)]
pub(crate) struct Tank(pub Simulation);

impl Tank {
    pub(crate) fn new(toml: &str) -> Self {
        Self(Simulation::new(&Scene::from_toml(toml).unwrap()))
    }

    /// Makes a world without the checks that a scene file must pass. So it may hold what only a
    /// save can, such as a gravity beyond the fluid's limits.
    pub(crate) fn as_saved(toml: &str) -> Self {
        Self(Simulation::new(&Scene::read_through(&read_bytes, "scene", toml, &[]).unwrap()))
    }

    pub(crate) fn built_in(name: &str, overrides: &[&str]) -> Self {
        Self(Simulation::new(&Scene::open(name, overrides).unwrap()))
    }

    /// A world the size of a map, with these top-level keys.
    pub(crate) fn from_map(keys: &str, map: &[impl AsRef<str>]) -> Self {
        let rows: Vec<&str> = map.iter().map(AsRef::as_ref).collect();
        let width = rows[0].chars().count();
        let height = rows.len();
        let map = rows.join("\n");
        Self::new(&format!(
            "world.width = {width}\nworld.height = {height}\n{keys}\n[[paint]]\nmap = '''\n{map}'''"
        ))
    }

    /// A world of 40 x 60 cells, filled from the floor with layers of these depths.
    pub(crate) fn layers(layers: &[(&str, i32)]) -> Self {
        let mut y = 0;
        let paint = layers.iter().map(|(material, depth)| {
            y += depth;
            format!("{{ material = '{material}', rect = [0, {}, 40, {depth}] }},", y - depth)
        });
        Self::new(&format!(
            "world = {{ width = 40, height = 60 }}\npaint = [{}]",
            paint.collect::<String>()
        ))
    }

    /// Runs until the world holds some of a material, for at most `within` ticks. Returns whether
    /// it came to that.
    pub(crate) fn makes(&mut self, material: &str, within: usize) -> bool {
        (0..within).any(|_| self.run(1).count(material) > 0)
    }

    pub(crate) fn run(&mut self, ticks: usize) -> &mut Self {
        (0..ticks).for_each(|_| self.tick());
        self
    }

    pub(crate) fn edit(&mut self, edit: Edit) {
        edit.apply(&mut self.world);
    }

    pub(crate) fn brush(&self, material: &str, extent: u32) -> Brush {
        Brush { ink: Ink::solid(self.material(material)), tip: Tip::Diamond, extent }
    }

    /// Runs a tick, and returns whether that changed no cell and left no row awake.
    pub(crate) fn is_asleep(&mut self) -> bool {
        let revision = self.grid().revision();
        self.run(1).grid().revision() == revision && self.grid().awake_rows() == 0
    }

    pub(crate) fn grid(&self) -> &Grid {
        self.world.resource()
    }

    pub(crate) fn material(&self, name: &str) -> MaterialId {
        self.world.resource::<Materials>().named(name).unwrap()
    }

    /// The cells as symbols, top row first.
    pub(crate) fn map(&self) -> Vec<String> {
        let mut text = Vec::new();
        tables::cell_map(&self.world, &mut text).unwrap();
        String::from_utf8(text).unwrap().lines().map(Into::into).collect()
    }

    pub(crate) fn count(&self, material: &str) -> u64 {
        self.measures().cells.get(material).copied().unwrap_or(0)
    }

    /// How many cells of a material lie in `[x, y, width, height]`.
    pub(crate) fn count_in(&self, material: &str, [x, y, width, height]: [i32; 4]) -> usize {
        let material = self.material(material);
        let grid = self.grid();
        let places = (y..y + height).flat_map(|y| (x..x + width).map(move |x| IVec2::new(x, y)));
        places.filter(|&at| grid.get(at).is_some_and(|cell| cell.material == material)).count()
    }

    /// Saves it, and opens the save.
    pub(crate) fn reopened(&mut self) -> Self {
        let mut bytes = Vec::new();
        save::write(&Snapshot::capture(&mut self.world, None), &mut bytes).unwrap();
        let scene = SceneSource::from_bytes("saved".into(), bytes).unwrap().open(&[]).unwrap();
        Self(Simulation::new(&scene))
    }

    pub(crate) fn places_of(&self, material: &str) -> Vec<IVec2> {
        let material = self.material(material);
        self.grid()
            .occupied()
            .filter(|(_, cell)| cell.material == material)
            .map(|(at, _)| at)
            .collect()
    }

    /// The mean x of a material's cells.
    pub(crate) fn mean_x(&self, material: &str) -> f64 {
        let places = self.places_of(material);
        places.iter().map(|at| f64::from(at.x)).sum::<f64>() / places.len() as f64
    }

    /// The mean y of a material's cells.
    pub(crate) fn mean_y(&self, material: &str) -> f64 {
        let places = self.places_of(material);
        places.iter().map(|at| f64::from(at.y)).sum::<f64>() / places.len() as f64
    }

    pub(crate) fn fish(&self) -> Vec<FishState> {
        flock::all_fish(&self.world)
    }
}
