//! The commands and their flags.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use bevy::prelude::World;
use clap::{Parser, Subcommand, ValueEnum};

use super::field::FieldArgs;
use super::fit::FitArgs;
use super::measure::MeasureArgs;
use super::outputs::Outputs;
pub(super) use super::sweep_args::{EndingArgs, MeasuringArgs, PlotArgs, SweepArgs};
use super::tracks::TrackArgs;
use super::{CommandError, idle_flags, remark};
use crate::Simulation;
use crate::algorithms::{SimdLevel, Workers};
use crate::lab::tracks;
use crate::save::SceneSource;
use crate::save::link::{self, Address};
use crate::scene::{DEFAULT_SCENE, Scene};
use crate::view::look::Trails;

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
    /// Run a scene over ranges of settings and seeds, and write a row for each run
    Sweep(Box<SweepArgs>),
    /// Take the measures of real fish from a tracker's CSV files, and write a row for each frame
    Measure(Box<MeasureArgs>),
    /// Search for the settings under which a scene's fish have the measures of real ones
    Fit(Box<FitArgs>),
    /// Play a tracker's CSV files back in the window
    Play(Box<TrackArgs>),
    /// List the built-in scenes, or print one as a start for your own
    Scenes {
        /// The scene to print
        name: Option<String>,
    },
    /// Time ticks on this machine and, with a display, frames
    Bench(Box<BenchArgs>),
    /// Print tab completions for a shell
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, clap::Args)]
pub(super) struct WindowArgs {
    /// A built-in scene's name, a .toml scene, a .shoal save or a link
    #[arg(default_value = DEFAULT_SCENE)]
    pub scene: PathBuf,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Debug, clap::Args)]
#[command(group = clap::ArgGroup::new("sampled").multiple(true).args([
    "metrics", "trajectory", "correlation", "group_sizes", "neighbours",
]))]
pub(super) struct RunArgs {
    /// A built-in scene's name, a .toml scene, a .shoal save or a link
    pub scene: PathBuf,
    /// How many ticks to run; 0 gives the starting state
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub ticks: u64,
    /// Record the run as a looping GIF
    #[arg(long, value_name = "FILE.gif")]
    pub gif: Option<PathBuf>,
    /// Record what the whole world sounds like, at 60 ticks a second
    #[arg(long, value_name = "FILE.wav")]
    pub sound: Option<PathBuf>,
    /// Write the measures of each sampled tick, as the run goes
    #[arg(long, value_name = "FILE.csv")]
    pub metrics: Option<PathBuf>,
    /// Write every fish at each sampled tick, as the run goes
    #[arg(long, value_name = "FILE.csv")]
    pub trajectory: Option<PathBuf>,
    /// Sample every Nth tick, besides the first and the last
    #[arg(long, value_name = "N", default_value = "1", requires = "sampled", allow_negative_numbers = true, value_parser = counting_number)]
    pub every: u64,
    /// Write each birth, attack and death with its cause, as the run goes
    #[arg(long, value_name = "FILE.csv")]
    pub events: Option<PathBuf>,
    #[command(flatten)]
    pub ending: EndingArgs,
    #[command(flatten)]
    pub measuring: MeasuringArgs,
    #[command(flatten)]
    pub field: FieldArgs,
    #[command(flatten)]
    pub plot: PlotArgs,
    #[command(flatten)]
    pub options: Options,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Debug, clap::Args)]
pub(super) struct BenchArgs {
    /// Built-in scenes' names, .toml scenes or .shoal saves
    #[arg(default_values = ["aquarium", "volcano", "ocean", "avalanche"])]
    pub scenes: Vec<PathBuf>,
    /// How many ticks of each scene to time
    #[arg(long, value_name = "N", default_value = "100", allow_negative_numbers = true, value_parser = counting_number)]
    pub ticks: u64,
    /// Time ticks only, even if there is a display
    #[arg(long)]
    pub no_window: bool,
    /// Also predict the time of a tick on this many cores (2 to 1024), which this machine need not have
    #[arg(long, value_name = "CORES", allow_negative_numbers = true, value_parser = number_within::<2, 1024>)]
    pub predict: Option<u16>,
    #[command(flatten)]
    pub options: Options,
}

/// The flags of every command that runs a scene.
#[derive(Debug, Default, clap::Args)]
pub(super) struct Options {
    /// Use this seed instead of the scene's
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub seed: Option<u64>,
    /// Override a scene key, such as flock.count=500; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub overrides: Vec<String>,
    /// Threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = number_within::<1, 1024>)]
    threads: Option<u16>,
    /// `off` takes every fish and cell singly, without vector instructions or the sand's shortcuts;
    /// results do not depend on it
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    simd: Simd,
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
enum Simd {
    #[default]
    Auto,
    Off,
}

impl Options {
    pub(super) fn open(&self, scene: &Path) -> Result<Scene, CommandError> {
        idle_flags::check_repeats(self)?;
        let mut scene = match scene.to_str().filter(|text| link::is_link(text)) {
            Some(link) => Address::open_given(link, &self.overrides)?.obeying(&self.overrides)?,
            None if tracks::is_table(scene) => {
                return Err(CommandError::Usage(format!(
                    "{} is a table and not a scene. Play it back with `shoal play`, measure it with \
                     `shoal measure`, or start from its fish with --set flock.from=FILE",
                    scene.display()
                )));
            }
            None => SceneSource::read(scene)?.open(&self.overrides)?,
        };
        if let Some(seed) = self.seed {
            scene.choose_seed(seed);
        }
        scene.warnings.iter().for_each(|warning| remark(&format!("warning: {warning}")));
        Ok(scene)
    }

    /// Starts a scene for a run without a window, with the chosen threads and SIMD level.
    pub(super) fn start(&self, scene: &Scene) -> Simulation {
        let mut simulation = self.start_without_warnings(scene);
        idle_flags::warn_of_keys_without_subject(self, scene, &mut simulation.world);
        simulation
    }

    pub(super) fn start_without_warnings(&self, scene: &Scene) -> Simulation {
        self.workers().make_pool();
        let mut simulation = Simulation::new(scene);
        self.apply_to(&mut simulation.world);
        Trails::follow(&mut simulation.world);
        simulation
    }

    /// Makes a world use the number of threads and the SIMD level that the flags chose.
    pub(super) fn apply_to(&self, world: &mut World) {
        world.insert_resource(self.workers());
        world.insert_resource(self.simd_level());
    }

    pub(super) fn workers(&self) -> Workers {
        self.threads
            .and_then(|threads| NonZeroUsize::new(threads.into()))
            .map_or_else(Workers::default, Workers::new)
    }

    pub(super) fn simd_level(&self) -> SimdLevel {
        match self.simd {
            Simd::Auto => SimdLevel::default(),
            Simd::Off => SimdLevel::OFF,
        }
    }
}

/// Parses a flag's whole number. It also takes `1e4` and `100.0`, as scene files do.
pub(super) fn whole_number(text: &str) -> Result<u64, &'static str> {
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

pub(super) fn counting_number(text: &str) -> Result<u64, &'static str> {
    whole_number(text)
        .ok()
        .filter(|&number| number > 0)
        .ok_or("it must be a whole number, 1 or more")
}

pub(super) fn number_within<const LEAST: u16, const MOST: u16>(text: &str) -> Result<u16, String> {
    let number = whole_number(text).ok().and_then(|number| u16::try_from(number).ok());
    number
        .filter(|number| (LEAST..=MOST).contains(number))
        .ok_or_else(|| format!("it must be a whole number from {LEAST} to {MOST}"))
}
