//! The flags of `sweep`, and those for measuring and plotting that `run` shares with it.

use std::path::PathBuf;

use super::args::{Options, counting_number, whole_number};
use crate::lab::Protocol;
use crate::lab::sweep::Shard;

#[derive(Debug, clap::Args)]
pub(super) struct SweepArgs {
    /// A built-in scene's name, a .toml scene or a .shoal save
    pub scene: PathBuf,
    /// A key and its values: flock.noise=0:90:10 is ten from 0 to 90, and
    /// sand.scan=random,alternating is a list; may be repeated. Keys joined by + move together
    #[arg(long, value_name = "KEY=FROM:TO:STEPS|KEY=A,B,C")]
    pub vary: Vec<String>,
    /// Runs of each combination, with seeds that count up from the scene's
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true, value_parser = counting_number)]
    pub repeats: u64,
    /// How many ticks each run lasts
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = whole_number)]
    pub ticks: u64,
    /// The table of runs. Runs that it already holds are not done again
    #[arg(long, value_name = "FILE.csv")]
    pub out: PathBuf,
    #[command(flatten)]
    pub measuring: MeasuringArgs,
    #[command(flatten)]
    pub plot: PlotArgs,
    /// Plot two keys as a line for each value of the second, and not as a heat map
    #[arg(long, requires = "plot")]
    pub lines: bool,
    /// Do only the Kth of N equal parts, counted from 1
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    pub shard: Shard,
    #[command(flatten)]
    pub options: Options,
}

/// How `run` and `sweep` measure.
#[derive(Debug, clap::Args)]
pub(super) struct MeasuringArgs {
    /// Average each measure over the ticks from this one on
    #[arg(long, value_name = "TICK", allow_negative_numbers = true, value_parser = whole_number)]
    pub average_from: Option<u64>,
    /// Measure the fish of this species only
    #[arg(long, value_name = "NAME")]
    pub species: Option<String>,
}

impl MeasuringArgs {
    pub(super) fn protocol(&self, ticks: u64) -> Protocol {
        Protocol { ticks, average_from: self.average_from, species: self.species.clone() }
    }
}

#[derive(Debug, clap::Args)]
pub(super) struct PlotArgs {
    /// Draw a figure, as SVG or PNG: a sweep over its varied keys, a run over its ramp or its ticks
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// The columns to plot, with commas between [default: polarisation, or sand_x without fish]
    #[arg(long, value_name = "NAME", requires = "plot")]
    pub measure: Option<String>,
}
