//! The whole `shoal` program, with one more feature: clouds that rain.
//!
//! `cargo run --example rain` opens the window, where the toolbox has a Cloud tool and the settings
//! a section Rain. `cargo run --example rain -- run empty --set rain.chance=1` takes the new key
//! too.

mod clouds;

use std::process::ExitCode;

fn main() -> Result<ExitCode, shoal::SceneError> {
    shoal::feature::install(&[clouds::plugin])?;
    Ok(shoal::main())
}
