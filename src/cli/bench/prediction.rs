//! `shoal bench --predict`: what a tick would take on more cores.

use std::time::Duration;

use super::phases::{ByPhase, PhaseTimes};
use super::{Table, format_mean};
use crate::Scene;
use crate::algorithms::{Prediction, Workers};
use crate::cli::args::BenchArgs;
use crate::cli::{CommandError, print, progress_bar};

/// Shorter turns would spend too much of their time on filling the cache again.
const TICKS_IN_A_TURN: u64 = 20;
const EXPLAINED: &str = "
  The work was cut into jobs for that many cores, and one thread did and timed them all. `waits`
  is how often a tick would hand out jobs and wait for them. Real cores also share their memory's
  bandwidth, which this leaves out.
";

pub(super) fn report(
    scenes: &[Scene],
    args: &BenchArgs,
    cores: usize,
    table: &Table,
) -> Result<(), CommandError> {
    let headings = table.row("scene", ["one core", &format!("{cores} cores"), "gain", "waits"]);
    print(&format!("\nThe predicted mean tick on {cores} cores, in ms\n{headings}"))?;
    let sum = |times: ByPhase| times.iter().sum::<Duration>();
    let mean = |total| format_mean(total, args.ticks);
    let mut by_phase = table.narrow_row("scene", PhaseTimes::headings());
    for scene in scenes {
        let before = Prediction::so_far();
        let [alone, predicted] = in_turns(scene, args, [Workers::ALONE, Workers::imagined(cores)]);
        let sets = Prediction::so_far().sets - before.sets;
        // Where nothing is shared, the two runs differ by noise alone.
        let alone = if sets == 0 { predicted } else { alone };
        let fields = [
            mean(sum(alone)),
            mean(sum(predicted)),
            format!("{:.1}x", sum(alone).div_duration_f64(sum(predicted))),
            format!("{:.0}", f64::from(sets) / args.ticks as f64),
        ];
        print(&table.row(&scene.name, fields))?;
        by_phase += &table.narrow_row(&scene.name, predicted.map(mean));
    }
    print(&format!("{EXPLAINED}\nThe predicted mean of each phase, in ms\n{by_phase}"))
}

/// The time of each phase of a scene with each of two sets of workers. They take turns, so that a busy
/// moment of the machine slows both.
fn in_turns(scene: &Scene, args: &BenchArgs, workers: [Workers; 2]) -> [ByPhase; 2] {
    let mut simulations = workers.map(|workers| {
        let mut simulation = args.options.start_without_warnings(scene);
        simulation.world.insert_resource(workers);
        PhaseTimes::add_to(&mut simulation.world);
        simulation
    });
    let bar = progress_bar(args.ticks, "{wide_bar} {eta} left");
    for done in (0..args.ticks).step_by(TICKS_IN_A_TURN as usize) {
        let ticks = TICKS_IN_A_TURN.min(args.ticks - done);
        for simulation in &mut simulations {
            for _ in 0..ticks {
                simulation.world.resource_mut::<PhaseTimes>().begin_tick();
                simulation.tick();
            }
        }
        bar.inc(ticks);
    }
    bar.finish_and_clear();
    simulations.map(|simulation| simulation.world.resource::<PhaseTimes>().totals)
}
