//! Prints a comparison's results.

use crate::comparison::Comparison;
use crate::rounds::Record;

pub fn print_heading(comparison: &Comparison) {
    let timing = comparison.timing;
    let each = if timing.restarts { ", each from the start" } else { "" };
    println!("\n{}", comparison.title);
    println!("  Rounds: {}{each}. Ticks a round: {}.", timing.rounds, timing.ticks_a_round);
}

pub fn print_rows(comparison: &Comparison, records: &[Record]) {
    let row = |name: &str, median: &str, spread: &str, ratio: &str, peak: &str, state: &str| {
        println!("  {name:26} {median:>9} {spread:>21} {ratio:>12} {peak:>9}  {state}");
    };
    row("", "ms a tick", "fastest to slowest", "to the first", "peak", "at the end");
    let median = |record: &Record| record.samples[record.samples.len() / 2];
    for (contender, record) in comparison.contenders.iter().zip(records) {
        let fastest = record.samples[0];
        let slowest = record.samples[record.samples.len() - 1];
        let megabytes = |bytes| format!("{:.0} MB", bytes as f64 / 1e6);
        row(
            &contender.name,
            &three_digits(median(record)),
            &format!("{} to {}", three_digits(fastest), three_digits(slowest)),
            &format!("{}x", three_digits(median(record) / median(&records[0]))),
            &record.peak_bytes.map_or("n/a".into(), megabytes),
            &record.last_state,
        );
    }
    comparison.notes.iter().for_each(|note| println!("  {note}"));
}

/// At least three significant digits, as times span seven powers of ten.
fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}
