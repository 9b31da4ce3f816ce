//! Times the `shoal` program as a process, so that loading a scene counts too.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::Outcome;

pub const THIS_BUILD: &str = env!("CARGO_BIN_EXE_shoal");

/// What one `shoal run` cost.
pub struct Cost {
    pub ms_per_tick: f64,
    pub ms_in_all: f64,
}

/// `args` follow `shoal run`, and are separated by spaces.
pub fn run(program: &Path, folder: &Path, args: &str) -> Outcome<Cost> {
    let mut command = Command::new(program);
    command.arg("run").args(args.split(' ')).current_dir(folder);
    let start = Instant::now();
    let output = command.output()?;
    let ms_in_all = start.elapsed().as_secs_f64() * 1e3;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout)?;
    let ms_per_tick = summary["ms_per_tick"].as_f64().ok_or("the summary has no time")?;
    Ok(Cost { ms_per_tick, ms_in_all })
}

/// Runs this build with each set of arguments in turn, for some rounds. For each set it returns
/// the round that had the median time of a tick.
pub fn in_turns<const N: usize>(
    folder: &Path,
    rounds: usize,
    runs: &[String; N],
) -> Outcome<[Cost; N]> {
    programs_in_turns(folder, rounds, runs.each_ref().map(|args| (Path::new(THIS_BUILD), &**args)))
}

/// The same as [`in_turns`], with a program of its own for each set of arguments.
pub fn programs_in_turns<const N: usize>(
    folder: &Path,
    rounds: usize,
    runs: [(&Path, &str); N],
) -> Outcome<[Cost; N]> {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..rounds {
        for ((program, args), costs) in runs.into_iter().zip(&mut costs) {
            costs.push(run(program, folder, args)?);
        }
    }
    Ok(costs.map(|mut costs| {
        costs.sort_by(|a, b| a.ms_per_tick.total_cmp(&b.ms_per_tick));
        costs.swap_remove(rounds / 2)
    }))
}
