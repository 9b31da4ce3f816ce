//! Runs one contender in this process, as its parent commands over standard input.

use std::path::Path;
use std::time::Instant;

use crate::comparison::Comparison;
use crate::{Outcome, memory};

pub const FLAG: &str = "--contender";

// Each command is a line, and so is its answer.
/// Runs the untimed ticks.
pub const WARM_UP: &str = "warm up";
/// Runs a round, and answers in milliseconds a tick.
pub const SAMPLE: &str = "sample";
/// Answers with the peak memory in bytes, or with an empty line if that is unknown.
pub const PEAK: &str = "peak";
pub const INSPECT: &str = "inspect";

pub fn serve(comparison: &Comparison, name: &str, folder: &Path) -> Outcome {
    let contender = comparison.contenders.iter().find(|it| it.name == name);
    let mut running = (contender.ok_or("no such contender")?.start)(folder)?;
    let timing = comparison.timing;
    for command in std::io::stdin().lines() {
        let answer = match command?.as_str() {
            WARM_UP => {
                (0..timing.untimed_ticks).for_each(|_| running.tick());
                String::new()
            }
            SAMPLE => {
                let start = Instant::now();
                (0..timing.ticks_a_round).for_each(|_| running.tick());
                (start.elapsed().as_secs_f64() * 1e3 / timing.ticks_a_round as f64).to_string()
            }
            PEAK => memory::peak_bytes().map(|bytes| bytes.to_string()).unwrap_or_default(),
            INSPECT => running.inspect()?,
            unknown => return Err(format!("no such command: {unknown}").into()),
        };
        println!("{answer}");
    }
    Ok(())
}
