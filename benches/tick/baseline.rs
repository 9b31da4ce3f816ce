//! Times this build beside that of another commit, both on that commit's scene files.

use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::TempDir;

use crate::program::{THIS_BUILD, programs_in_turns, run};
use crate::{Outcome, water};

/// The variable that names a checkout of the other commit, with `cargo build --release` done in it.
const CHECKOUT: &str = "SHOAL_BASELINE";
const ROUNDS: usize = 9;

pub fn against_another_commit() -> Outcome {
    let Some(checkout) = env::var_os(CHECKOUT).map(PathBuf::from) else {
        println!("  Set {CHECKOUT} to a checkout that has been built with --release.");
        return Ok(());
    };
    let checkout = checkout.canonicalize()?;
    let baseline = checkout.join("target/release/shoal");
    let temporary = TempDir::new()?;
    let folder = temporary.path();
    for scene in ["million.toml", "avalanche.toml", "aquarium.toml", "dam-break.toml"] {
        fs::copy(checkout.join("assets/scenes").join(scene), folder.join(scene))?;
    }
    fs::write(folder.join("large-dam.toml"), include_str!("../large-dam.toml"))?;
    fs::write(folder.join("raft.toml"), water::raft_toml())?;
    // The older build makes the save, since only that one is sure to open in both.
    run(&baseline, folder, "million.toml --ticks 320 --save schools.shoal")?;

    println!("  {:34} {:>10} {:>10} {:>14}", "ms a tick", "this", "baseline", "times as fast");
    for args in [
        "million.toml --ticks 60",
        "schools.shoal --ticks 60",
        "avalanche.toml --ticks 100",
        "aquarium.toml --ticks 600",
        "dam-break.toml --ticks 600",
        "large-dam.toml --ticks 300",
        "raft.toml --ticks 400",
    ] {
        let runs = [Path::new(THIS_BUILD), &baseline].map(|program| (program, args));
        let [this, other] = programs_in_turns(folder, ROUNDS, runs)?.map(|it| it.ms_per_tick);
        println!("  {args:34} {this:10.3} {other:10.3} {:13.2}x", other / this);
    }
    Ok(())
}
