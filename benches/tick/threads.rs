//! Looks for scenes that a second thread slows, on an idle machine and beside a busy core.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use tempfile::TempDir;

use crate::Outcome;
use crate::program::in_turns;

pub fn in_every_scene() -> Outcome {
    let mut runs = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scenes"))? {
        let path = file?.path();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        runs.push(format!("{name} --ticks {}", if name == "million" { 20 } else { 200 }));
    }
    runs.sort();
    one_thread_and_two(&runs)
}

pub fn beside_a_busy_core() -> Outcome {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Relaxed) {
                std::hint::spin_loop();
            }
        });
        let outcome = one_thread_and_two(&[
            "classic-boids --set flock.count=1500 --ticks 3000",
            "ocean --ticks 150",
            "aquarium --ticks 300",
            "volcano --ticks 600",
            "dam-break --ticks 200",
            "avalanche --ticks 100",
        ]);
        is_over.store(true, Relaxed);
        outcome
    })
}

fn one_thread_and_two(runs: &[impl AsRef<str>]) -> Outcome {
    let folder = TempDir::new()?;
    println!("  {:50} {:>10} {:>10}", "ms a tick on", "1 thread", "2 threads");
    for run in runs.iter().map(AsRef::as_ref) {
        let args = [1, 2].map(|threads| format!("{run} --threads {threads}"));
        let [one, two] = in_turns(folder.path(), 5, &args)?;
        let ratio = two.ms_per_tick / one.ms_per_tick;
        println!("  {run:50} {:10.3} {:10.3} {ratio:7.2}x", one.ms_per_tick, two.ms_per_tick);
    }
    Ok(())
}
