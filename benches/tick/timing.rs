//! Samples cases in turns, and prints their times and ratios.

use std::time::Instant;

use shoal::Simulation;

const ROUNDS: usize = 9;

/// A name, and a way to take one sample in milliseconds a tick.
pub type Case<'a> = (&'a str, Box<dyn FnMut() -> f64 + 'a>);

/// Samples one simulation as it goes on.
pub fn running(name: &str, mut simulation: Simulation, warm_up: usize, ticks: usize) -> Case<'_> {
    time(&mut simulation, warm_up);
    (name, Box::new(move || time(&mut simulation, ticks)))
}

/// Samples the first ticks of a new simulation each time.
pub fn restarting<'a>(
    name: &'a str,
    start: impl Fn() -> Simulation + 'a,
    ticks: usize,
) -> Case<'a> {
    (name, Box::new(move || time(&mut start(), ticks)))
}

pub fn time(simulation: &mut Simulation, ticks: usize) -> f64 {
    milliseconds(|| (0..ticks).for_each(|_| simulation.tick())) / ticks as f64
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// Prints each case's median, its spread and its ratio to the first case.
pub fn compare(cases: Vec<Case>) {
    compare_in_rounds(cases, ROUNDS);
}

pub fn compare_in_rounds(mut cases: Vec<Case>, rounds: usize) {
    let mut samples = vec![Vec::new(); cases.len()];
    for _ in 0..rounds {
        for ((_, sample), samples) in cases.iter_mut().zip(&mut samples) {
            samples.push(sample());
        }
    }
    samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
    println!("  {:34} {:>9} {:>21} {:>12}", "", "ms a tick", "fastest to slowest", "to the first");
    let baseline = samples[0][rounds / 2];
    for ((name, _), samples) in cases.iter().zip(&samples) {
        let fastest = samples[0];
        let median = samples[rounds / 2];
        let slowest = samples[rounds - 1];
        println!(
            "  {name:34} {median:9.4} {fastest:9.4} to {slowest:8.4} {:11.4}x",
            median / baseline
        );
    }
}
