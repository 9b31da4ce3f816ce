//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand, ValueEnum};

use super::Failure;
use super::outputs::Outputs;
use crate::scene::{DEFAULT_SCENE, Scene};
use crate::sim::{Vectors, Workers};

/// Falling sand and schooling fish in one living world. With no command, opens the window.
#[derive(Debug, Parser)]
#[command(name = "shoal", version, args_conflicts_with_subcommands = true)]
pub(super) struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Debug, Subcommand)]
pub(super) enum Command {
    /// Run a scene without a window and print a summary as JSON
    Run(Box<RunArgs>),
    /// List the built-in scenes, or print one as a start for your own
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct WindowArgs {
    /// A built-in scene's name, a .toml scene or a .shoal save
    #[arg(default_value = DEFAULT_SCENE)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Debug, clap::Args)]
pub(super) struct RunArgs {
    /// A built-in scene's name, a .toml scene or a .shoal save
    pub scene: PathBuf,
    /// How many ticks to run; 0 gives the starting state
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub ticks: u64,
    /// Record the run as a looping GIF
    #[arg(long, value_name = "FILE.gif")]
    pub gif: Option<PathBuf>,
    #[command(flatten)]
    pub options: Options,
}

/// The flags that the window and `run` share.
#[derive(Debug, clap::Args)]
pub(super) struct Options {
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    seed: Option<u64>,
    /// Override a scene key, such as flock.count=500; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    overrides: Vec<String>,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Vector instructions; results do not depend on it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    simd: Simd,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Simd {
    #[default]
    Auto,
    Off,
}

impl Options {
    /// Reads the scene and checks the outputs, so that nothing fails only after a long run.
    pub(super) fn prepare(&self, scene_path: &Path, gif: Option<&Path>) -> Result<Scene, Failure> {
        let mut scene = crate::save::open(scene_path, &self.overrides)?;
        scene.settings.seed = self.seed.unwrap_or(scene.settings.seed);
        self.outputs.check(scene_path, gif)?;
        Ok(scene)
    }

    pub(super) fn workers(&self) -> Workers {
        self.threads
            .and_then(|threads| NonZeroUsize::new(threads.into()))
            .map_or_else(Workers::default, Workers::new)
    }

    pub(super) fn vectors(&self) -> Vectors {
        match self.simd {
            Simd::Auto => Vectors::default(),
            Simd::Off => Vectors::OFF,
        }
    }
}

/// Also takes `1e4` and `100.0`, as scene files do.
fn whole_number(text: &str) -> Result<u64, &'static str> {
    let as_float = || {
        text.parse::<f64>()
            .ok()
            .filter(|number| number.fract() == 0.0 && (0.0..1e15).contains(number))
    };
    text.parse()
        .ok()
        .or_else(|| as_float().map(|number| number as u64))
        .ok_or("it must be a whole number, 0 or more")
}
