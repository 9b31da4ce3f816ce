//! Samples the contenders in turns, so that all of them meet the same machine.

use std::path::Path;

use crate::comparison::Comparison;
use crate::process::Process;
use crate::{Outcome, child};

/// What was measured of one contender.
#[derive(Clone, Default)]
pub struct Record {
    /// Milliseconds a tick in each round, fastest first.
    pub samples: Vec<f64>,
    pub peak_bytes: Option<u64>,
    pub last_state: String,
}

pub fn run(comparison: &Comparison, folder: &Path) -> Outcome<Vec<Record>> {
    let Comparison { title, timing, contenders, .. } = comparison;
    let mut records = vec![Record::default(); contenders.len()];
    for _ in 0..timing.rounds / timing.rounds_a_start() {
        let started = contenders.iter().map(|it| Process::start(title, &it.name, folder));
        let mut processes = started.collect::<Outcome<Vec<_>>>()?;
        for _ in 0..timing.rounds_a_start() {
            for (process, record) in processes.iter_mut().zip(&mut records) {
                record.samples.push(process.ask(child::SAMPLE)?.parse()?);
            }
        }
        for (process, record) in processes.iter_mut().zip(&mut records) {
            // The peak is read first, as inspecting takes memory that running does not.
            record.peak_bytes = record.peak_bytes.max(process.ask(child::PEAK)?.parse().ok());
            record.last_state = process.ask(child::INSPECT)?;
        }
    }
    records.iter_mut().for_each(|record| record.samples.sort_by(f64::total_cmp));
    Ok(records)
}
