//! What probes cost, and the correlation length.

use std::hint::black_box;

use shoal::{Scene, Simulation};

use crate::timing::{Case, compare, compare_in_rounds, milliseconds, running, time};
use crate::{Outcome, SCHOOLING_TICKS, flock};

const WARM_UP: usize = 600;

/// Runs a scene, and reads every probe after every tick.
fn reading(name: &str, mut simulation: Simulation, ticks: usize) -> Case<'_> {
    time(&mut simulation, WARM_UP);
    let mut tick_and_read = move |_| {
        simulation.tick();
        black_box(simulation.probes());
    };
    (
        name,
        Box::new(move || milliseconds(|| (0..ticks).for_each(&mut tick_and_read)) / ticks as f64),
    )
}

/// Probes of every kind for a tank: three regions for each of their measures, and five lines.
fn twenty_probes() -> Vec<String> {
    let measures = ["cells", "fish", "temperature", "pressure", "velocity"];
    let regions = measures.iter().cycle().zip(0..15).map(|(measure, nth)| {
        let corner = [20 + 38 * nth, 30 + 70 * (nth % 3)];
        format!("rect = [{}, {}, 48, 48], measure = '{measure}'", corner[0], corner[1])
    });
    let lines = measures[..2].iter().cycle().zip(1..=5).map(|(measure, nth)| {
        format!("line = [[{0}, 100], [{0}, 200]], measure = '{measure}'", 100 * nth)
    });
    let probes = regions.chain(lines).enumerate();
    probes.map(|(nth, keys)| format!("probe = {{ name = 'p{nth}', {keys} }}")).collect()
}

pub fn in_the_aquarium() -> Outcome {
    let probes = twenty_probes();
    let probes: Vec<_> = probes.iter().map(String::as_str).collect();
    // The difference is smaller than a machine's drift over a second, so the turns are of a few ticks.
    let cases = vec![
        running("none", Simulation::new(&Scene::open("aquarium", &[])?), WARM_UP, 3),
        reading("20, read in every tick", Simulation::new(&Scene::open("aquarium", &probes)?), 3),
    ];
    compare_in_rounds(cases, 601);
    Ok(())
}

pub fn at_rest() -> Outcome {
    let heap = |probe: &str| {
        let world = "world = { width = 1024, height = 1024 }
            paint = { material = 'sand', rect = [0, 0, 1024, 512] }";
        Outcome::Ok(Simulation::new(&Scene::from_toml(&format!("{world}\n{probe}"))?))
    };
    compare(vec![
        running("none", heap("")?, WARM_UP, 2000),
        reading(
            "one over all of it",
            heap("probe = { name = 'all', measure = 'temperature' }")?,
            2000,
        ),
    ]);
    Ok(())
}

pub fn correlation_length() -> Outcome {
    let mut measured = Simulation::new(&flock(10_000)?);
    time(&mut measured, SCHOOLING_TICKS);
    let take = || milliseconds(|| _ = black_box(measured.correlation_length()));
    compare(vec![
        running("a tick", Simulation::new(&flock(10_000)?), SCHOOLING_TICKS, 10),
        ("the correlation length", Box::new(take)),
    ]);
    Ok(())
}
