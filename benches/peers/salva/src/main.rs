//! Times Shoal's water beside salva2d: the same dam break, for the same simulated time, in turns.
//!
//! `cargo bench --manifest-path benches/peers/salva/Cargo.toml` prints the comparison. With `-- tune` it
//! tries salva2d's solvers and time steps, from which [`CHOSEN`] was taken.

mod dam;
mod on_salva;
mod on_shoal;

use std::error::Error;
use std::process::ExitCode;

use crate::dam::Run;
use crate::on_salva::{Setup, Solver};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 5;
/// The fastest set-up of salva2d that passes [`Run::check`].
const CHOSEN: Setup = Setup { solver: Solver::Iisph, step: 0.5 };
const DIFFERENCES: &str = "\
salva2d moves particles (SPH), one for each 4 x 4 cells, which may be compressed by a few percent.
Shoal solves velocity and pressure on a grid of nodes of 4 x 4 cells. It then moves whole cells, 16
for each particle, with an exact count. Its time is that of whole ticks, with sand, heat and
reactions. salva2d resolves thin sheets and drops as momentum-carrying particles; Shoal throws
them as spray or lets them fall as cells.";

fn main() -> ExitCode {
    let tunes = std::env::args().any(|arg| arg == "tune");
    if let Err(error) = if tunes { tune() } else { compare() } {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn compare() -> Outcome {
    let contenders: [(&str, &dyn Fn() -> Outcome<Run>); 3] = [
        ("Shoal, 2 threads", &on_shoal::run),
        ("salva2d, 2 threads", &|| on_salva::run(CHOSEN, 2)),
        ("salva2d, 1 thread", &|| on_salva::run(CHOSEN, 1)),
    ];
    println!("{}\nsalva2d: {CHOSEN}\n", dam::title());
    let mut runs: [Vec<Run>; 3] = Default::default();
    for _ in 0..ROUNDS {
        for ((name, contender), runs) in contenders.iter().zip(&mut runs) {
            let run = contender()?;
            run.check().map_err(|fault| format!("{name}: {fault}"))?;
            runs.push(run);
        }
    }
    for runs in &mut runs {
        runs.sort_by(|a, b| a.ms_a_tick.total_cmp(&b.ms_a_tick));
    }
    let medians = runs.each_ref().map(|runs| runs[ROUNDS / 2].ms_a_tick);
    println!(
        "  {:20} {:>9} {:>19} {:>12}  fronts, in widths of the column",
        "", "ms a tick", "fastest to slowest", "to the first"
    );
    for (((name, _), runs), median) in contenders.iter().zip(&runs).zip(medians) {
        let fastest = runs[0].ms_a_tick;
        let slowest = runs[ROUNDS - 1].ms_a_tick;
        let ratio = median / medians[0];
        let fronts = &runs[0].fronts;
        println!(
            "  {name:20} {median:9.3} {fastest:8.3} to {slowest:7.3} {ratio:11.2}x  {fronts:.2?}"
        );
    }
    println!("  {:64} {:.2?}", "Martin and Moyce", dam::MEASURED.map(|(_, front)| front));
    println!("\n{DIFFERENCES}");
    Ok(())
}

fn tune() -> Outcome {
    println!("{}\n", dam::title());
    for solver in [Solver::Dfsph, Solver::Iisph] {
        for step in [1.0, 0.75, 0.5, 0.25] {
            let setup = Setup { solver, step };
            let run = on_salva::run(setup, 2)?;
            let verdict = run.check().err().unwrap_or("sound".into());
            println!("  {setup}: {:.3} ms a tick, {:.2?}, {verdict}", run.ms_a_tick, run.fronts);
        }
    }
    Ok(())
}
