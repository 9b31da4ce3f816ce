//! `shoal run`: steps a scene without a window.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::args::RunArgs;
use super::film::Film;
use super::{Failure, outputs, print, warn};
use crate::lab::{self, Order};
use crate::sim::Clock;
use crate::{Simulation, flock};

/// The JSON on stdout. Scripts rely on these names.
#[derive(Serialize)]
struct Summary {
    tick: u64,
    fish: usize,
    species: BTreeMap<String, usize>,
    polarisation: f64,
    rotation: f64,
    cells: BTreeMap<String, u64>,
    checksum: String,
    ms_per_tick: f64,
    threads: usize,
    simd: &'static str,
}

pub(super) fn run(args: &RunArgs) -> Result<(), Failure> {
    let options = &args.options;
    let scene = options.prepare(&args.scene, args.gif.as_deref())?;
    let mut simulation = Simulation::new(&scene);
    if flock::population(&mut simulation.world) < scene.starting_fish() as usize {
        warn("no cell of this scene can hold a fish, so no random fish were placed");
    }
    simulation.world.insert_resource(options.workers());
    simulation.world.insert_resource(options.vectors());
    let mut film = args
        .gif
        .as_deref()
        .map(|path| (path, Film::new(args.ticks, scene.settings.world.ticks_per_second)));
    let spent = step(&mut simulation, args.ticks, film.as_mut().map(|(_, film)| film));

    let filmed =
        film.map_or(Ok(()), |(path, film)| outputs::write_file(path, |out| film.finish(out)));
    let written = options.outputs.write(&mut simulation.world).and(filmed);
    let world = &simulation.world;
    let fish = flock::roll_call(world);
    let Order { polarisation, rotation } = Order::of(&fish);
    let summary = Summary {
        tick: world.resource::<Clock>().tick,
        fish: fish.len(),
        species: lab::count_species(&fish, world.resource()),
        polarisation,
        rotation,
        cells: lab::count_cells(world),
        checksum: format!("{:016x}", simulation.checksum()),
        ms_per_tick: spent.as_nanos() as f64 / args.ticks.max(1) as f64 / 1e6,
        threads: options.workers().threads(),
        simd: options.vectors().name(),
    };
    let json =
        serde_json::to_string(&summary).map_err(|error| Failure::System(error.to_string()))?;
    print(&(json + "\n")).and(written)
}

/// Runs the ticks and returns the time spent in them. The bar shows only if stderr is a terminal.
fn step(simulation: &mut Simulation, ticks: u64, mut film: Option<&mut Film>) -> Duration {
    let style =
        ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} ticks, {eta} left");
    let bar =
        ProgressBar::new(ticks).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let mut spent = Duration::ZERO;
    let mut shoot = |tick, world: &_| film.iter_mut().for_each(|film| film.shoot(tick, world));
    shoot(0, &simulation.world);
    for tick in 1..=ticks {
        let start = Instant::now();
        simulation.tick();
        spent += start.elapsed();
        shoot(tick, &simulation.world);
        bar.inc(1);
    }
    bar.finish_and_clear();
    spent
}
